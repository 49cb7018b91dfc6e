package io.saltload.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code write: changed} on real Hive and HBase. Its rules are in {@code WriteChangedTest}. */
class ChangedRowsTest {
  private static final byte[] D = Bytes.toBytes("d");

  private static Shop snapshots() {
    return new Shop().slicesAre("snapshots, write: changed, rewrite_after: never, keep_loads: 1");
  }

  private static List<Integer> counts(Shop shop) {
    return Stream.of(
            "rows_loaded",
            "rows_new",
            "rows_changed",
            "rows_unchanged",
            "rows_rewritten",
            "rows_removed")
        .map(name -> shop.report().get(name).asInt())
        .toList();
  }

  private static long timestampOf(Shop shop, String key) throws IOException {
    try (Table table = shop.cluster.hbase().getTable(shop.table)) {
      return table.get(new Get(Bytes.toBytes(key))).rawCells()[0].getTimestamp();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"hfiles", "puts"})
  void onlyDifferencesReachHBaseAndAnUndoPutsAllBack(String via) throws IOException {
    Shop shop = snapshots().createTable(family -> family, "c");
    shop.hive(7, "('a','red',1), ('b','red',2), ('c','red',3), ('d','red',4)")
        .run(7, "--via", via)
        .exits(0);
    var before = shop.hbase();
    long first = timestampOf(shop, "a");
    shop.hive(8, "('a','red',1), ('b',NULL,2), ('c','red',3), ('e','red',5)");

    assertThat(shop.command("plan", "--slice", Shop.slice(8)).exits(0).out())
        .contains("(rows: 1 new, 1 changed, 2 unchanged, 1 removed)")
        .containsPattern("colour +75%  was 100%");
    shop.run(8, "--via", via).exits(0);

    assertThat(counts(shop)).containsExactly(4, 1, 1, 2, 0, 1);
    assertThat(shop.hbase())
        .isEqualTo(
            Map.of(
                "a",
                Shop.cells("red", 1),
                "b",
                Map.of("d:qty", "2"),
                "c",
                Shop.cells("red", 3),
                "e",
                Shop.cells("red", 5)));
    assertThat(List.of(timestampOf(shop, "a"), timestampOf(shop, "c"))).containsOnly(first);
    shop.dropPartition(7).command("undo", "--via", via).exits(0);
    assertThat(shop.hbase()).isEqualTo(before);
  }

  @Test
  void everyKindOfWriteByOthersIsFoundAndWhatLeavesNoTraceByVerify() {
    Shop shop = snapshots().createTable(family -> family, "k3").hiveRows(7, 8);
    shop.run(7).exits(0);
    var loaded = shop.hbase();
    shop.put("k0", "colour", "blue");
    shop.mutate(new Delete(Bytes.toBytes("k1")));
    shop.mutate(new Delete(Bytes.toBytes("k2")).addColumns(D, Bytes.toBytes("qty")));
    shop.admin(admin -> admin.flush(shop.table));
    shop.mutate(new Delete(Bytes.toBytes("k4")).addFamily(D));
    shop.mutate(new Delete(Bytes.toBytes("k5")).addColumns(D, Bytes.toBytes("unmapped")));

    shop.run(7).exits(0);
    assertThat(counts(shop)).containsExactly(8, 0, 0, 4, 4, 0);
    assertThat(shop.hbase()).isEqualTo(loaded);

    // This marker gets the timestamp of the cell that it hides.
    shop.mutate(new Delete(Bytes.toBytes("k6")).addColumn(D, Bytes.toBytes("qty")));
    shop.run(7).exits(0);
    assertThat(shop.report().get("files").asInt()).isZero();
    shop.followAdvice(shop.verify(7).fails(3, "DIFFERENCES", "--rewrite")).exits(0);
    assertThat(counts(shop)).containsExactly(8, 0, 0, 0, 8, 0);
    assertThat(shop.hbase()).isEqualTo(loaded);
  }

  @Test
  void aCellThatASlowClockDatesBeforeTheLastLoadIsFound() throws IOException {
    Shop shop = snapshots().hiveRows(7, 4).hiveRows(8, 5);
    shop.run(7).exits(0);
    shop.run(8).exits(0);
    var loaded = shop.hbase();
    long justBefore = timestampOf(shop, "k4") - 1;
    shop.mutate(new Delete(Bytes.toBytes("k1"), justBefore));

    shop.run(8).exits(0);

    assertThat(counts(shop)).containsExactly(5, 0, 0, 4, 1, 0);
    assertThat(shop.hbase()).isEqualTo(loaded);
    shop.run(8).exits(0);
    assertThat(shop.report().get("files").asInt()).isZero();
  }

  @Test
  void aRestoreIsNoticedAfterALoadThatOnlyRemovedARow() {
    Shop shop = snapshots().hiveRows(7, 30).hiveRows(8, 29);
    shop.run(7).exits(0);
    shop.takeSnapshot().run(8).exits(0);

    shop.followAdvice(shop.restoreSnapshot().run(8).fails(2, "LOAD_LOST", "k29")).exits(0);

    shop.run(8).exits(0);
    assertThat(shop.hbase()).hasSize(29);
  }

  @Test
  void theHtmlReportDrawsRowsAndColumns() throws IOException {
    Shop shop = snapshots().hiveRows(7, 3).hiveRows(8, 4);
    shop.extra = "checks: {max_changed: 20%}";
    shop.run(7).exits(0);
    Path page = shop.folder.resolve("report.html");

    shop.run(8, "--report", page.toString())
        .fails(3, "TOO_MANY_CHANGES", "25% of the rows", "HBase was not changed");

    assertThat(Files.readString(page))
        .containsPattern("<th>unchanged</th>.*width: 75.0%")
        .containsPattern("<th>qty</th>.*width: 100.0%.*class=\"before\".*was 100%");
  }
}
