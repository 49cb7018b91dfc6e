package io.saltload.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.model.ClusterStore;
import io.saltload.model.Invocation;
import io.saltload.model.ModelJob;
import io.saltload.model.Store;
import io.saltload.model.World;
import io.saltload.model.World.Outcome;
import io.saltload.model.World.Stored;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** A random history's world on a {@link BusyCluster}. */
final class BusyWorld implements World {
  private static final List<String> PHASES = List.of("read", "write", "check", "load", "read_back");
  private static final byte[] LEASES = Bytes.toBytes("lease");

  private final BusyCluster cluster;
  private final String name;
  private final Duration ttl;
  private final Map<String, Integer> counts;
  private final FileSystem hdfs;
  private final Path folder;
  private final ClusterStore main;
  private final BusyClient client;
  private final Map<Integer, ClusterStore> indexes = new TreeMap<>();
  private final Set<String> sources = new HashSet<>();
  private boolean hasSnapshot;
  private boolean isPaused;
  private Random unspentFault;

  /** Whether a fault that its command never came to strikes a later one. */
  boolean carriesFaultsOver;

  /** {@code counts} gets the commands and the faults. */
  BusyWorld(
      BusyCluster cluster, String name, Duration ttl, int versions, Map<String, Integer> counts)
      throws Exception {
    this.cluster = cluster;
    this.name = name;
    this.ttl = ttl;
    this.counts = counts;
    hdfs = cluster.site.hdfsAs("etl");
    folder = new Path("/user/etl", name);
    hdfs.mkdirs(folder);
    main = store(name).create(ttl, versions, LoadTrap.class, BusyClient.FAMILY);
    client = new BusyClient(main);
  }

  private ClusterStore store(String table) {
    return new ClusterStore(cluster.site.hbase(), TableName.valueOf(table));
  }

  /** Fails if the client has lost a cell. */
  void end() throws Exception {
    counts.merge("client's writes", (int) client.stop(), Integer::sum);
    for (ClusterStore store : Stream.concat(Stream.of(main), indexes.values().stream()).toList()) {
      store.admin(admin -> admin.disableTable(store.name()));
    }
  }

  @Override
  public Store index(int number) {
    return indexes.computeIfAbsent(
        number, any -> store(name + "_" + number).create(ttl, 1, LoadTrap.class));
  }

  @Override
  public Duration ttl() {
    return ttl;
  }

  @Override
  public long now() {
    return System.currentTimeMillis();
  }

  @Override
  public SortedMap<String, Stored> table() {
    SortedMap<String, Stored> cells = main.table();
    client.alsoWrite(cells.keySet().stream().map(cell -> cell.substring(0, cell.indexOf(' '))));
    return cells;
  }

  @Override
  public String sourceTable(ModelJob job) {
    String table = name + "_" + job.sourceName();
    if (sources.add(table)) {
      must(
          () -> {
            hdfs.mkdirs(new Path(folder, table));
            cluster.driver.sql(ModelJob.HIVE_TABLE.formatted(table, new Path(folder, table)));
          });
    }
    return table;
  }

  @Override
  public String workDir() {
    return folder + "/work";
  }

  @Override
  public String tableName() {
    return name;
  }

  @Override
  public void publish(ModelJob job, int day) {
    String table = sourceTable(job);
    Path partition = new Path(folder, table + "/dt=" + Invocation.slice(day));
    ModelJob.Version version = job.sourceOf(day);
    must(
        () -> {
          boolean existed = hdfs.delete(partition, true);
          if (version != null) {
            String lines =
                version.rows().stream()
                    .map(row -> row.asHiveText() + "\n")
                    .collect(Collectors.joining());
            write(new Path(partition, "v" + version.id()), lines.getBytes(UTF_8));
          }
          if (existed == (version == null)) {
            cluster.driver.sql(
                "ALTER TABLE %s %s PARTITION (dt='%s')"
                    .formatted(table, existed ? "DROP" : "ADD", Invocation.slice(day)));
          }
        });
  }

  private void write(Path file, byte[] bytes) throws IOException {
    try (OutputStream out = hdfs.create(file)) {
      out.write(bytes);
    }
  }

  @Override
  public Outcome run(
      ModelJob job, Invocation command, Duration driverSkew, Random fault, Runnable meanwhile) {
    counts.merge("commands", 1, Integer::sum);
    return get(
        () -> {
          java.nio.file.Path file =
              Files.writeString(cluster.site.files().root().resolve("job.yaml"), job.yaml(this));
          String[] arguments =
              Stream.concat(Stream.of(command.name(), file.toString()), command.options().stream())
                  .toArray(String[]::new);
          if (meanwhile != null) {
            return cluster.driver.run(arguments, driverSkew, interlude(job, fault, meanwhile));
          }
          Random draw = fault == null && !isPaused ? unspentFault : fault;
          return draw == null
              ? cluster.driver.run(arguments, driverSkew, line -> {})
              : runWithMishap(arguments, driverSkew, draw);
        });
  }

