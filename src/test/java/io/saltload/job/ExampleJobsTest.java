package io.saltload.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Cli;
import io.saltload.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the jobs in conf/. Expected keys and cells come from Spark SQL. */
class ExampleJobsTest {
  private static final TestCluster CLUSTER = TestCluster.get();

  @TempDir Path folder;

  @BeforeAll
  static void createSources() {
    CLUSTER.sql(
        "CREATE DATABASE examples",
        """
        CREATE TABLE examples.phone_traffic USING orc PARTITIONED BY (log_date) AS
        SELECT 1930348800000 + id * 7919 AS report_time, string(13800000000 + id % 37) AS phone,
               concat('5C-0E-8B-C7-F1-', hex(id + 16)) AS mac, concat('192.0.2.', id) AS ip,
               id * 100 AS up_bytes, id * 9000000000 AS down_bytes, '20310304' AS log_date
        FROM range(200)""");
  }

  @Test
  void applicationStatistics() throws IOException {
    CLUSTER.sql(
        "CREATE TABLE examples.app_stats USING orc PARTITIONED BY (stat_date) AS"
            + " SELECT * FROM VALUES (120, '20310304'), (150, '20310305') AS t(visits, stat_date)");

    run("app_stats", "2031-03-04");
    run("app_stats", "2031-03-05");

    assertHolds(
        "app_stats",
        """
        SELECT concat_ws('\\u0004', concat(substr(md5(concat('app_name','94238')),1,4),':md5'),
                         'app_name:biz', '94238:app', concat('ddd:',stat_date), '2:cate'),
               map('d:visits', string(visits), 'd:stat_date', stat_date)
        FROM examples.app_stats""");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "traffic_by_phone | concat(reverse(phone), '_', report_time)",
        "traffic_by_time | concat(reverse(string(report_time)), '_', phone)",
        "traffic_bucketed | concat_ws('_', string(crc32(concat(phone, '_', report_time)) % 10),"
            + " phone, string(report_time))"
      })
  void phoneTraffic(String job, String key) throws IOException {
    run(job, "2031-03-04");

    assertHolds(
        job,
        "SELECT "
            + key
            + ", map('t:mac', mac, 't:ip', ip, 't:up', string(up_bytes),"
            + " 't:down', string(down_bytes)) FROM examples.phone_traffic");
  }

  @Test
  void userProfileSnapshots() throws IOException {
    CLUSTER.sql(
        """
        CREATE TABLE examples.user_profile USING orc PARTITIONED BY (dt) AS
        SELECT * FROM VALUES
          (1001, 'f', DATE '1990-05-01', '杭州', map('vip', '1', 'pets', 'cat'), '2031-03-04'),
          (1002, NULL, NULL, NULL, map('new', '1'), '2031-03-04'),
          (1019, 'm', NULL, 'Oslo', NULL, '2031-03-04'),
          (1001, 'f', DATE '1990-05-01', NULL, map('vip', '2'), '2031-03-05'),
          (1019, 'm', NULL, 'Bergen', map('跑步', '1'), '2031-03-05')
        AS t(user_id, gender, birthday, city, tags, dt)""");

    for (String day : List.of("2031-03-04", "2031-03-05")) {
      run("user_profile", day);

      assertHolds(
          "user_profile",
          """
          SELECT reverse(string(user_id)),
                 map_concat(map('b:g', gender, 'b:bd', string(birthday), 'b:c', city),
                            transform_keys(coalesce(tags, map()), (k, v) -> concat('t:', k)))
          FROM examples.user_profile WHERE dt = '%s'"""
              .formatted(day));
    }
    try (Admin admin = CLUSTER.hbase().getAdmin()) {
      assertThat(admin.getRegions(TableName.valueOf("user_profile"))).hasSize(10);
    }
  }

  @Test
  void existingSql() throws IOException {
    CLUSTER.sql(
        """
        CREATE TABLE examples.seller_top_500 USING orc PARTITIONED BY (stat_date, stat_hour) AS
        SELECT string(id) AS seller_id, concat('店', id) AS seller_nick, 'B' AS bc_type,
               string(id % 7) AS cat_id, cast(id / 4 AS decimal(18,2)) AS pay_amt,
               int(id) AS rank_amt, '20310304' AS stat_date, concat('0', 7 + id % 2) AS stat_hour
        FROM range(60)""");

    run("existing_sql", "2031-03-04T07");

    assertHolds(
        "seller_top_500_sql",
        """
        SELECT concat_ws('\\004', concat(left(md5(concat(cat_id, '92811')), 4), ':md5'),
                         concat(cat_id, ':cate1'), '92811:app', 'B:biz', 'dhr:2031030407',
                         concat(seller_id, ':seller')),
               map('d:seller_nick', seller_nick, 'd:pay_amt', string(pay_amt),
                   'd:rank_amt', string(rank_amt))
        FROM examples.seller_top_500 WHERE stat_hour = '07'""");
  }

  /** Runs the example with this test's own database and work folder. */
  private void run(String example, String slice) throws IOException {
    String yaml =
        Files.readString(Path.of("conf", example + ".yaml"))
            .replaceAll(" (dw|logs)\\.", " examples.");
    Path job = folder.resolve(example + ".yaml");
    Files.writeString(job, yaml + "work_dir: " + folder.resolve("work"));
    Cli.run("run", job.toString(), "--slice", slice).exits(0);
  }

  /** {@code query} gives each row's key, and its values by family and qualifier. */
  private static void assertHolds(String name, String query) throws IOException {
    List<String> expected =
        CLUSTER
            .spark()
            .sql(query)
            .toDF("rowkey", "cells")
            .selectExpr("rowkey", "explode(cells)")
            .where("value IS NOT NULL")
            .collectAsList()
            .stream()
            .map(row -> row.mkString(" "))
            .toList();
    List<String> cells = new ArrayList<>();
    try (Table table = CLUSTER.hbase().getTable(TableName.valueOf(name));
        ResultScanner results = table.getScanner(new Scan())) {
      for (Result result : results) {
        for (Cell cell : result.rawCells()) {
          cells.add(
              "%s %s:%s %s"
                  .formatted(
                      Bytes.toString(result.getRow()),
                      Bytes.toString(CellUtil.cloneFamily(cell)),
                      Bytes.toString(CellUtil.cloneQualifier(cell)),
                      Bytes.toString(CellUtil.cloneValue(cell))));
        }
      }
    }
    assertThat(cells).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected);
  }
}
