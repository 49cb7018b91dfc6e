package io.saltload.datapath;

import io.saltload.hbase.Regions;
import io.saltload.hbase.TaskConnection;
import io.saltload.shuffle.ShuffleSettings;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.io.IOUtils;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterators;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;

/** What a scan of each region finds, for a later step that should not read the table again. */
final class ScannedKeys {
  /** The scan of one region. */
  interface Scanner<T> extends Serializable {
    Iterator<T> open(Table table, Regions.Region region) throws IOException;
  }

  private ScannedKeys() {}

  static <T> JavaRDD<T> read(SparkAccess spark, HBaseTarget table, Scanner<T> scanner)
      throws IOException {
    List<Regions.Region> regions = table.regions().all();
    Broadcast<SerializableConfiguration> conf = spark.taskConf();
    String name = table.table().name().getNameAsString();
    int tasks = Math.min(regions.size(), ShuffleSettings.expectedCores(spark.context().sc()));
    return spark
        .context()
        .parallelize(regions, tasks)
        .mapPartitions(some -> keysIn(some, forTask(conf.value().value(), name), scanner));
  }

  /** It stays open until the task ends, so it can be read lazily. */
  static Table forTask(Configuration conf, String name) throws IOException {
    TaskConnection hbase = TaskConnection.open(conf, name);
    TaskContext.get()
        .addTaskCompletionListener((TaskCompletionListener) task -> IOUtils.closeStream(hbase));
    return hbase.table();
  }

  private static <T> Iterator<T> keysIn(
      Iterator<Regions.Region> regions, Table table, Scanner<T> scanner) {
    return Iterators.concat(
        Iterators.transform(
            regions,
            region -> {
              try {
                return scanner.open(table, region);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            }));
  }
}
