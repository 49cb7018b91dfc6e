package io.saltload.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Cli;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Erasing on real Hive and HBase. Its rules and failures are in {@code ErasureTest}. */
class EraseTest {
  private final Shop shop = new Shop("k STRING, buyer STRING, colour STRING, qty INT");
  private final String list = shop.name + "_erased";
  private final TableName index = TableName.valueOf(shop.name + "_index");

  /** No other test has this text in its tables or in the log. */
  private final String secret = "gone" + shop.name + "x";

  private void exclude(String columns, String types) {
    shop.cluster.sql("CREATE TABLE %s (%s) STORED AS ORC".formatted(list, types));
    shop.source += ", exclude: {table: %s, columns: [%s]}".formatted(list, columns);
    shop.families = "{d: [buyer, colour, qty]}";
  }

  private void addToList(String values) {
    shop.cluster.sql("INSERT INTO %s VALUES %s".formatted(list, values));
  }

  /**
   * Each text of a listed row has the secret in it. The last two rows have no key, and are
   * rejected.
   */
  private void hive(int hour, int qty) {
    shop.hive(
        hour,
        ("('%1$s1','%1$s1','%1$s-red',%2$d), ('%1$s2','%1$s2','%1$s-blue',%2$d), ('a','ann','red',%2$d),"
                + " ('b','bob','blue',%2$d), ('c','cat','red',%2$d), ('d','dan','red',%2$d), ('e','eve','red',%2$d), ('%1$s1#','%1$s1','red',1), (NULL,'ann','red',1)")
            .formatted(secret, qty));
  }

  @ParameterizedTest
  @CsvSource({"separate, k", "separate, buyer", "snapshots, buyer", "changes, k", "events, k"})
  void nothingOfAPersonIsLeftAndEveryoneElseIsUnchanged(String kind, String column)
      throws IOException {
    boolean replaces = kind.matches("separate|snapshots");
    exclude(column, column + " STRING");
    String slicePart = kind.equals("separate") ? ", {slice: yyyyMMddHH}" : "";
    shop.rowkey = "{separator: '#', parts: [k%s]}".formatted(slicePart);
    shop.target =
        "slices_are: "
            + kind
            + (kind.equals("events") ? ", timestamp: {column: qty, unit: s}" : ", keep_loads: 1");
    shop.extra =
        "checks: {max_rejected_rows: 2}\n"
            + (replaces
                ? "indexes: [{table: %s, rowkey: {separator: '#', parts: [colour, k%s]}, create: {regions: 1}}]"
                    .formatted(index, slicePart)
                : "");
    shop.createTable(family -> family.setMaxVersions(3), "c");
    hive(7, 1);
    shop.run(7).exits(0);
    hive(7, 2);
    shop.run(7).exits(0);
    var beforeLastLoad = withoutSecret(shop.hbase());
    int last = kind.equals("separate") ? 7 : 8;
    hive(last, 3);
    shop.run(last).exits(0);
    shop.put(
        kind.equals("separate") ? Shop.key(secret + "1", 7) : secret + "1",
        "colour",
        secret + " by another program");
    var others = withoutSecret(shop.hbase());
    var othersInIndex = replaces ? withoutSecret(shop.hbase(index)) : Map.of();
    addToList("('%1$s1'), ('%1$s2'), ('%1$s1#'), (NULL)".formatted(secret));
    StoredBytes stored = new StoredBytes(shop);
    assertThat(stored.inWorkDir().toString()).contains(secret);

    Cli erase = shop.command("erase", "--report", shop.folder + "/erase.html").exits(0);

    assertThat(shop.report().get("rows_erased").asInt()).isEqualTo(2);
    assertThat(shop.hbase()).isEqualTo(others);
    assertThat(replaces ? shop.hbase(index) : Map.of()).isEqualTo(othersInIndex);
    assertThat(stored.inWorkDir().toString()).contains("\"buyer\":\"ann\"");
    assertNoTrace(erase);
    if (!kind.equals("events")) {
      shop.command("undo", "--slice", Shop.slice(last)).exits(0);
      assertThat(shop.hbase()).isEqualTo(beforeLastLoad);
    }
    shop.run(last, "--accept", "withdrawn").exits(0);
    assertThat(shop.report().get("rows_excluded").asInt()).isEqualTo(3);
    assertThat(shop.hbase()).isEqualTo(others);
    assertThat(stored.inWorkDir().toString() + shop.report()).doesNotContain(secret);
  }

