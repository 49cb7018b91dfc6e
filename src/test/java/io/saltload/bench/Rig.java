package io.saltload.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.saltload.job.Slice;
import io.saltload.sandbox.EmbeddedHBase;
import io.saltload.sandbox.EmbeddedHive;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * HBase in this JVM, and each contender timed as a whole process: saltload by its script, and the
 * others under SparkSubmit.
 */
final class Rig implements AutoCloseable {
  private final Path root = Path.of("target", "bench").toAbsolutePath();
  private final Path scratch = root.resolve("scratch");
  private final Connection hbase;
  private int tables;

  /** The heap of each contender. */
  String heap = "4g";

  /** Further settings under {@code target} in saltload's job, each after a comma. */
  String moreTarget = "";

  /** Further lines of saltload's job. */
  String moreJob = "";

  /** Further settings under its {@code source}, each before a comma. */
  String moreSource = "";

  /** Whether saltload may keep its cache of classes. */
  boolean usesCache = true;

  /** Is given each contender's process as it starts. */
  Consumer<Process> meanwhile = process -> {};

  /** Spark's settings for a metastore other than the embedded one. */
  Map<String, String> metastore = Map.of();

  /** A load of a Hive table into an HBase table. */
  record Load(Workload workload, String hive, TableName target) {}

  Rig() throws IOException {
    FileUtil.fullyDelete(scratch.toFile());
    EmbeddedHBase server = EmbeddedHBase.start(scratch.resolve("hbase"));
    server.writeSiteFile(scratch.resolve("conf"));
    hbase = ConnectionFactory.createConnection(server.configuration());
  }

  Load prepare(Workload workload, long rows, int hours, int regions) throws IOException {
    generate(workload, rows, hours);
    return intoNewTable(workload, workload.hiveTable(rows, hours), regions);
  }

  /** Returns the Hive table's folder. It is made once and kept for later benchmarks. */
  Path generate(Workload workload, long rows, int hours) throws IOException {
    String hive = workload.hiveTable(rows, hours);
    Path made = root.resolve("hive").resolve(hive + ".made");
    if (Files.notExists(made)) {
      submitTestClass(Generate.class, workload, rows, hours);
      Files.createFile(made);
    }
    return root.resolve("hive/warehouse")
        .resolve(hive.replace(".", ".db/").toLowerCase(Locale.ROOT));
  }

