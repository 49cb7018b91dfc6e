package io.saltload.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.model.ClusterStore;
import io.saltload.testing.Cli;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Indexes on real Hive and HBase. Their failures are in {@code IndexesTest}. */
class IndexTablesTest {
  private final Shop shop = new Shop().slicesAre("snapshots, keep_loads: 1");
  private final TableName index = TableName.valueOf(shop.name + "_by_colour");

  private void indexBy(String parts, String more) {
    shop.extra =
        "indexes: [{table: %s, rowkey: {separator: _, parts: [%s]}, families: {i: [qty]}, create: {regions: 2}}]\n%s"
            .formatted(index, parts, more);
  }

  private static Map<String, String> row(int qty) {
    return Map.of("i:_slice", "whole", "i:qty", String.valueOf(qty));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hfiles", "puts"})
  void anIndexFollowsDuplicatesRejectsRemovalsAndAnUndo(String via) {
    indexBy("colour, k", "duplicates: {keep_highest: qty}\nchecks: {max_rejected_rows: 1}");
    shop.hive(7, "('a','red',1), ('b','red',2), ('c','blue',3), ('d','red',NULL), ('e',NULL,5)");
    shop.run(7, "--via", via).exits(0);
    var first = shop.hbase(index);
    assertThat(first)
        .isEqualTo(
            Map.of(
                "red_a",
                row(1),
                "red_b",
                row(2),
                "blue_c",
                row(3),
                "red_d",
                Map.of("i:_slice", "whole")));

    // Only the index has a separator, which the colour of b contains.
    shop.hive(
        8, "('a','green',9), ('a','pink',8), ('b','dark_red',7), ('d',NULL,4), ('e','red',5)");
    shop.run(8, "--via", via).exits(0);

    assertThat(shop.hbase(index))
        .isEqualTo(Map.of("green_a", row(9), "red_b", row(2), "red_e", row(5)));
    assertThat(shop.hbase())
        .containsOnlyKeys("a", "b", "d", "e")
        .containsEntry("b", Shop.cells("red", 2));
    shop.verify(8).exits(0);
    shop.dropPartition(7).command("undo", "--via", via).exits(0);
    assertThat(shop.hbase(index)).isEqualTo(first);
  }

  @Test
  void theRepairOfARestoredIndexAlsoRemovesRetiredSlices() {
    Shop hourly = new Shop();

    hourly.target += ", retain: 1h";
    hourly.extra =
        "indexes: [{table: %s, rowkey: {separator: _, parts: [colour, k, {slice: yyyyMMddHH}]}, create: {regions: 1}}]"
            .formatted(index);
    ClusterStore store = new ClusterStore(hourly.cluster.hbase(), index);
    for (int hour = 7; hour <= 8; hour++) {
      hourly.cluster.sql(
          "INSERT INTO %s PARTITION (dt='20200304', hr='0%d') VALUES ('a','red',1)"
              .formatted(hourly.name, hour));
    }
    hourly.command("run", "--slice", "2020-03-04T07").exits(0);
    store.takeSnapshot();
    hourly.command("run", "--slice", "2020-03-04T08").exits(0);
    store.restoreSnapshot();

    hourly.command("backfill", "--from", "2020-03-04T08", "--to", "2020-03-04T08").exits(0);

    assertThat(hourly.hbase(index)).containsOnlyKeys("red_a_2020030408");
  }

  @Test
  void ofTwoJobsThatStartOnOneIndexTheSlowerIsRefused() {
    indexBy("colour, k", "");
    Shop other = new Shop().slicesAre("snapshots").hive(7, "('b','red',2)");
    other.extra = shop.extra;

    shop.hive(7, "('a','red',1)")
        .runUntil("check", () -> other.run(7).exits(0), 7)
        .fails(2, "UNKNOWN_ROWS", "red_b");

    assertThat(shop.hbase(index)).containsOnlyKeys("red_b");
  }

  @Test
  void noTableIsMadeUnlessAllChecksPass() {
    indexBy("colour, k", "");
    shop.hive(7, "('a','red',1), ('b','dark_red',2)");

    shop.run(7).fails(3, "REJECTED_ROWS", index.toString());

    shop.admin(
        admin -> assertThat(List.of(admin.listTableNames())).doesNotContain(shop.table, index));
  }

  @Test
  void readersGetTheKeysAndValuesOfAnIndex() {
    indexBy("{salt: bucket, buckets: 300, bytes: 2, hash: none, of: [qty]}, k", "");
    shop.hive(7, "('a','red',258), ('b','red',2)");
    assertThat(shop.command("plan", "--slice", Shop.slice(7)).exits(0).err())
        .contains(index.toString());
    shop.run(7).exits(0);
    Function<String, Cli> read =
        line -> {
          String[] words = line.split(" ");
          return Cli.run(
              Shop.with(
                  Arrays.copyOfRange(words, 1, words.length),
                  words[0],
                  shop.jobFile(),
                  "--index",
                  index.toString()));
        };

    assertThat(shop.hbase(index)).containsOnlyKeys("\\x01\\x02_a", "\\x00\\x02_b");
    assertThat(read.apply("key qty=258 k=a").exits(0).out()).contains("\\x01\\x02_a");
    assertThat(read.apply("scan qty=2 k=b --format csv --columns k,qty").exits(0).out().lines())
        .containsExactly("k,qty", "b,2");
    assertThat(read.apply("ddl --for hbase").exits(0).out())
        .contains(index.toString(), "\\x00\\x96");
    assertThat(read.apply("ddl --for hive").exits(0).out()).contains(index.toString(), "i:qty");
    Cli.run("ddl", shop.jobFile(), "--for", "hbase", "--index", "other").fails(2, index.toString());
  }
}