  private void assertNoTrace(Cli erase) throws IOException {
    StoredBytes stored = new StoredBytes(shop);
    Map<String, String> everything =
        new TreeMap<>(stored.inTables(stored.compactAsAdvised(erase.out())));
    assertThat(everything.keySet())
        .anyMatch(file -> file.contains("/saltload_ledger/"))
        .anyMatch(file -> file.contains("/" + shop.table + "/"));
    everything.putAll(stored.inWorkDir());
    everything.put("output", erase.out() + erase.err());
    for (Path file :
        List.of(
            shop.folder.resolve("report.json"),
            shop.folder.resolve("erase.html"),
            Path.of("target", "test-" + System.getProperty("test.fork", "jvm1") + ".log"))) {
      everything.put(file.toString(), Files.readString(file, StandardCharsets.ISO_8859_1));
    }
    assertThat(Maps.filterValues(everything, text -> text.contains(secret)).keySet()).isEmpty();
  }

  private Map<String, Map<String, String>> withoutSecret(Map<String, Map<String, String>> rows) {
    return Maps.filterEntries(rows, row -> !row.toString().contains(secret));
  }

  @Test
  void adoptedRowsGoWithoutTheSourceAndWithTheirUnmappedColumns() throws IOException {
    exclude("k", "k VARCHAR(40)");
    shop.slicesAre("snapshots").createTable(family -> family.setMaxVersions(3));
    for (String key : List.of(secret, "a", "b")) {
      shop.put(key, "colour", key + " then");
      shop.put(key, "colour", key + " now");
      shop.put(key, "legacy", key);
    }
    shop.command("adopt", "--whole-rows").exits(0);
    for (String key : List.of(secret, "a")) {
      shop.put(key, "qty", key, System.currentTimeMillis() + 86_400_000);
    }
    addToList("('" + secret + "')");
    shop.cluster.sql("DROP TABLE " + shop.name);

    assertNoTrace(shop.command("erase", "--report", shop.folder + "/erase.html").exits(0));
    assertThat(shop.hbase()).containsOnlyKeys("a", "b");
  }

  @Test
  void aReplacedSliceLeavesNoKeyInTheFolderOfItsBatch() throws IOException {
    exclude("buyer", "buyer STRING");
    String others = "('b','bob','red',1), ('c','cat','red',1)";
    shop.hive(7, "('%s','ann','red',1), %s".formatted(secret, others)).hive(8, others);
    shop.backfill(7, 8).exits(0);
    shop.hive(7, others).run(7).exits(0);
    assertThat(new StoredBytes(shop).inWorkDir().toString()).contains(secret);
    addToList("('ann')");

    shop.command("erase").exits(0);

    assertThat(new StoredBytes(shop).inWorkDir().toString()).doesNotContain(secret);
    shop.hive(8, "('b','bob','red',1)").run(8).exits(0);
    assertThat(shop.hbase()).containsOnlyKeys(Shop.key("b", 7), Shop.key("c", 7), Shop.key("b", 8));
  }

  @Test
  void valuesMatchAcrossWidthsEncodingsAndPadsAndAfterDuplicates() {
    exclude("QTY, k", "K STRING, qty BIGINT");
    shop.slicesAre("snapshots, encoding: phoenix").rowkey = "{parts: [{column: k, pad: 4}]}";
    shop.extra = "duplicates: {keep_highest: colour}";
    shop.hive(
        7,
        "('07','x','red',1), ('8','x','red',1), ('9','x','red',2), ('9','x','blue',5), ('10','x','red',NULL), ('11','x','red',1)");
    shop.run(7).exits(0);
    addToList("('07', 1), ('8', 4294967297), ('9', 2), ('10', NULL)");

    shop.command("erase").exits(0);
    assertThat(shop.hbase()).containsOnlyKeys("0008", "0010", "0011");
    shop.run(7).exits(0);
    assertThat(shop.hbase()).containsOnlyKeys("0008", "0010", "0011");
  }

