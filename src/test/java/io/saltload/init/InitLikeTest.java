package io.saltload.init;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.cell.Column;
import io.saltload.infer.OldJob;
import io.saltload.infer.Row;
import io.saltload.job.BoundJob;
import io.saltload.job.Job;
import io.saltload.job.JobText;
import io.saltload.job.Slice;
import io.saltload.sandbox.SellerTable;
import io.saltload.testing.Cli;
import io.saltload.testing.TestCluster;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code init --like} on real Hive and HBase tables. -Dlayouts=100 tries that many loaders. */
class InitLikeTest {
  private static final TestCluster CLUSTER = TestCluster.get();
  private static final int LAYOUTS = Integer.getInteger("layouts", 2);

  @TempDir private Path folder;

  @Test
  void verifyAcceptsTheJobsOfRandomLoaders() throws IOException {
    int[] refused = new int[2];
    int number = 0;
    for (OldJob old :
        LongStream.iterate(1001, seed -> seed + 1)
            .mapToObj(OldJob::new)
            .filter(OldJob::isSound)
            .limit(LAYOUTS)
            .toList()) {
      String name = "like_" + number++;
      createSource(name, old);
      put(name, old.table());
      put(name + "_neglected", old.neglectedTable());
      String slice =
          DateTimeFormatter.ofPattern(old.isHourly() ? "yyyyMMddHH" : "yyyyMMdd")
              .format(old.newest());
      List<String> tables = List.of(name, name + "_neglected");
      for (String table : tables) {
        Cli init = Cli.run("init", name, "--like", table);
        if (init.exit() == 0) {
          // The job of the neglected table must give the bytes of the one that is up to date.
          Cli verify =
              Cli.run("verify", save(init.out().replace("_neglected", "")), "--slice", slice);
          assertThat(verify.exit())
              .as("%s%n%s%s%s", old, init.out(), verify.out(), verify.err())
              .isZero();
        } else {
          System.out.println("Refused " + old + ": " + init.fails(2, "UNEXPLAINED_LAYOUT").err());
          refused[tables.indexOf(table)]++;
        }
      }
      for (String table : tables) {
        drop(table);
      }
    }

    System.out.printf(
        "Of %d layouts, refused %d up to date and %d neglected.%n",
        LAYOUTS, refused[0], refused[1]);
    assertThat(Math.max(refused[0], refused[1])).isLessThanOrEqualTo(LAYOUTS / 20);
  }

  @Test
  void recoversTheLayoutOfTheSellerRanking() throws IOException {
    SellerTable.generate(
        CLUSTER.spark(),
        "dw.like_sellers",
        List.of(Slice.ofId("2026-12-30T07"), Slice.ofId("2026-12-30T08")),
        10_000);
    String original =
        Files.readString(Path.of("conf/seller_top_500.yaml"))
            .replace("seller_top_500", "like_sellers");
    // The newest hour is not loaded yet, and the table is too large to be read completely.
    Cli.run("run", save(original), "--slice", "2026-12-30T07").exits(0);

    String found =
        Cli.run("init", "dw.like_sellers", "--like", "like_sellers", "--zone", "Asia/Shanghai")
            .exits(0)
            .out();

    assertThat(fingerprint(found)).as(found).isEqualTo(fingerprint(original));
    assertThat(found)
        .contains("separator: '\\x04'", "--slice 2026-12-30T07")
        .doesNotContain("Warning");
  }

