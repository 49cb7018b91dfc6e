package io.saltload.command;

import io.saltload.model.ClusterStore;
import io.saltload.model.Invocation;
import io.saltload.model.ModelJob;
import io.saltload.model.Store;
import io.saltload.model.World;
import io.saltload.model.World.Outcome;
import io.saltload.model.World.Stored;
import io.saltload.testing.Cli;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;

/** A random history's world on the test cluster. A stock client reads the table. */
final class ClusterWorld implements World {
  private static final List<String> FAULTS =
      List.of("read", "write", "check", "load", "read_back", "regions", "stall");
  private final Shop shop = new Shop();
  private final Duration ttl;
  private final ClusterStore main;
  private final Map<Integer, ClusterStore> indexes = new TreeMap<>();
  private final List<String> splitPoints = new ArrayList<>(List.of("one#b", "one#x"));
  private final Set<String> sources = new HashSet<>();

  ClusterWorld(Duration ttl, int versions) {
    this.ttl = ttl;
    main = create(shop.table, versions);
  }

  private ClusterStore create(TableName name, int versions) {
    return new ClusterStore(shop.cluster.hbase(), name).create(ttl, versions, RegionGate.class);
  }

  @Override
  public Store index(int number) {
    return indexes.computeIfAbsent(
        number, any -> create(TableName.valueOf(shop.name + "_" + number), 1));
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
    return main.table();
  }

  @Override
  public String sourceTable(ModelJob job) {
    String name = shop.name + "_" + job.sourceName();
    if (sources.add(name)) {
      shop.cluster.sql(ModelJob.HIVE_TABLE.formatted(name, shop.folder.resolve(name)));
    }
    return name;
  }

  @Override
  public String workDir() {
    return shop.workDir;
  }

  @Override
  public String tableName() {
    return shop.name;
  }

  /** Writes Hive's text format directly, which is many times quicker than an INSERT. */
  @Override
  public void publish(ModelJob job, int day) {
    String table = sourceTable(job);
    Path folder = shop.folder.resolve(table).resolve("dt=" + Invocation.slice(day));
    ModelJob.Version version = job.sourceOf(day);
    if (Files.exists(folder) == (version == null)) {
      shop.cluster.sql(
          "ALTER TABLE %s %s PARTITION (dt='%s')"
              .formatted(table, version == null ? "DROP" : "ADD", Invocation.slice(day)));
    }
    FileUtil.fullyDelete(folder.toFile());
    if (version != null) {
      List<String> lines = version.rows().stream().map(ModelJob.Row::asHiveText).toList();
      Shop.unchecked(
          () -> Files.write(Files.createDirectories(folder).resolve("v" + version.id()), lines));
    }
  }

  @Override
  public Outcome run(
      ModelJob job, Invocation command, Duration driverSkew, Random fault, Runnable meanwhile) {
    String yaml = job.yaml(this);
    Path file =
        Shop.unchecked(
            () ->
                Files.writeString(Files.createDirectories(shop.folder).resolve("job.yaml"), yaml));
    Cli result =
        Cli.watching(
            fault == null ? line -> {} : trap(job, fault, meanwhile),
            Clock.offset(Clock.systemUTC(), driverSkew),
            Shop.with(command.options().toArray(String[]::new), command.name(), file.toString()));
    RegionGate.open();
    return Outcome.of(result.exit(), result.err());
  }

  private Consumer<String> trap(ModelJob job, Random random, Runnable meanwhile) {
    if (meanwhile != null) {
      boolean stalls = random.nextBoolean();
      boolean[] done = {false};
      return Shop.atPhase(
          FAULTS.get(random.nextInt(5)),
          () -> {
            if (!done[0]) {
              done[0] = true;
              if (stalls) {
                Faults.expireLeases(shop, job.name());
              }
              meanwhile.run();
            }
          });
    }
    String fault = FAULTS.get(random.nextInt(FAULTS.size()));
    if (fault.equals("regions")) {
      int table = job.indexes() == 0 ? 0 : random.nextInt(job.indexes() + 1);
      RegionGate.refuse(table == 0 ? shop.table : indexes.get(table).name(), "one#m");
    }
    int[] batchesToSpare = {random.nextInt(3) / 2};
    return Shop.atPhase(
        fault.equals("stall") ? FAULTS.get(random.nextInt(5)) : fault,
        () -> {
          if (batchesToSpare[0]-- != 0) {
            return;
          }
          if (fault.equals("stall")) {
            Faults.expireLeases(shop, job.name());
          } else {
            Faults.crash();
          }
        });
  }

  @Override
  public void put(String key, String family, String qualifier, String value) {
    main.write(key, family, qualifier, value, HConstants.LATEST_TIMESTAMP);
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
    shop.truncate();
  }

  @Override
  public void takeSnapshot() {
    shop.takeSnapshot();
    splitPoints.clear();
  }

  @Override
  public void restoreSnapshot() {
    shop.restoreSnapshot();
  }

  @Override
  public void compact(Random random) {
    Faults.compact(shop);
    if (!splitPoints.isEmpty() && random.nextBoolean()) {
      Faults.split(shop, splitPoints.remove(0));
    }
  }

  @Override
  public void loseWorkDir() {
    FileUtil.fullyDelete(new File(shop.workDir));
  }

  @Override
  public void damageAFile(Random random) {
    List<String> files = List.copyOf(files());
    if (!files.isEmpty()) {
      Shop.unchecked(() -> Faults.damage(Path.of(files.get(random.nextInt(files.size())))));
    }
  }

  /** The server's clock is the machine's, so the cells are made to look as if it had been fast. */
  @Override
  public void setLedgerClock(Duration ahead) {
    Faults.stampLedger(shop, shop.table + "/", now() + ahead.toMillis());
  }

  @Override
  public Set<String> files() {
    return Shop.unchecked(
        () -> {
          try (Stream<Path> files = Files.walk(shop.folder)) {
            return files
                .map(Path::toString)
                .filter(file -> file.endsWith(".sz"))
                .collect(Collectors.toCollection(TreeSet::new));
          }
        });
  }

  @Override
  public boolean isOwnFile(ModelJob job, String name, String file) {
    return file.startsWith(
        "%s%s/default+%s+%s/".formatted(workDir(), job.workDir, shop.name, name));
  }

  /** Real time passes by itself, and no run here dies with its lease. */
  @Override
  public void pass(Duration time) {}
}
