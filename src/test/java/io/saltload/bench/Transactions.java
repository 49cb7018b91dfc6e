package io.saltload.bench;

import static io.saltload.bench.Workload.SELLERS;

import io.saltload.source.differential.RealHive;
import io.saltload.testing.Classpaths;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

/** The benchmarks of transactional tables. Real Hive 3 writes them, and serves as the metastore. */
final class Transactions implements AutoCloseable {
  private static final int SMALL = 1000;
  private static final int REGIONS = 16;
  private static final String COLUMNS =
      " (seller_id BIGINT, seller_nick STRING, bc_type STRING, cat_id STRING, cat_name STRING,"
          + " pay_amt DECIMAL(18,2), rank_amt INT) PARTITIONED BY (stat_date STRING, stat_hour STRING) STORED AS ORC ";
  private static final String PARTITION = " PARTITION (stat_date='20261230', stat_hour='07')";

  private final Rig rig;
  private final RealHive hive;

  Transactions(Rig rig) throws IOException {
    this.rig = rig;
    hive =
        RealHive.transactional(
            "hive-3",
            "-XX:TieredStopAtLevel=4",
            "-Xmx8g",
            "mapreduce.job.reduces=1",
            "mapreduce.task.io.sort.mb=500",
            "orc.compress.size=262144");
    hive.run("CREATE DATABASE dw");
    rig.metastore =
        Map.of(
            "spark.sql.catalogImplementation", "hive",
            "spark.hadoop.hive.metastore.uris", hive.serve(),
            "spark.sql.warehouse.dir", hive.warehouse().toString(),
            "spark.sql.hive.metastore.version", "3.1.3",
            "spark.sql.hive.metastore.jars", Classpaths.of("hive-3"));
  }

  /** Defines the main job's table in this Hive, and returns the name of a transactional copy. */
  private String copy(long rows, String change) throws IOException {
    Path files = rig.generate(SELLERS, rows, 1);
    String plain = SELLERS.hiveTable(rows, 1);
    String copy = plain + "_acid";
    hive.run("CREATE EXTERNAL TABLE " + plain + COLUMNS + "LOCATION 'file:" + files + "'");
    hive.run("ALTER TABLE " + plain + " ADD" + PARTITION);
    hive.run(
        "CREATE TABLE "
            + copy
            + COLUMNS
            + "TBLPROPERTIES ('transactional'='true', 'orc.compress'='SNAPPY')");
    hive.run(
        "INSERT INTO "
            + copy
            + PARTITION
            + " SELECT seller_id, seller_nick, bc_type, cat_id, cat_name, pay_amt, rank_amt FROM "
            + plain);
    hive.run(change.formatted(copy));
    return copy;
  }

  void afterUpdates(int rounds) throws IOException {
    String update = "UPDATE %s SET pay_amt = pay_amt + 1 WHERE rank_amt %% 20 = 0";
    String small = copy(SMALL, update);
    String full = copy(SELLERS.rows, update);
    Timings table = new Timings();
    for (int round = 0; round < rounds; round++) {
      table.add(
          "plain",
          load(SELLERS.hiveTable(SELLERS.rows, 1), SELLERS.rows),
          load(SELLERS.hiveTable(SMALL, 1), SMALL));
      table.add("transactional, 5% updated", load(full, SELLERS.rows), load(small, SMALL));
    }
    table.print("The main job through Hive 3's metastore");
  }

  void inASmallHeap() throws IOException {
    long rows = 10 * SELLERS.rows;
    String table = copy(rows, "DELETE FROM %s WHERE rank_amt %% 2 = 0");
    String heap = rig.heap;
    rig.heap = "1g";
    System.out.printf(
        Locale.ROOT,
        "%,d rows, half of them deleted, in a 1 GiB heap: %.1f s, whole process%n",
        rows,
        load(table, rows / 2));
    rig.heap = heap;
  }

  private double load(String table, long expectedRows) throws IOException {
    Rig.Load load = rig.intoNewTable(SELLERS, table, REGIONS);
    double seconds = rig.time(Contender.SALTLOAD, load);
    if (rig.report().get("rows_loaded").asLong() != expectedRows) {
      throw new IllegalStateException("The count of rows is wrong: " + rig.report());
    }
    System.err.println("  " + rig.report().get("seconds"));
    rig.drop(load);
    return seconds;
  }

  @Override
  public void close() {
    rig.metastore = Map.of();
    hive.close();
  }
}
