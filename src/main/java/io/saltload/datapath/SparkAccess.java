package io.saltload.datapath;

import io.saltload.hbase.HBaseClient;
import io.saltload.job.Job;
import java.io.IOException;
import java.util.Properties;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** A job's use of Spark, which starts when it is first needed. */
final class SparkAccess {
  private final Clusters clusters;
  private final Job job;
  private @Nullable JavaSparkContext context;

  SparkAccess(Clusters clusters, Job job) {
    this.clusters = clusters;
    this.job = job;
  }

  void warmUp() {
    clusters.warmUpSpark();
  }

  SparkSession session() {
    return clusters.spark(job.name(), job.zone());
  }

  JavaSparkContext context() {
    if (context == null) {
      context = JavaSparkContext.fromSparkContext(session().sparkContext());
    }
    return context;
  }

  Configuration conf() {
    return clusters.configuration();
  }

  Broadcast<SerializableConfiguration> taskConf() {
    return clusters.taskConf(context());
  }

  boolean wasRestarted() {
    return context != null
        && context.sc().applicationAttemptId().exists(attempt -> !attempt.equals("1"));
  }

  /** Starts Spark jobs and waits for them. */
  interface Jobs<T> {
    T run() throws IOException;
  }

  /** Runs a job whose tasks talk to HBase, and ends it if HBase stops answering. */
  <T> T whileHBaseAnswers(HBaseClient hbase, String what, Jobs<T> work) throws IOException {
    JavaSparkContext spark = context();
    String group = "saltload-" + UUID.randomUUID();
    // The source leaves its settings there, and a task that reads it again needs them.
    Properties settings = new Properties();
    settings.putAll(spark.sc().getLocalProperties());
    try {
      return hbase.call(
          what,
          connection -> {
            spark.sc().setLocalProperties(settings);
            spark.setJobGroup(group, what, true);
            return work.run();
          });
    } finally {
      if (hbase.isUnreachable()) {
        spark.cancelJobGroup(group);
      }
    }
  }
}
