package io.saltload.datapath;

import io.saltload.command.Progress;
import io.saltload.compat.SupportedVersions;
import io.saltload.hbase.CellTags;
import io.saltload.hbase.HBaseSettings;
import io.saltload.hbase.Kerberos;
import io.saltload.shuffle.ShuffleSettings;
import io.saltload.source.hive.JobZone;
import io.saltload.source.hive.WarmUp;
import io.saltload.source.hive.ZoneOfTasks;
import java.io.IOException;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.ClusterMetrics.Option;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.io.IOUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** One command's Spark session and HBase connection. Each starts when it is first needed. */
public final class Clusters implements AutoCloseable {
  private final Configuration conf = HBaseSettings.load();
  private final TaskProgress taskProgress;
  private volatile @Nullable Connection connection;
  private @Nullable SparkSession spark;
  private Runnable awaitWarmUp = () -> {};
  private boolean ownsSpark;
  private boolean isSupported;
  private boolean isWarmingUp;
  private @Nullable String commandOfManyJobs;
  private boolean hasManyZones;
  private @Nullable Broadcast<SerializableConfiguration> taskConf;

  public Clusters(Progress progress) {
    taskProgress = new TaskProgress(progress);
  }

  /** Hadoop's and HBase's settings. */
  public Configuration configuration() {
    return conf;
  }

  public Connection hbase() throws IOException {
    if (connection == null) {
      SupportedVersions.requireJavaAndSpark();
      HBaseSettings.requireCluster(conf);
      Kerberos.requireHBaseLogin(conf);
      connection = ConnectionFactory.createConnection(CellTags.showing(conf));
    }
    if (!isSupported) {
      try (Admin admin = connection.getAdmin()) {
        SupportedVersions.requireHBase(
            admin.getClusterMetrics(EnumSet.of(Option.HBASE_VERSION)).getHBaseVersion());
      }
      isSupported = true;
    }
    return connection;
  }

  /** Loads some of Spark's classes in the background. It starts no application. */
  synchronized void warmUpSpark() {
    SupportedVersions.requireJavaAndSpark();
    if (!isWarmingUp && spark == null) {
      isWarmingUp = true;
      awaitWarmUp = WarmUp.startPlanner();
    }
  }

  /** Says, before Spark starts, that it is for more than one job. */
  public synchronized void serveMany(String command, boolean inManyZones) {
    commandOfManyJobs = command;
    hasManyZones = inManyZones;
  }

  /** The settings for tasks, once Spark has started. */
  synchronized Broadcast<SerializableConfiguration> taskConf(JavaSparkContext context) {
    if (taskConf == null) {
      taskConf = context.broadcast(new SerializableConfiguration(conf));
    }
    return taskConf;
  }

  /** A session that the JVM already has is used, and left running. */
  public synchronized SparkSession spark(String name, ZoneId zone) {
    if (spark == null) {
      SupportedVersions.requireJavaAndSpark();
      Kerberos.requireHadoopLogin();
      awaitWarmUp.run();
      ownsSpark = SparkSession.getDefaultSession().isEmpty();
      spark =
          ownsSpark
              ? SparkSession.builder()
                  .config(settings(name, zone))
                  .enableHiveSupport()
                  .getOrCreate()
              : SparkSession.getDefaultSession().get();
      spark.sparkContext().addSparkListener(taskProgress);
    }
    return spark;
  }

  private SparkConf settings(String name, ZoneId zone) {
    SparkConf settings = new SparkConf();
    // Without --name, spark-submit names the application after its main class.
    if (settings.get("spark.app.name", "io.saltload").startsWith("io.saltload")) {
      settings.setAppName("saltload " + Objects.requireNonNullElse(commandOfManyJobs, name));
    }
    ShuffleSettings.configure(settings);
    settings.set("spark.ui.showConsoleProgress", "false");
    JobZone.configure(settings, zone);
    if (hasManyZones) {
      ZoneOfTasks.register(settings);
    }

    return settings;
  }

  /** Has the connection closed in the background, so that {@link #close} does not wait for it. */
  public void abandonHBase() {
    Connection abandoned = connection;
    connection = null;
    Thread closer = new Thread(() -> IOUtils.closeStream(abandoned), "saltload-disconnect");
    closer.setDaemon(true);
    closer.start();
  }

  /** The command's outcome is settled by now, so a failure to disconnect is only logged. */
  @Override
  public void close() {
    IOUtils.closeStream(connection);
    if (spark != null) {
      spark.sparkContext().removeSparkListener(taskProgress);
      if (ownsSpark) {
        spark.stop();
      }
    }
  }
}