  private Outcome runWithMishap(String[] arguments, Duration driverSkew, Random draw)
      throws Exception {
    Mishap mishap = new Mishap(cluster, main.name(), hasSnapshot, counts, draw);
    Outcome outcome = cluster.driver.run(arguments, driverSkew, mishap::see);
    Optional<String> happened = mishap.end();
    happened.ifPresent(
        what -> {
          System.out.printf("  %s %s: %s -> %d%n", name, arguments[0], what, outcome.exit());
          counts.merge(what, 1, Integer::sum);
        });
    unspentFault = happened.isEmpty() && carriesFaultsOver ? draw : null;
    return outcome;
  }

  private Consumer<String> interlude(ModelJob job, Random random, Runnable meanwhile) {
    String phase = PHASES.get(random.nextInt(PHASES.size())) + ": ";
    boolean stalls = random.nextBoolean();
    AtomicBoolean done = new AtomicBoolean();
    return line -> {
      if (line.startsWith(phase) && !done.getAndSet(true)) {
        if (stalls) {
          must(() -> endLeases(job));
        }
        isPaused = true;
        meanwhile.run();
        isPaused = false;
      }
    };
  }

  private void endLeases(ModelJob job) throws IOException {
    try (Table ledger = cluster.site.hbase().getTable(BusyCluster.LEDGER)) {
      if (cluster.site.hbase().getAdmin().tableExists(BusyCluster.LEDGER)) {
        ledger.delete(new Delete(Bytes.toBytes(name + "/" + job.name())).addFamily(LEASES));
      }
    }
  }

  @Override
  public void put(String key, String family, String qualifier, String value) {
    put(key, family, qualifier, value, HConstants.LATEST_TIMESTAMP);
  }

  @Override
  public void put(String key, String family, String qualifier, String value, long timestamp) {
    main.write(key, family, qualifier, value, timestamp);
  }

  @Override
  public void delete(String key, String family, String qualifier) {
    put(key, family, qualifier, null);
  }

  @Override
  public void truncate() {
    client.forgetDuring(main::truncate);
  }

  @Override
  public void takeSnapshot() {
    main.takeSnapshot();
    hasSnapshot = true;
  }

  @Override
  public void restoreSnapshot() {
    client.forgetDuring(main::restoreSnapshot);
  }

  @Override
  public void compact(Random random) {
    main.admin(
        admin -> {
          admin.flush(main.name());
          admin.majorCompact(main.name());
          BusyCluster.await(() -> admin.getCompactionState(main.name()) == CompactionState.NONE);
        });
  }

  @Override
  public void loseWorkDir() {
    must(() -> hdfs.delete(new Path(workDir()), true));
  }

  @Override
  public void damageAFile(Random random) {
    List<String> files = List.copyOf(files());
    if (!files.isEmpty()) {
      Path file = new Path(files.get(random.nextInt(files.size())));
      must(
          () -> {
            byte[] bytes;
            try (InputStream in = hdfs.open(file)) {
              bytes = in.readAllBytes();
            }
            bytes[bytes.length - 2]++;
            write(file, bytes);
          });
    }
  }

  /** The ledger's clock changes when a {@link Mishap} moves its region. */
  @Override
  public void setLedgerClock(Duration ahead) {}

  @Override
  public Set<String> files() {
    Set<String> files = new TreeSet<>();
    must(
        () -> {
          for (RemoteIterator<LocatedFileStatus> all = hdfs.listFiles(folder, true);
              all.hasNext(); ) {
            files.add(all.next().getPath().toUri().getPath());
          }
        });
    files.removeIf(file -> !file.endsWith(".sz"));
    return files;
  }

  @Override
  public boolean isOwnFile(ModelJob job, String jobName, String file) {
    return file.startsWith("%s%s/default+%s+%s/".formatted(workDir(), job.workDir, name, jobName));
  }

  /** Waits until the leases of dead runs have run out. */
  @Override
  public void pass(Duration time) {
    Scan leases =
        new Scan().setStartStopRowForPrefixScan(Bytes.toBytes(name + "/")).addFamily(LEASES);
    main.admin(
        admin -> {
          if (admin.tableExists(BusyCluster.LEDGER)) {
            BusyCluster.await(
                () -> {
                  try (Table ledger = main.hbase().getTable(BusyCluster.LEDGER);
                      ResultScanner rows = ledger.getScanner(new Scan(leases))) {
                    return rows.next() == null;
                  }
                });
          }
        });
  }

  private interface Action {
    void run() throws Exception;
  }

  private static void must(Action action) {
    get(
        () -> {
          action.run();
          return null;
        });
  }

  private static <T> T get(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
