package io.saltload.datapath;

import io.saltload.command.JobServices;
import io.saltload.command.Leases;
import io.saltload.command.RunLog;
import io.saltload.hbase.HBaseClient;
import io.saltload.job.Job;
import io.saltload.ledger.HBaseLedgerStore;
import io.saltload.ledger.Lease;
import io.saltload.ledger.Ledger;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Puts together what a command needs from real Spark, Hive, HBase and Hadoop. It starts nothing.
 */
public final class ClusterServices {
  private ClusterServices() {}

  public static JobServices of(
      Clusters clusters,
      HBaseClient hbase,
      Job job,
      CommandOptions options,
      RunLog log,
      Clock clock)
      throws IOException {
    Configuration conf = clusters.configuration();
    SparkAccess spark = new SparkAccess(clusters, job);
    Ledger ledger = new Ledger(new HBaseLedgerStore(hbase, job.target().table(), job.name()), job);
    WorkDirFolders folders = new WorkDirFolders(conf, job, job.name(), hbase);
    BoundSource source = new BoundSource(spark, hbase, job, log);
    HBaseTarget table = new HBaseTarget(hbase, job.target(), options.use(), ledger);
    Map<String, HBaseTarget> indexes = new TreeMap<>();
    job.indexes()
        .forEach(
            index ->
                indexes.put(
                    index.target().table(),
                    new HBaseTarget(hbase, index.target(), options.use(), ledger)));
    Duration life = Duration.ofSeconds(conf.getInt(Lease.SECONDS, Lease.DEFAULT_SECONDS));
    String who =
        "%s in process %s"
            .formatted(
                UserGroupInformation.getCurrentUser().getShortUserName(),
                ManagementFactory.getRuntimeMXBean().getName());
    // When YARN restarts a driver, the lease of the one that died may still be running.
    Leases.Terms terms =
        new Leases.Terms(
            who, life, () -> options.leaseWait().plus(spark.wasRestarted() ? life : Duration.ZERO));
    return new JobServices(
        job,
        ledger,
        new Leases(ledger, folders, log, clock, terms),
        source,
        table,
        Collections.unmodifiableMap(indexes),
        new SparkDataPath(
            spark, source, table, List.copyOf(indexes.values()), folders, options, log),
        folders,
        log,
        clock);
  }
}