  Load intoNewTable(Workload workload, String hive, int regions) throws IOException {
    TableName target = TableName.valueOf("t" + ++tables);
    var family =
        ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("d"))
            .setCompressionType(Compression.Algorithm.SNAPPY)
            .setDataBlockEncoding(DataBlockEncoding.FAST_DIFF);
    // Compactions and splits would share the two cores with whichever run came next.
    var table =
        TableDescriptorBuilder.newBuilder(target)
            .setColumnFamily(family.build())
            .setCompactionEnabled(false)
            .setSplitEnabled(false)
            .setValue("hbase.hstore.blockingStoreFiles", "1000");
    if (workload == Workload.PROFILES) {
      table.setCoprocessor(StoreTraffic.class.getName());
    }
    byte[][] splits =
        IntStream.range(1, regions)
            .mapToObj(at -> Bytes.toBytes("%04x".formatted(0x10000 * at / regions)))
            .toArray(byte[][]::new);
    try (Admin admin = hbase.getAdmin()) {
      admin.createTable(table.build(), splits.length == 0 ? null : splits);
    }
    return new Load(workload, hive, target);
  }

  /** Returns the seconds that the whole process took. */
  double time(Contender contender, Load load) throws IOException {
    return contender == Contender.SALTLOAD
        ? saltload(load, "run", "--slice", Workload.SLICE.toString())
        : handWritten(contender, load, Workload.SLICE);
  }

  double handWritten(Contender contender, Load load, Slice slice) throws IOException {
    Path staging = scratch.resolve("staging-" + load.target() + "-" + slice);
    return submitTestClass(
        HandWritten.class,
        contender,
        load.workload(),
        load.hive(),
        load.target(),
        staging,
        slice.format("HH"));
  }

  /**
   * Lets HBase's own policy compact what it would in large regions, and waits for that. By default
   * it rewrites a store of under 128 MB whole. Weekly major compactions are left out.
   */
  void compact(Load load) throws IOException {
    try (Admin admin = hbase.getAdmin()) {
      TableDescriptor table = admin.getDescriptor(load.target());
      if (!table.isCompactionEnabled()) {
        admin.modifyTable(
            TableDescriptorBuilder.newBuilder(table)
                .setCompactionEnabled(true)
                .setValue("hbase.hstore.compaction.min.size", "1")
                .setValue(HConstants.MAJOR_COMPACTION_PERIOD, "0")
                .build());
      }
      admin.compact(load.target());
      do {
        IdleMachine.await();
      } while (admin.getCompactionState(load.target()) != CompactionState.NONE);
    }
  }

  double saltload(Load load, String command, String... options) throws IOException {
    return saltload(load, 1, command, options);
  }

  /** The ledger forgets the slice, so that adopt meets rows that it does not know. */
  double adopt(Load load) throws IOException {
    saltload(load, "forget", "--slice", Workload.SLICE.toString());
    return saltload(load, "adopt");
  }

  double planNewTable(Load load, int regions) throws IOException {
    return saltload(load, regions, "plan", "--slice", Workload.SLICE.toString());
  }

  private double saltload(Load load, int regionsIfNew, String command, String... options)
      throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(command, jobFile(load, regionsIfNew, scratch.resolve("job.yaml")).toString()));
    arguments.addAll(List.of(options));
    return script(arguments);
  }

  /** Runs {@code sync} on a folder with a job for each load. */
  double sync(List<Load> loads) throws IOException {
    Path jobs = scratch.resolve("jobs");
    FileUtil.fullyDelete(jobs.toFile());
    for (Load load : loads) {
      jobFile(load, 1, Files.createDirectories(jobs).resolve(load.target() + ".yaml"));
    }
    return script(List.of("sync", jobs.toString()));
  }

  private Path jobFile(Load load, int regionsIfNew, Path file) throws IOException {
    String yaml =
        load.workload()
            .jobFile(
                load.hive(),
                load.target().toString(),
                regionsIfNew,
                moreTarget,
                scratch.resolve("work").toString());
    return Files.writeString(file, yaml.replace("source: {", "source: {" + moreSource) + moreJob);
  }

  private double script(List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("scripts/saltload"));
    command.addAll(arguments);
    command.addAll(
        List.of("--report", scratch.resolve("report.json").toString(), "--driver-memory", heap));
    command.addAll(
        List.of(
            "--driver-java-options",
            String.join(" ", javaOptions().stream().map(option -> '"' + option + '"').toList())));
    command.addAll(sparkOptions(false));
    ProcessBuilder process = new ProcessBuilder(command);
    process.environment().remove("SPARK_HOME");
    process
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME",
                javaHome(),
                "HBASE_CONF_DIR",
                scratch.resolve("conf").toString(),
                "XDG_CACHE_HOME",
                usesCache ? root.resolve("cache").toString() : "/dev/null"));
    return timed(process);
  }

  /** The first load lists its classes and the second makes the cache, as on a user's machine. */
  void fillCache() throws IOException {
    for (int run = 1; run <= 2; run++) {
      Load load = prepare(Workload.SELLERS, 1000, 1, 16);
      System.err.printf(
          Locale.ROOT, "load %d after the build: %.1f s%n", run, time(Contender.SALTLOAD, load));
      drop(load);
    }
  }

  /** Of saltload's last command. */
  JsonNode report() throws IOException {
    return new ObjectMapper().readTree(scratch.resolve("report.json").toFile());
  }

  private double submitTestClass(Class<?> main, Object... values) throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("--class", main.getName(), "target/saltload-classes.jar"));
    for (Object value : values) {
      arguments.add(value.toString());
    }
    return submit(System.getProperty("bench.classpath"), arguments);
  }

  private double submit(String classpath, List<String> arguments) throws IOException {
    String home = javaHome();
    List<String> command = new ArrayList<>(List.of(home + "/bin/java", "-Xmx" + heap));
    // Java 8 has no modules, so none to open.
    if (Files.exists(Path.of(home, "lib", "modules"))) {
      command.add("@scripts/jvm.options");
    }
    command.addAll(javaOptions());
    command.addAll(List.of("-cp", scratch.resolve("conf") + File.pathSeparator + classpath));
    command.add("org.apache.spark.deploy.SparkSubmit");
    command.addAll(sparkOptions(arguments.contains(Generate.class.getName())));
    command.addAll(arguments);
    return timed(new ProcessBuilder(command));
  }

  private static String javaHome() {
    return System.getenv().getOrDefault("BENCH_JAVA_HOME", System.getProperty("java.home"));
  }

  private List<String> javaOptions() {
    List<String> options =
        new ArrayList<>(
            List.of(StringUtils.split(System.getenv().getOrDefault("BENCH_JAVA_OPTIONS", ""))));
    options.add("-Dderby.stream.error.file=" + root.resolve("derby.log"));
    return options;
  }

  private List<String> sparkOptions(boolean generates) {
    List<String> options =
        new ArrayList<>(List.of("--master", "local[2]", "--conf", "spark.ui.enabled=false"));
    (metastore.isEmpty() || generates
            ? EmbeddedHive.sparkSettings(root.resolve("hive"))
            : metastore)
        .forEach((key, value) -> options.addAll(List.of("--conf", key + "=" + value)));
    return options;
  }

  private double timed(ProcessBuilder program) throws IOException {
    File log = root.resolve("last-run.log").toFile();
    IdleMachine.await();
    long start = System.nanoTime();
    Process process = program.redirectErrorStream(true).redirectOutput(log).start();
    meanwhile.accept(process);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException("This run failed, see " + log + ": " + program.command());
    }
    return (System.nanoTime() - start) / 1e9;
  }

  /** The count and checksum of every key, qualifier and value that a stock client reads. */
  String contents(Load load) {
    byte[] middle = Bytes.toBytes("8");
    return Stream.of(new Scan().withStopRow(middle), new Scan().withStartRow(middle))
        .parallel()
        .map(half -> contents(load, half))
        .collect(Collectors.joining(" and "));
  }

  private String contents(Load load, Scan half) {
    CRC32C checksum = new CRC32C();
    long rows = 0;
    long cells = 0;
    try (Table table = hbase.getTable(load.target());
        ResultScanner scanner = table.getScanner(half.setCacheBlocks(false))) {
      for (Result row : scanner) {
        rows++;
        checksum.update(row.getRow());
        for (Cell cell : row.rawCells()) {
          cells++;
          checksum.update(
              cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength());
          checksum.update(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
          checksum.update(cell.getValueLength());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return String.format(
        Locale.ROOT, "%,d rows, %,d cells, CRC-32C %08x", rows, cells, checksum.getValue());
  }

  /** Returns the seconds that it took to write out what Puts left in memory. */
  double flush(Load load) throws IOException {
    long start = System.nanoTime();
    try (Admin admin = hbase.getAdmin()) {
      admin.flush(load.target());
    }
    return (System.nanoTime() - start) / 1e9;
  }

  Table table(Load load) throws IOException {
    return hbase.getTable(load.target());
  }

  void drop(Load load) throws IOException {
    try (Admin admin = hbase.getAdmin()) {
      admin.disableTable(load.target());
      admin.deleteTable(load.target());
    }
  }

  /** HBase ends with the JVM: its tables are scratch, and its own shutdown prints to stdout. */
  @Override
  public void close() throws IOException {
    hbase.close();
  }
}
