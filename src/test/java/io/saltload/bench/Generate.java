package io.saltload.bench;

import org.apache.spark.sql.SparkSession;

/** Makes a workload's Hive table, in a process of its own since Derby serves one at a time. */
public final class Generate {
  private Generate() {}

  /** Arguments: workload, rows for each hour, hours. */
  public static void main(String[] args) {
    Workload workload = Workload.valueOf(args[0]);
    long rows = Long.parseLong(args[1]);
    int hours = Integer.parseInt(args[2]);
    try (SparkSession spark = SparkSession.builder().getOrCreate()) {
      spark.sql("DROP TABLE IF EXISTS " + workload.hiveTable(rows, hours));
      workload.generate(spark, rows, hours);
    }
  }
}
