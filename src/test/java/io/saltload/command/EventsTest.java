package io.saltload.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Events beside a real client. Their orders and failures are in {@code EventHistory}. */
class EventsTest {
  private static final byte[] D = Bytes.toBytes("d");
  private static final byte[] COLOUR = Bytes.toBytes("colour");

  private static Shop events(String type, String timestamp) {
    return new Shop("k STRING, colour STRING, qty INT, t " + type)
        .slicesAre("events, timestamp: " + timestamp);
  }

  private static Shop events() {
    return events("BIGINT", "{column: t, unit: ms}");
  }

  /** Each stored version of a colour, newest first. */
  private static List<String> versions(Shop shop, String key) throws IOException {
    try (Table table = shop.cluster.hbase().getTable(shop.table)) {
      return table
          .get(new Get(Bytes.toBytes(key)).readAllVersions())
          .getColumnCells(D, COLOUR)
          .stream()
          .map(cell -> Bytes.toString(CellUtil.cloneValue(cell)) + "@" + cell.getTimestamp())
          .toList();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"hfiles", "puts"})
  void noCellGoesBackWhileAClientWritesThroughout(String via) throws Exception {
    int rows = 200;
    Shop shop = events().createTable(family -> family, "k15", "k5");
    shop.hiveSelect(
        7,
        "SELECT concat('k', id), 'batch', id, 5000 + id %% 2 * 2000000 FROM range(%d)"
            .formatted(rows));
    long[] newest = new long[rows];
    AtomicBoolean loading = new AtomicBoolean(true);
    FutureTask<Integer> stream =
        new FutureTask<>(
            () -> {
              Random random = new Random(1);
              int writes = 0;
              try (Table table = shop.cluster.hbase().getTable(shop.table)) {
                for (; loading.get(); writes++) {
                  int id = random.nextInt(rows);
                  byte[] key = Bytes.toBytes("k" + id);
                  Cell seen = table.get(new Get(key)).getColumnLatestCell(D, COLOUR);
                  assertThat(seen == null ? 0 : seen.getTimestamp())
                      .isGreaterThanOrEqualTo(newest[id]);
                  long time = 1 + 2 * random.nextInt(5000);
                  table.put(new Put(key).addColumn(D, COLOUR, time, Bytes.toBytes("stream")));
                  newest[id] = Math.max(time, seen == null ? 0 : seen.getTimestamp());
                }
              }
              return writes;
            });
    new Thread(stream).start();

    try {
      shop.run(7, "--via", via).exits(0);
      shop.run(7, "--via", via).exits(0);
    } finally {
      loading.set(false);
    }

    assertThat(stream.get()).isPositive();
    for (int id = 0; id < rows; id++) {
      long batch = 5000 + id % 2 * 2_000_000;
      assertThat(versions(shop, "k" + id))
          .containsExactly(newest[id] > batch ? "stream@" + newest[id] : "batch@" + batch);
    }
    shop.verify(7).exits(0);
  }

  @Test
  void rowsAreVersionsAndARerunCorrectsButTakesNothingBack() throws IOException {
    Shop shop = events().createTable(family -> family.setMaxVersions(3));
    shop.put("a", "colour", "stream", 20);
    shop.put("c", "colour", "stream", 5);
    shop.hive(7, "('a','red',1,10), ('a','blue',NULL,30), ('b','red',2,10), ('c',NULL,3,10)");
    shop.run(7).exits(0);
    assertThat(versions(shop, "a")).containsExactly("blue@30", "stream@20", "red@10");
    assertThat(shop.hbase())
        .containsEntry("a", Shop.cells("blue", 1))
        .containsEntry("c", Shop.cells("stream", 3));

    shop.hive(7, "('a','red',1,10), ('a','green',NULL,30), ('c',NULL,3,10)");
    shop.verify(7).fails(3, "DIFFERENCES");
    shop.run(7).fails(3, "DROPPED_KEYS", "1 key", "--accept dropped", "HBase was not changed");
    shop.run(7, "--accept", "dropped").exits(0);

    assertThat(versions(shop, "a")).containsExactly("green@30", "stream@20", "red@10");
    assertThat(versions(shop, "b")).containsExactly("red@10");
    shop.command("undo", "--slice", Shop.slice(7)).fails(2, "CANNOT_UNDO", "delete marker");
    shop.command("unload", "--slice", Shop.slice(7)).fails(2, "CANNOT_UNDO");
    shop.command("adopt").fails(2, "CANNOT_ADOPT", "nothing to adopt");
  }

