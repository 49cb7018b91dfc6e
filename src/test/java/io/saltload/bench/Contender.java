package io.saltload.bench;

/** A way to get a Hive slice into HBase, or for the floor, just to read it. */
enum Contender {
  SALTLOAD("saltload"),
  HBASE_SPARK("hbase-spark bulkLoadThinRows"),
  RANGE_PARTITIONS("range partitions, HFileOutputFormat2"),
  PUTS("batched Puts"),
  BARE_SCAN("bare scan");

  final String label;

  Contender(String label) {
    this.label = label;
  }
}
