package io.saltload.cli;

import io.saltload.command.JobServices;
import io.saltload.command.Progress;
import io.saltload.command.RunLog;
import io.saltload.datapath.ClusterServices;
import io.saltload.datapath.Clusters;
import io.saltload.datapath.CommandOptions;
import io.saltload.hbase.HBaseClient;
import io.saltload.job.Job;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** One command's Spark session and its bounded way to HBase. Neither starts before it is used. */
final class Connections implements AutoCloseable {
  private final Clusters clusters;
  private final HBaseClient hbase;

  private final List<HBaseClient> ofJobs = new CopyOnWriteArrayList<>();

  Connections(Progress progress) {
    clusters = new Clusters(progress);
    hbase = new HBaseClient(clusters.configuration(), clusters::hbase, progress::say);
  }

  Clusters clusters() {
    return clusters;
  }

  HBaseClient hbase() {
    return hbase;
  }

  /** Jobs share the connection, but one whose regions do not answer holds up no other. */
  JobServices servicesFor(Job job, CommandOptions options, RunLog log, Clock clock)
      throws IOException {
    HBaseClient own = hbase.withOwnWaits(log::say);
    ofJobs.add(own);
    return ClusterServices.of(clusters, own, job, options, log, clock);
  }

  /** A connection to an HBase that has stopped answering can take minutes to close. */
  @Override
  public void close() {
    hbase.shutDown();
    if (hbase.isUnreachable() || ofJobs.stream().anyMatch(HBaseClient::isUnreachable)) {
      clusters.abandonHBase();
    }
    clusters.close();
  }
}
