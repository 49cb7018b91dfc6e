package io.saltload.cluster;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * One seeded fault of a {@link BusyCluster}. It starts at a phase of a command, or in a bulk load.
 */
final class Mishap {
  private static final List<String> MOMENTS =
      List.of(
          "read",
          "write",
          "check",
          "load",
          "read_back",
          LoadTrap.BEFORE,
          LoadTrap.AFTER,
          LoadTrap.BEFORE,
          LoadTrap.AFTER);

  private enum Kind {
    KILL_SERVER,
    PAUSE_SERVER,
    KILL_EXECUTOR,
    PAUSE_EXECUTOR,
    KILL_DRIVER,
    PAUSE_DRIVER,
    SPLIT,
    MERGE,
    MOVE,
    MOVE_LEDGER,
    COMPACT
  }

  private final BusyCluster cluster;
  private final TableName table;
  private final Random random;
  private final Kind kind;
  private final String moment;
  private final Path trap;
  private final CompletableFuture<Optional<ProcessHandle>> start = new CompletableFuture<>();
  private final CompletableFuture<Void> begun = new CompletableFuture<>();
  private final FutureTask<Boolean> work = new FutureTask<>(this::happen);

  /** HBase cannot always restore a snapshot over other regions, so they may have to stay. */
  Mishap(
      BusyCluster cluster,
      TableName table,
      boolean keepsRegions,
      Map<String, Integer> counts,
      Random random)
      throws IOException {
    this.cluster = cluster;
    this.table = table;
    this.random = random;
    moment = pick(MOMENTS);
    List<Kind> kinds =
        Stream.of(Kind.values())
            .filter(one -> !keepsRegions || (one != Kind.SPLIT && one != Kind.MERGE))
            .toList();
    // The rarest of three, so that a run sees every kind both inside a bulk load and outside.
    kind =
        Collections.min(
            List.of(pick(kinds), pick(kinds), pick(kinds)),
            Comparator.comparing(one -> counts.getOrDefault(nameOf(one), 0)));
    trap = cluster.site.files().root().resolve(moment);
    if (isInBulkLoad()) {
      Files.createFile(trap);
    }
    new Thread(work, "mishap").start();
  }

  private String nameOf(Kind one) {
    return one + (isInBulkLoad() ? " in a bulk load" : "");
  }

  private boolean isInBulkLoad() {
    return moment.startsWith("trap");
  }

  /** Takes each line of the command's progress. */
  void see(String line) {
    if (line.startsWith(moment + ": ") && start.complete(Optional.empty())) {
      begun.join();
    }
  }

  /** Waits until the cluster has recovered. Empty if the command never came to the moment. */
  Optional<String> end() throws Exception {
    boolean wasSprung = isInBulkLoad() && !Files.deleteIfExists(trap);
    if (!wasSprung) {
      start.cancel(false);
    }
    boolean happened = work.get();
    if (happened) {
      cluster.awaitHealth();
    }
    return Optional.of(nameOf(kind)).filter(any -> happened);
  }

  private boolean happen() throws Exception {
    File sprung = trap.resolveSibling(LoadTrap.SPRUNG).toFile();
    while (!start.isDone() && sprung.list().length == 0) {
      Thread.sleep(10);
    }
    if (start.isCancelled()) {
      return false;
    }
    ProcessHandle server =
        isInBulkLoad()
            ? ProcessHandle.of(Long.parseLong(sprung.list()[0])).orElseThrow()
            : pick(cluster.regionServers());
    // The command goes on once the fault is under way.
    CompletableFuture<Void> released =
        begun
            .completeOnTimeout(null, 20 + random.nextInt(400), TimeUnit.MILLISECONDS)
            .thenRun(() -> Stream.of(sprung.listFiles()).forEach(File::delete));
    try (Admin admin = cluster.site.hbase().getAdmin()) {
      strike(server, admin);
    } catch (DoNotRetryIOException refusedByHBase) {
      // A region with references cannot be split or merged yet.
      return false;
    } finally {
      released.join();
    }
    return true;
  }

  private void strike(ProcessHandle server, Admin admin) throws Exception {
    switch (kind) {
      case KILL_SERVER -> {
        int at = cluster.regionServers().indexOf(server);
        cluster.kill(at);
        cluster.replace(at);
      }
      case PAUSE_SERVER -> pause(server, Duration.ofSeconds(1 + random.nextInt(8)));
      case KILL_EXECUTOR -> pick(cluster.driver.executors()).destroyForcibly();
      case PAUSE_EXECUTOR -> pause(pick(cluster.driver.executors()), Duration.ofSeconds(3));
      case KILL_DRIVER -> cluster.driver.kill();
      case PAUSE_DRIVER -> pause(cluster.driver.jvm(), Driver.LEASE.plusSeconds(1));
      case SPLIT -> admin.split(table, Bytes.toBytes("one#" + (char) ('b' + random.nextInt(24))));
      case MERGE -> merge(admin);
      case MOVE -> move(admin, table);
      case MOVE_LEDGER ->
          move(admin, admin.tableExists(BusyCluster.LEDGER) ? BusyCluster.LEDGER : table);
      case COMPACT -> admin.majorCompact(table);
    }
  }

  private void merge(Admin admin) throws IOException, InterruptedException {
    List<RegionInfo> regions =
        admin.getRegions(table).stream().sorted(RegionInfo.COMPARATOR).toList();
    int first = random.nextInt(Math.max(1, regions.size() - 1));
    try {
      admin
          .mergeRegionsAsync(
              regions.stream()
                  .skip(first)
                  .limit(2)
                  .map(RegionInfo::getRegionName)
                  .toArray(byte[][]::new),
              false)
          .get();
    } catch (ExecutionException | IllegalArgumentException e) {
      throw new DoNotRetryIOException(e);
    }
  }

  private void move(Admin admin, TableName of) throws IOException {
    admin.move(pick(admin.getRegions(of)).getEncodedNameAsBytes());
  }

  private static void pause(ProcessHandle jvm, Duration time) throws Exception {
    signal("-STOP", jvm);
    Thread.sleep(time.toMillis());
    signal("-CONT", jvm);
  }

  private static void signal(String name, ProcessHandle jvm) throws Exception {
    new ProcessBuilder("bash", "-c", "kill " + name + " " + jvm.pid()).start().waitFor();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
