package io.saltload.source.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.saltload.command.ErrorClassifier;
import io.saltload.job.Slice;
import io.saltload.problem.ExitStatus;
import io.saltload.source.SharedTarget;
import io.saltload.source.SourceSlice;
import io.saltload.source.hive.HiveSource;
import io.saltload.testing.Classpaths;
import io.saltload.testing.Cli;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real Hive writes transactional tables, and saltload reads them through that Hive's metastore. */
@Tag("sources")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TransactionalReads {
  private static final int HISTORIES = Integer.getInteger("hive.histories", 20);
  private static final String DAILY = ", slice: {d: yyyy-MM-dd}";
  private static final String KEY = "{slice: yyyy-MM-dd}, {column: id}";
  private static final String FULL = " STORED AS ORC TBLPROPERTIES ('transactional'='true')";

  private final String name;
  private RealHive hive;

  TransactionalReads(String name) {
    this.name = name;
  }

  @BeforeAll
  void startHive() throws IOException {
    hive = RealHive.transactional(name);
    hive.run("SHOW TABLES");
    ThriftLoads.connect(
        hive,
        hive.serve(),
        Map.of(
            "spark.sql.hive.metastore.version",
            "3.1.3",
            "spark.sql.hive.metastore.jars",
            Classpaths.of("hive-3")));
  }

  @AfterAll
  void stopHive() {
    hive.close();
  }

  private static HiveSource open(String source) {
    return HiveSource.open(
        SparkSession.active(), LoadedRows.job(RealHive.ZONE, source), Slice.ofId("2026-01-01"));
  }

  /** A day's rows and the version that saltload gives them. */
  private record Day(Set<String> rows, String version) {}

  @ParameterizedTest
  @EnumSource
  void historiesReadAsHiveShowsThem(TableHistories.Kind kind) throws IOException {
    int count = HISTORIES / TableHistories.Kind.values().length;
    List<Slice> slices = TableHistories.slices(count);
    TableHistories histories = new TableHistories(hive, kind, count, Long.getLong("seed", 0));
    Map<String, Set<String>> rowsOfVersion = new HashMap<>();
    Set<String> hadMinor = new HashSet<>();
    for (int round = 0; round < TableHistories.ROUNDS; round++) {
      histories.write(round);
      Map<String, Day> written = compare(kind, slices, rowsOfVersion);
      Map<String, String> compacted = histories.compact();
      Map<String, Day> beforeCleaning = compare(kind, slices, rowsOfVersion);
      hive.clean();
      Map<String, Day> cleaned = compare(kind, slices, rowsOfVersion);
      // Hive 4 itself can lose rows here: its minor compaction of text may write no file.
      compacted.entrySet().stream()
          .filter(day -> day.getValue().equals("minor"))
          .forEach(day -> hadMinor.add(day.getKey()));
      boolean mayLose = kind == TableHistories.Kind.INSERT_ONLY_TEXT && name.equals("hive-4");
      assertThat(cleaned).containsOnlyKeys(beforeCleaning.keySet());
      beforeCleaning.forEach(
          (day, before) -> {
            if (!mayLose || !hadMinor.contains(day)) {
              assertThat(cleaned.get(day)).as(day).isEqualTo(before);
            }
          });
      // Hive 3 names a minor compaction's folder like a stream's, which may have aborted rows.
      compacted.forEach(
          (day, how) -> {
            if ((hadMinor.contains(day) && name.equals("hive-3")) || !kind.isFull()) {
              written.remove(day);
            }
          });
      assertThat(beforeCleaning)
          .as("after the compactions %s", compacted)
          .containsAllEntriesOf(written);
    }
    loadsIntoHBase(kind.table(), slices);
    histories.end();
    assertThat(hive.run("SHOW COMPACTIONS")).noneMatch(line -> line.contains("failed"));
  }

  private Map<String, Day> compare(
      TableHistories.Kind kind, List<Slice> slices, Map<String, Set<String>> rowsOfVersion)
      throws IOException {
    List<String> shown = hive.run("SELECT * FROM " + kind.table());
    HiveSource source = open("table: " + kind.table() + DAILY);
    assertThat(LoadedRows.of(source, slices, RealHive.ZONE))
        .containsExactlyInAnyOrderElementsOf(shown);
    Map<String, Day> days = new TreeMap<>();
    for (SourceSlice slice : source.survey(slices)) {
      String day = slice.slice().toString();
      Set<String> rows =
          shown.stream().filter(row -> row.endsWith(day)).collect(Collectors.toSet());
      assertThat(rowsOfVersion.computeIfAbsent(slice.version(), first -> rows))
          .as("the rows of one version")
          .isEqualTo(rows);
      days.put(day, new Day(rows, slice.version()));
    }
    return days;
  }

  private void loadsIntoHBase(String table, List<Slice> slices) throws IOException {
    SharedTarget target = new SharedTarget(table, "checks: {min_rows: 0}");
    List<String> shown = hive.run("SELECT d, id, v, amount, seen FROM " + table);
    target
        .command(
            RealHive.ZONE,
            "table: " + table + DAILY,
            KEY,
            "backfill",
            "--from",
            slices.get(0).toString(),
            "--to",
            slices.get(slices.size() - 1).toString())
        .exits(0);
    assertThat(target.rows().values())
        .map(
            cells ->
                Stream.of("d", "id", "v", "amount", "seen")
                    .map(it -> cells.getOrDefault(it, "\\N"))
                    .collect(Collectors.joining("|")))
        .containsExactlyInAnyOrderElementsOf(shown);
  }

  @Test
  void commandsWorkOnThemAndACompactionMakesNothingStale() throws IOException {
    hive.run("CREATE TABLE orders (id INT, v STRING) PARTITIONED BY (d STRING)" + FULL);
    hive.run("INSERT INTO orders PARTITION (d='2026-01-01') VALUES (1, 'a'), (2, 'b')");
    hive.run("ELSEWHERE START TRANSACTION");
    hive.run("ELSEWHERE INSERT INTO orders PARTITION (d='2026-01-02') VALUES (3, 'c')");
    SharedTarget target = new SharedTarget("orders");
    Function<String, Cli> saltload =
        command -> target.command("UTC", "table: orders" + DAILY, KEY, command.split(" "));
    String backfill = "backfill --from 2026-01-01 --to 2026-01-02";

    saltload.apply("run --slice 2026-01-02").fails(4, "the commit of the first write");
    assertThat(
            open("slice: daily, sql: 'SELECT ${date} id', wait_for: [\"orders/d=2026-01-02\"]")
                .survey(TableHistories.slices(1)))
        .noneMatch(SourceSlice::ready);
    hive.run("ELSEWHERE COMMIT");
    hive.run("UPDATE orders SET v = 'new' WHERE id = 1");
    saltload.apply(backfill).exits(0);
    hive.compact("orders", "d='2026-01-01'", "major");
    hive.clean();
    assertThat(saltload.apply("status").exits(0).out()).doesNotContain("stale");
    hive.run("DELETE FROM orders WHERE id = 2");

    assertThat(saltload.apply(backfill).exits(0).err()).contains("1 of 2 slices to load");
    assertThat(target.rows().values()).map(cells -> cells.get("v")).containsExactly("new", "c");
    assertThat(Cli.run("init", "orders").exits(0).out()).contains("d: yyyy-MM-dd");
  }

  @Test
  void aCommandSeesOneMomentThroughTablesViewsAndSql() throws IOException {
    hive.run("CREATE TABLE held (id INT, v STRING)" + FULL);
    hive.run("INSERT INTO held VALUES (1, 'a'), (2, 'b')");
    hive.run("DELETE FROM held WHERE id = 2");
    hive.run("CREATE VIEW held_view AS SELECT * FROM held");
    List<HiveSource> sources =
        Stream.of(
                "table: held",
                "table: held_view",
                "sql: SELECT * FROM held WHERE id IN (SELECT id FROM held_view)")
            .map(TransactionalReads::open)
            .toList();

    hive.run("UPDATE held SET v = 'later'");

    for (HiveSource source : sources) {
      assertThat(LoadedRows.of(source, List.of(Slice.WHOLE), "UTC")).containsExactly("1|a");
    }
  }

  @Test
  void aCleanerFailsTheReadWhetherItComesBeforeOrAfterTheListing() throws IOException {
    hive.run("CREATE TABLE cleaned (id INT, v STRING) PARTITIONED BY (d STRING)" + FULL);
    hive.run("INSERT INTO cleaned PARTITION (d='x') VALUES (1, 'a'), (2, 'b')");
    hive.run("DELETE FROM cleaned WHERE id = 2");
    HiveSource unlisted = open("table: cleaned");
    HiveSource listed = open("table: cleaned");
    listed.survey(List.of(Slice.WHOLE));

    hive.run("INSERT INTO cleaned PARTITION (d='x') VALUES (3, 'c')");
    hive.compact("cleaned", "d='x'", "major");
    assertThat(LoadedRows.of(listed, List.of(Slice.WHOLE), "UTC")).containsExactly("1|a|x");
    hive.clean();

    for (HiveSource source : List.of(unlisted, listed)) {
      Throwable thrown = catchThrowable(() -> LoadedRows.of(source, List.of(Slice.WHOLE), "UTC"));
      assertThat(ErrorClassifier.problems(thrown).get(0).code().exitStatus())
          .isEqualTo(ExitStatus.FAILED);
    }
    assertThat(LoadedRows.of(open("table: cleaned"), List.of(Slice.WHOLE), "UTC"))
        .containsExactlyInAnyOrder("1|a|x", "3|c|x");
  }

  @Test
  void rowsOfLoadDataAndOfSeveralOriginalBucketsAreNumberedAsHiveDoes() throws IOException {
    hive.run(
        "CREATE TABLE plain (id INT, v STRING) CLUSTERED BY (id) INTO 3 BUCKETS STORED AS ORC TBLPROPERTIES ('transactional'='false')");
    for (int first : List.of(0, 3000)) {
      hive.run(
          "INSERT INTO plain SELECT pos + %d, 'a' FROM (SELECT posexplode(split(space(2999), ' '))) r"
              .formatted(first));
    }
    Path copy = hive.warehouse().resolveSibling("to-load");
    FileUtils.copyDirectory(
        hive.warehouse().resolve("plain").toFile(), copy.toFile(), file -> !file.isHidden());
    hive.run("ALTER TABLE plain SET TBLPROPERTIES ('EXTERNAL'='FALSE', 'transactional'='true')");
    hive.run("CREATE TABLE moved_in (id INT, v STRING)" + FULL);
    hive.run("INSERT INTO moved_in VALUES (-1, 'first')");
    hive.run("LOAD DATA LOCAL INPATH '%s' INTO TABLE moved_in".formatted(copy));

    for (String table : List.of("plain", "moved_in")) {
      hive.run("DELETE FROM %s WHERE id %% 7 = 3".formatted(table));
      assertThat(
              LoadedRows.of(open("table: " + table), List.of(Slice.WHOLE), "UTC").stream().sorted())
          .hasSizeBetween(5000, 5200)
          .isEqualTo(hive.run("SELECT * FROM " + table).stream().sorted().toList());
    }
  }
}