  private static String fingerprint(String yaml) {
    List<Column> columns =
        JobText.schema(
            "seller_id bigint",
            "seller_nick string",
            "bc_type string",
            "cat_id string",
            "cat_name string",
            "pay_amt decimal(18,2)",
            "rank_amt int",
            "stat_date string",
            "stat_hour string");
    Job job = JobText.parse(yaml);
    return BoundJob.bind(job, columns).fingerprint();
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void findsHowManyDigitsOfTimestampsTheOldJobKept(int digits) throws IOException {
    String name = "like_digits_" + digits;
    Path files = Files.createDirectories(folder.resolve("times"));
    List<String> lines = new ArrayList<>();
    Map<byte[], Map<String, byte[]>> table = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (int id = 100; id < 200; id++) {
      String time = "2026-12-30 07:00:00." + id + "777111";
      String stored = time.substring(0, 20 + digits);
      lines.add(id + "\1" + time + "\1" + time);
      table.put(Bytes.toBytes(id + "_" + stored), Map.of("d:t", Bytes.toBytes(stored)));
    }
    Files.write(files.resolve("data"), lines);
    CLUSTER.sql(
        "CREATE EXTERNAL TABLE %s (id INT, t TIMESTAMP, times ARRAY<TIMESTAMP>) STORED AS TEXTFILE LOCATION '%s'"
            .formatted(name, files));
    put(name, table);

    String found = Cli.run("init", name, "--like", name).exits(0).out();

    assertThat(found).contains("timestamp_digits: " + digits);
    Cli.run("verify", save(found)).exits(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {column: seen}            | 0
      {column: paid, unit: s}   | 0
      slice_start               | 1577923200000
      slice_end                 | 1578009600000
      """)
  void findsRawBytesAndTheTimeOfTheCells(String timestamp, long ofSlice) throws IOException {
    String name = "like_raw_" + timestamp.replaceAll("\\W", "");
    CLUSTER.sql(
        """
        CREATE TABLE %s STORED AS ORC PARTITIONED BY (dt) AS SELECT id, CAST(id * 1.25 AS DECIMAL(9,2)) amount,
          if(id %% 3 = 0, NULL, concat('n', id)) note, if(id %% 4 = 0, NULL, concat('t', id)) tag,
          CAST(concat('2017-07-14 02:40:0', id * 7 div 1000 - 7, '.', lpad(id * 7 %% 1000, 3, '0')) AS TIMESTAMP) seen, 1400000000 + id * 3 paid, '20200102' dt FROM range(1000, 1600)"""
            .formatted(name));
    put(name, Map.of());
    List<Put> puts = new ArrayList<>();
    byte[] d = Bytes.toBytes("d");
    for (long id = 1000; id < 1600; id++) {
      long time =
          timestamp.contains("seen")
              ? 1_500_000_000_000L + id * 7 - 7000
              : timestamp.contains("paid") ? (1_400_000_000 + id * 3) * 1000 : ofSlice;
      Put put =
          new Put(Bytes.add(Bytes.toBytes((short) (id % 300)), Bytes.toBytes(id)), time)
              .addColumn(d, Bytes.toBytes("amt"), Bytes.toBytes(BigDecimal.valueOf(id * 125, 2)))
              .addColumn(d, new byte[0], Bytes.toBytes(id % 3 == 0 ? "null" : "n" + id));
      puts.add(id % 4 == 0 ? put : put.addColumn(d, Bytes.toBytes("tag"), Bytes.toBytes("t" + id)));
    }
    try (Table table = CLUSTER.hbase().getTable(TableName.valueOf(name))) {
      table.put(puts);
    }

    String found = Cli.run("init", name, "--like", name).exits(0).out();

    assertThat(found)
        .contains("slices_are: events", "timestamp: " + timestamp, "bytes: 2", "amt", "name: ''")
        .containsOnlyOnce("if_null");
    Cli.run("verify", save(found), "--slice", "2020-01-02").exits(0);
    if (timestamp.contains("seen")) {
      Cli.run("init", name, "--like", name, "--zone", "Asia/Kolkata")
          .fails(2, "another time zone", "--zone");
    }
  }

  @Test
  void explainsWhatItCannotWorkWith() throws IOException {
    CLUSTER.sql("CREATE TABLE like_plain STORED AS ORC AS SELECT id FROM range(10)");
    put("like_empty", Map.of());
    put("like_other", Map.of(Bytes.toBytes("k"), Map.of("d:q", Bytes.toBytes("v"))));

    Cli.run("init", "like_plain", "--like", "like_none").fails(2, "no table like_none");
    Cli.run("init", "like_plain", "--like", "a b").fails(2, "not the name of an HBase table");
    Cli.run("init", "like_plain", "--like", "like_empty").fails(2, "has no rows");
    Cli.run("init", "like_plain", "--like", "like_other", "--key", "id")
        .fails(2, "Leave out --key");
    Cli.run("init", "like_plain", "--like", "like_other", "--slice", "20261230")
        .fails(2, "no slices");
    assertThat(Cli.run("init", "like_plain", "--like", "like_other").fails(2, "Too few").out())
        .isEmpty();
  }

  private String save(String yaml) throws IOException {
    return Files.writeString(
            folder.resolve("job.yaml"), yaml + "work_dir: " + folder.resolve("work"))
        .toString();
  }

  /** The rows go through CSV, so that Spark itself converts them to the columns' types. */
  private static void createSource(String name, OldJob old) {
    List<String> lines =
        old.rows().stream()
            .map(
                row ->
                    row.values().stream()
                        .map(InitLikeTest::csvField)
                        .collect(Collectors.joining(",")))
            .toList();
    CLUSTER
        .spark()
        .read()
        .schema(String.join(", ", Row.COLUMNS))
        .csv(CLUSTER.spark().createDataset(lines, Encoders.STRING()))
        .coalesce(1)
        .write()
        .format("orc")
        .partitionBy(old.isHourly() ? new String[] {"dt", "hr"} : new String[] {"dt"})
        .saveAsTable(name);
  }

  private static String csvField(Object value) {
    return value instanceof LocalDateTime time
        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time)
        : value == null ? "" : value.toString();
  }

  private static void put(String name, Map<byte[], Map<String, byte[]>> rows) throws IOException {
    try (Admin admin = CLUSTER.hbase().getAdmin();
        Table table = CLUSTER.hbase().getTable(TableName.valueOf(name))) {
      admin.createTable(
          TableDescriptorBuilder.newBuilder(table.getName())
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of("e"))
              .build());
      List<Put> puts = new ArrayList<>();
      rows.forEach(
          (key, cells) -> {
            Put put = new Put(key);
            cells.forEach(
                (cell, value) ->
                    put.addColumn(
                        Bytes.toBytes(cell.substring(0, 1)),
                        Bytes.toBytes(cell.substring(2)),
                        value));
            puts.add(put);
          });
      table.put(puts);
    }
  }

  /** A hundred layouts would fill the test server's memory. */
  private static void drop(String name) throws IOException {
    if (LAYOUTS > 10) {
      try (Admin admin = CLUSTER.hbase().getAdmin()) {
        admin.disableTable(TableName.valueOf(name));
        admin.deleteTable(TableName.valueOf(name));
      }
    }
  }
}
