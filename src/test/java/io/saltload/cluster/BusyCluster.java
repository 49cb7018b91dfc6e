package io.saltload.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.hbase.Tables;
import io.saltload.testing.Classpaths;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.zookeeper.ZooKeeper;

/** A site with three region servers whose clocks differ, and a driver with three executors. */
final class BusyCluster {
  static final TableName LEDGER = TableName.valueOf("saltload_ledger");
  private static final String HBASE = "2.6.1-hadoop3";
  static final List<Long> SKEW_MILLIS = List.of(0L, 2500L, -2500L);
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  final Site site;
  final Driver driver;
  private final List<Server> regionServers = new ArrayList<>();

  BusyCluster(String name) throws Exception {
    site = new Site(name, false);
    site.useHBase(
        HBASE,
        Map.of(
            "hbase.lease.recovery.first.pause", "300",
            "hbase.lease.recovery.pause", "200",
            "hbase.client.pause", "50",
            "hbase.client.retries.number", "30",
            "hbase.regionserver.msginterval", "1000",
            "hbase.procedure.remote.dispatcher.delay.msec", "20",
            "hbase.snapshot.region.pool.threads", "2"));
    regionServers.add(site.regionServer());
    for (int at = 1; at < SKEW_MILLIS.size(); at++) {
      regionServers.add(startRegionServer(at));
    }
    driver = new Driver(site.files());
    Files.createDirectory(site.files().root().resolve(LoadTrap.SPRUNG));
    awaitHealth();
  }

  private Server startRegionServer(int at) throws IOException {
    String classpath = Classpaths.hbase(HBASE) + ":" + Server.testClasses();
    return Server.start(
        site.files(),
        "hbase",
        17,
        classpath,
        SkewedServer.class.getName(),
        SKEW_MILLIS.get(at) + "");
  }

  List<ProcessHandle> regionServers() {
    return regionServers.stream().map(Server::jvm).toList();
  }

  ServerName nameOf(int at) throws IOException {
    Matcher name =
        Pattern.compile("Serving as (localhost,\\d+,\\d+)")
            .matcher(Files.readString(regionServers.get(at).log()));
    assertThat(name.find()).isTrue();
    return ServerName.valueOf(name.group(1));
  }

  /** The master takes it for alive until it is replaced. */
  void kill(int at) {
    ProcessHandle jvm = regionServers.get(at).jvm();
    jvm.destroyForcibly();
    jvm.onExit().join();
  }

  /** Its node in ZooKeeper goes at once, as under HBase's start script. A new server takes over. */
  void replace(int at) throws Exception {
    ZooKeeper zooKeeper =
        new ZooKeeper("localhost:" + site.files().port("zookeeper"), 30_000, event -> {});
    try {
      zooKeeper.delete("/hbase-" + HBASE + "/rs/" + nameOf(at), -1);
    } finally {
      zooKeeper.close();
    }
    regionServers.set(at, startRegionServer(at));
    regionServers.get(at).awaitLogLine("Serving as");
  }

  void awaitHealth() throws IOException {
    try (Admin admin = site.hbase().getAdmin()) {
      await(
          () -> {
            ClusterMetrics now = admin.getClusterMetrics();
            return now.getLiveServerMetrics().size() == SKEW_MILLIS.size()
                && now.getRegionStatesInTransition().isEmpty();
          });
    }
  }

  static void await(Tables.Condition condition) throws IOException {
    assertThat(Tables.await(PATIENCE, condition)).as("waited for " + PATIENCE).isTrue();
  }
}