  @Test
  void ofTwoLoadsWithOneTimeTheLaterWinsAlsoOverAPutInMemory() throws IOException {
    Shop shop = events().hive(7, "('a','red',1,10)").hive(8, "('a','blue',1,10)");
    shop.run(8, "--via", "puts").exits(0);
    shop.run(7).exits(0);
    assertThat(versions(shop, "a")).containsExactly("red@10");

    shop.run(8).exits(0);

    assertThat(versions(shop, "a")).containsExactly("blue@10");
  }

  @Test
  void unfitTimesRejectTheirRowsAndExpiredRowsAreCounted() {
    long now = System.currentTimeMillis();
    Shop shop = events().createTable(family -> family.setTimeToLive(86_400));
    shop.hive(
        7,
        "('null','red',1,NULL), ('minus','red',1,-1), ('future','red',1,%d), ('old','red',1,5), ('soon','red',1,%d)"
            .formatted(now + 7_200_000, now + 600_000));
    shop.run(7).fails(3, "REJECTED_ROWS", "3 ");
    shop.extra = "checks: {max_rejected_rows: 3}";

    shop.run(7).exits(0);

    assertThat(shop.hbase()).containsOnlyKeys("soon");
    assertThat(List.of("rows_read", "rows_loaded", "rows_rejected", "rows_expired"))
        .map(name -> shop.report().get(name).asInt())
        .containsExactly(5, 1, 3, 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      TIMESTAMP     | {column: t}           | TIMESTAMP '2020-01-02 03:04:05.6789'  | 2020-01-01T19:04:05.678Z
      DATE          | {column: T}           | DATE '2020-01-02'                     | 2020-01-01T16:00:00Z
      DECIMAL(13,3) | {column: t, unit: s}  | 86400.5                               | 1970-01-02T00:00:00.5Z
      BIGINT        | {column: t, unit: us} | 1999                                  | 1970-01-01T00:00:00.001Z
      """)
  void aColumnGivesTheTime(String type, String setting, String value, Instant time)
      throws IOException {
    Shop shop = events(type, setting).hive(7, "('a','red',1,%s)".formatted(value));
    shop.extra = "zone: Asia/Shanghai";

    shop.run(7).exits(0);

    assertThat(versions(shop, "a")).containsExactly("red@" + time.toEpochMilli());
  }

  @Test
  void aNumberNeedsItsUnit() {
    events("BIGINT", "{column: t}")
        .hive(7, "('a','red',1,10)")
        .run(7)
        .fails(2, "UNFIT_TYPE", "unit: s");
  }

  @Test
  void changesThatKeepNullsApplyAKeysRowsInTheirOrder() {
    Shop shop =
        new Shop("k STRING, colour STRING, qty INT, op STRING, n INT")
            .slicesAre("changes, nulls: keep");
    shop.source += ", delete_when: \"op = 'D'\"";
    shop.extra = "duplicates: {keep_highest: n}";
    shop.hive(7, "('a','red',1,'I',1), ('b','red',2,'I',1), ('c','red',3,'I',1)");
    shop.hive(
        8,
        "('a',NULL,5,'U',1), ('b',NULL,7,'U',3), ('b','blue',NULL,'U',2), ('b','green',6,'U',1),"
            + " ('c',NULL,9,'I',3), ('c',NULL,NULL,'D',2), ('c','blue',8,'U',1)");

    shop.backfill(7, 8).exits(0);

    assertThat(shop.hbase())
        .isEqualTo(
            Map.of(
                "a", Shop.cells("red", 5), "b", Shop.cells("blue", 7), "c", Map.of("d:qty", "9")));
    shop.verify(8).exits(0);
  }
}
