package io.saltload.datapath;

import io.saltload.hbase.Regions;
import io.saltload.hbase.TaskConnection;
import io.saltload.merge.PriorKey;
import io.saltload.shuffle.ShuffleSettings;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.io.IOUtils;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterators;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;

/**
 * Keys that a scan of a table finds, as if they were in key lists. They cross the shuffle, so that
 * the table is read once however often the rows are sorted.
 */
final class ScannedKeys {
  /** The scan of one region. */
  interface Scanner extends Serializable {
    Iterator<PriorKey> open(Table table, Regions.Region region) throws IOException;
  }

  private ScannedKeys() {}

  static JavaRDD<PriorKey> read(SparkAccess spark, HBaseTarget table, Scanner scanner)
      throws IOException {
    List<Regions.Region> regions = table.regions().all();
    Broadcast<SerializableConfiguration> conf = spark.taskConf();
    String name = table.table().name().getNameAsString();
    int tasks = Math.min(regions.size(), ShuffleSettings.expectedCores(spark.context().sc()));
    return spark
        .context()
        .parallelize(regions, tasks)
        .mapPartitions(
            some -> keysIn(some, TaskConnection.open(conf.value().value(), name), scanner));
  }

  private static Iterator<PriorKey> keysIn(
      Iterator<Regions.Region> regions, TaskConnection hbase, Scanner scanner) {
    TaskContext.get()
        .addTaskCompletionListener((TaskCompletionListener) task -> IOUtils.closeStream(hbase));
    return Iterators.concat(
        Iterators.transform(
            regions,
            region -> {
              try {
                return scanner.open(hbase.table(), region);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            }));
  }
}