  @Test
  void aNewTableIsNotSplitAtAListedKey() {
    exclude("buyer", "buyer STRING");
    addToList("('ann')");
    shop.target = "create: {regions: 2}";
    shop.hive(
            7, "('a','bob','red',1), ('b','ann','red',1), ('c','ann','red',1), ('d','cat','red',1)")
        .run(7)
        .exits(0);
    shop.admin(
        admin ->
            assertThat(admin.getRegions(shop.table))
                .map(region -> Bytes.toString(region.getStartKey()))
                .containsOnly("", Shop.key("d", 7)));
  }

  @Test
  void aListThatIsMissingOrOfAnotherTypeLoadsNothing() {
    exclude("qty", "qty STRING");
    shop.hive(7, "('a','ann','red',1)").run(7).fails(2, "UNFIT_TYPE", list, "Name a view");
    shop.cluster.sql("ALTER TABLE %1$s RENAME TO %1$s_raw".formatted(list));
    shop.run(7).fails(2, "source.exclude.table " + list);
    assertThat(shop.tableExists()).isFalse();
    shop.cluster.sql(
        "INSERT INTO %s_raw VALUES ('01')".formatted(list),
        "CREATE VIEW %1$s AS SELECT int(qty) qty FROM %1$s_raw".formatted(list));
    shop.run(7).exits(0);
    assertThat(shop.hbase()).isEmpty();
  }

  @Test
  void aDamagedFileAndAnUnreadableCellAreNamedAndTheRestIsErased() throws IOException {
    exclude("qty", "qty INT");
    shop.hive(7, "('a','ann','red',1), ('b','bob','red',2), ('c','cat','red',3)").run(7).exits(0);
    Path keys = shop.workFiles("keys").get(0);
    Files.write(keys, new byte[(int) Files.size(keys)]);
    shop.put(Shop.key("c", 7), "qty", "three");
    addToList("(1)");

    shop.command("erase")
        .fails(2, "CANNOT_ERASE", keys.getParent().getParent().toString(), "In 1 row of");
    assertThat(shop.hbase()).containsOnlyKeys(Shop.key("b", 7), Shop.key("c", 7));
    FileUtil.fullyDelete(keys.getParent().getParent().toFile());
    shop.put(Shop.key("c", 7), "qty", "3");
    shop.command("erase").exits(0);
  }

  @Test
  void aKeyIsFoundInAFileThatCouldNotBeCleanedWhenItsRowWasErased() throws IOException {
    exclude("buyer", "buyer STRING");
    String rows = "('%s','ann','red',1), ('b','bob','red',1), ('c','cat','red',1)";
    shop.hive(7, rows.formatted(secret)).run(7).exits(0);
    Path keys = shop.workFiles("keys").get(0);
    byte[] whole = Files.readAllBytes(keys);
    Files.write(keys, new byte[whole.length]);
    addToList("('ann')");
    shop.command("erase").fails(2, "CANNOT_ERASE");
    assertThat(shop.hbase()).containsOnlyKeys(Shop.key("b", 7), Shop.key("c", 7));
    Files.write(keys, whole);

    assertNoTrace(shop.command("erase", "--report", shop.folder + "/erase.html").exits(0));

    shop.hive(7, "('b','bob','red',1), ('d','dan','red',1)").run(7).exits(0);
    assertThat(shop.hbase()).containsOnlyKeys(Shop.key("b", 7), Shop.key("d", 7));
  }

  @Test
  void aColumnThatNoStoredRowShowsIsRefusedWithoutACluster() {
    shop.source += ", exclude: {table: erased, columns: buyer}";
    Cli.run("validate", shop.jobFile()).fails(2, "'buyer'", "Add it to target.families");
    shop.slicesAre("changes").families = "{d: [buyer]}";
    Cli.run("validate", shop.jobFile()).fails(2, "Add it to the row key");
  }
}
