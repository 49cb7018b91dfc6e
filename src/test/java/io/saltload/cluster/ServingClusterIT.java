package io.saltload.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.model.ClusterStore;
import io.saltload.model.World;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What only shows with several region servers. */
@Tag("clusters")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ServingClusterIT {
  private static final int ROWS = 1000;
  private static final int FAST = 1;
  private static final int SLOW = 2;
  private static final String JOB =
      """
      name: %1$s
      source: {table: stock, slice: {dt: yyyyMMdd}}
      rowkey: {parts: [id]}
      target: {table: %1$s, slices_are: %2$s, families: {d: [%3$s]}}
      """;

  private static BusyCluster cluster;

  @BeforeAll
  static void start() throws Exception {
    cluster = new BusyCluster("serving");
    cluster.site.hdfsAs("etl").mkdirs(new org.apache.hadoop.fs.Path("/user/etl/stock"));
    cluster.driver.sql(
        "CREATE TABLE stock (id STRING, a STRING, b STRING) PARTITIONED BY (dt STRING) STORED AS ORC LOCATION '/user/etl/stock'");
    for (int day = 1; day <= 3; day++) {
      cluster.driver.sql(
          "INSERT INTO stock PARTITION (dt='2026010%1$d') SELECT lpad(id, 3, '0'), 'a%1$d', 'b%1$d' FROM range(0, %2$d, 1, 1)"
              .formatted(day, ROWS));
    }
  }

  @Test
  @Order(1)
  void aBackfillGoesOnWhileAServerWithoutItsRegionsIsDown() throws Exception {
    ClusterStore table = create("elsewhere", 2);
    AtomicBoolean killed = new AtomicBoolean();

    load(
        JOB.formatted("elsewhere", "changes", "a"),
        line -> {
          if (line.startsWith("load: ") && !killed.getAndSet(true)) {
            table.admin(admin -> moveAll(admin, admin.getRegions(cluster.nameOf(SLOW)), 0));
            cluster.kill(SLOW);
          }
        },
        "backfill --from 2026-01-01 --to 2026-01-03 --batch 1");

    table.admin(admin -> assertThat(admin.getRegionServers()).contains(cluster.nameOf(SLOW)));
    cluster.replace(SLOW);
    cluster.awaitHealth();
    assertThat(table.table().values()).hasSize(ROWS).allMatch(cell -> cell.value().equals("a3"));
  }

  @Test
  @Order(2)
  void aWriteThroughASlowServerJustAfterALoadDoesNotOutlastTheNext() throws Exception {
    ClusterStore table = create("slow", 2);
    String job = JOB.formatted("slow", "snapshots, write: changed, rewrite_after: never", "a");
    String run = "run --slice 2026-01-01";
    load(job, line -> {}, run);
    table.admin(admin -> moveAll(admin, admin.getRegions(table.name()), SLOW));
    table.admin(admin -> moveAll(admin, admin.getRegions(BusyCluster.LEDGER), FAST));
    // Until then, the first load's cells would hide the write.
    long first = table.table().get("007 d:a").timestamp();
    BusyCluster.await(() -> System.currentTimeMillis() + BusyCluster.SKEW_MILLIS.get(SLOW) > first);

    load(job, line -> {}, run);
    table.write("007", "d", "a", "theirs", HConstants.LATEST_TIMESTAMP);
    assertThat(table.table().get("007 d:a").value()).isEqualTo("theirs");
    load(job, line -> {}, run);

    assertThat(table.table().get("007 d:a").value()).isEqualTo("a1");
    table.admin(admin -> moveAll(admin, admin.getRegions(BusyCluster.LEDGER), SLOW));
  }

  @Test
  @Order(3)
  void aColumnIsAddedInAThousandRegionsWhileAStreamWritesThroughAFastServer() throws Exception {
    ClusterStore table = create("wide", ROWS);
    load(JOB.formatted("wide", "snapshots", "a"), line -> {}, "run --slice 2026-01-01");
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> stream =
        CompletableFuture.runAsync(
            () -> {
              for (int at = 0; !done.get(); at++) {
                table.write(key(at % 50), "d", "a", "theirs", HConstants.LATEST_TIMESTAMP);
              }
            });

    try {
      load(JOB.formatted("wide", "snapshots", "a, b"), line -> {}, "run --slice 2026-01-02");
    } finally {
      done.set(true);
    }

    stream.join();
    List<String> values = table.table().values().stream().map(World.Stored::value).toList();
    assertThat(values).hasSize(2 * ROWS).containsOnly("a2", "b2", "theirs");
    assertThat(values).filteredOn("b2"::equals).hasSize(ROWS);
  }

  private static String key(int row) {
    return "%03d".formatted(row);
  }

  private static ClusterStore create(String name, int regions) {
    ClusterStore table = new ClusterStore(cluster.site.hbase(), TableName.valueOf(name));
    table.admin(
        admin ->
            admin
                .createTableAsync(
                    TableDescriptorBuilder.newBuilder(table.name())
                        .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
                        // Its 2 MiB for each region would not fit the servers' heaps.
                        .setValue("hbase.hregion.memstore.mslab.enabled", "false")
                        .build(),
                    IntStream.range(1, regions)
                        .mapToObj(row -> Bytes.toBytes(key(row)))
                        .toArray(byte[][]::new))
                .get());
    return table;
  }

  private static void moveAll(Admin admin, List<RegionInfo> regions, int server) throws Exception {
    admin.balancerSwitch(false, true);
    for (RegionInfo region : regions) {
      admin.move(region.getEncodedNameAsBytes(), cluster.nameOf(server));
    }
  }

  private static void load(String job, Consumer<String> watcher, String command) throws Exception {
    Path file = Files.writeString(cluster.site.files().root().resolve("job.yaml"), job);
    World.Outcome outcome =
        cluster.driver.run(
            Stream.concat(Stream.of(command.split(" ")), Stream.of(file.toString()))
                .toArray(String[]::new),
            Duration.ZERO,
            watcher);
    assertThat(outcome.exit()).as(outcome.advice()).isZero();
  }
}
