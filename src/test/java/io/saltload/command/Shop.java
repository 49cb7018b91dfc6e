package io.saltload.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.saltload.model.ClusterStore;
import io.saltload.testing.Cli;
import io.saltload.testing.ShellWords;
import io.saltload.testing.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.catalyst.TableIdentifier;

/** A small hourly job with a Hive table and an HBase table of its own, read with a stock client. */
final class Shop {
  static final String DAY = "2031-03-04";
  private static final AtomicInteger COUNT = new AtomicInteger();

  final TestCluster cluster = TestCluster.get();
  final String name;
  final Path folder;
  TableName table;

  // The parts of the job file. Tests change them between commands.
  String rowkey = "{separator: '#', parts: [{column: k}, {slice: yyyyMMddHH}]}";
  String families = "{d: [colour, qty]}";
  String target = "create: {regions: 1}";
  String source;
  String workDir;
  String extra = "";

  Shop() {
    this("k STRING, colour STRING, qty INT");
  }

  Shop(String columns) {
    this("shop" + COUNT.incrementAndGet(), columns, "STORED AS ORC");
  }

  Shop(String name, String columns, String storage) {
    this.name = name;
    folder = cluster.folder().resolve(name);
    table = TableName.valueOf(name);
    source = "table: " + name + ", slice: {dt: yyyyMMdd, hr: HH}";
    workDir = folder.resolve("work").toString();
    cluster.sql(
        "CREATE TABLE %s (%s) PARTITIONED BY (dt STRING, hr STRING) %s"
            .formatted(name, columns, storage));
  }

  /** Takes the slice out of the key. */
  Shop slicesAre(String kind) {
    rowkey = "{parts: [{column: k}]}";
    target += ", slices_are: " + kind;
    return this;
  }

  static String slice(int hour) {
    return "%sT%02d".formatted(DAY, hour);
  }

  static String key(String k, int hour) {
    return "%s#20310304%02d".formatted(k, hour);
  }

  /** Replaces an hour's rows, given as the text of SQL's VALUES. */
  Shop hive(int hour, String values) {
    return hiveSelect(hour, "SELECT /*+ COALESCE(1) */ * FROM VALUES " + values);
  }

  Shop hiveSelect(int hour, String query) {
    cluster.sql(
        "INSERT OVERWRITE TABLE %s PARTITION (dt='20310304', hr='%02d') %s"
            .formatted(name, hour, query));
    return this;
  }

  /** The keys k0, k1 and so on. */
  Shop hiveRows(int hour, int rows) {
    return hiveSelect(hour, "SELECT concat('k', id), 'red', id FROM range(0, " + rows + ", 1, 1)");
  }

  Path hiveFolder() {
    var table = TableIdentifier.apply(name);
    return unchecked(
        () -> Path.of(cluster.spark().sessionState().catalog().getTableMetadata(table).location()));
  }

  String jobFile() {
    String yaml =
        """
        name: %s
        source: {%s}
        rowkey: %s
        target: {table: '%s', families: %s%s}
        work_dir: %s
        %s
        """
            .formatted(
                name,
                source,
                rowkey,
                table,
                families,
                target.isEmpty() ? "" : ", " + target,
                workDir,
                extra);
    return unchecked(
        () ->
            Files.writeString(Files.createDirectories(folder).resolve("job.yaml"), yaml)
                .toString());
  }

  Cli run(int hour, String... options) {
    return command("run", with(options, "--slice", slice(hour)));
  }

  /** Runs {@code action} when the load is about to enter {@code phase}. */
  Cli runUntil(String phase, Action action, int hour, String... options) {
    return watch(atPhase(phase, action), "run", with(options, "--slice", slice(hour)));
  }

  static Consumer<String> atPhase(String phase, Action action) {
    return atLine(phase + ": ", action);
  }

  static Consumer<String> atLine(String start, Action action) {
    return line -> {
      if (line.startsWith(start)) {
        unchecked(
            () -> {
              action.run();
              return null;
            });
      }
    };
  }

  Cli verify(int hour) {
    return command("verify", "--slice", slice(hour));
  }

  Cli backfill(int from, int to, String... options) {
    return command("backfill", with(options, "--from", slice(from), "--to", slice(to)));
  }

  /** Runs the command that an error message ends by suggesting. */
  Cli followAdvice(Cli refused) {
    List<String> words =
        ShellWords.of(refused.err().replaceAll("(?s).*: saltload (\\w+ [^\n]*).*", "$1"));
    // The second word is the job file, which is written again from the fields as they are now.
    return command(words.get(0), words.subList(2, words.size()).toArray(String[]::new));
  }

  Cli command(String command, String... options) {
    return watch(line -> {}, command, options);
  }

  Cli watch(Consumer<String> watcher, String command, String... options) {
    return Cli.watching(
        watcher, with(options, command, jobFile(), "--report", folder + "/report.json"));
  }

  /** The last command's. */
  JsonNode report() {
    return unchecked(() -> new ObjectMapper().readTree(folder.resolve("report.json").toFile()));
  }

  List<String> states() {
    command("status").exits(0);
    return report().get("slices").findValuesAsText("state");
  }

  /** Every visible cell, by key and then "family:qualifier". */
  Map<String, Map<String, String>> hbase() {
    return hbase(table);
  }

  Map<String, Map<String, String>> hbase(TableName of) {
    return unchecked(
        () -> {
          Map<String, Map<String, String>> rows = new TreeMap<>();
          try (Table client = cluster.hbase().getTable(of);
              ResultScanner scanner = client.getScanner(new Scan())) {
            for (Result row : scanner) {
              Map<String, String> cells = new TreeMap<>();
              for (Cell cell : row.rawCells()) {
                cells.put(
                    Bytes.toString(CellUtil.cloneFamily(cell))
                        + ":"
                        + Bytes.toString(CellUtil.cloneQualifier(cell)),
                    new String(CellUtil.cloneValue(cell), UTF_8));
              }
              rows.put(Bytes.toStringBinary(row.getRow()), cells);
            }
          }
          return rows;
        });
  }

  static Map<String, String> cells(String colour, int qty) {
    return Map.of("d:colour", colour, "d:qty", String.valueOf(qty));
  }

  Shop createTable(UnaryOperator<ColumnFamilyDescriptorBuilder> family, String... splits) {
    var d = family.apply(ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("d"))).build();
    var descriptor = TableDescriptorBuilder.newBuilder(table).setColumnFamily(d).build();
    return admin(
        a -> a.createTable(descriptor, splits.length == 0 ? null : Bytes.toByteArrays(splits)));
  }

  Shop addFamily(String name, UnaryOperator<ColumnFamilyDescriptorBuilder> family) {
    var added = family.apply(ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(name))).build();
    return alter(descriptor -> descriptor.setColumnFamily(added));
  }

  Shop alter(UnaryOperator<TableDescriptorBuilder> change) {
    return admin(
        admin ->
            admin.modifyTable(
                change
                    .apply(TableDescriptorBuilder.newBuilder(admin.getDescriptor(table)))
                    .build()));
  }

  Shop takeSnapshot() {
    new ClusterStore(cluster.hbase(), table).takeSnapshot();
    return this;
  }

  Shop restoreSnapshot() {
    new ClusterStore(cluster.hbase(), table).restoreSnapshot();
    return this;
  }

  Shop dropPartition(int hour) {
    cluster.sql("ALTER TABLE %s DROP PARTITION (dt='20310304', hr='%02d')".formatted(name, hour));
    return this;
  }

  Shop truncate() {
    new ClusterStore(cluster.hbase(), table).truncate();
    return this;
  }

  boolean tableExists() {
    return unchecked(() -> cluster.hbase().getAdmin().tableExists(table));
  }

  Shop admin(AdminAction action) {
    return unchecked(
        () -> {
          try (Admin admin = cluster.hbase().getAdmin()) {
            action.run(admin);
          }
          return this;
        });
  }

  /** Writes a cell as some other application would. */
  void put(String key, String qualifier, String value) {
    put(key, qualifier, value, HConstants.LATEST_TIMESTAMP);
  }

  void put(String key, String qualifier, String value, long timestamp) {
    mutate(
        new Put(Bytes.toBytes(key))
            .addColumn(
                Bytes.toBytes("d"), Bytes.toBytes(qualifier), timestamp, Bytes.toBytes(value)));
  }

  void mutate(Mutation mutation) {
    unchecked(
        () -> {
          try (Table client = cluster.hbase().getTable(table)) {
            client.batch(List.of(mutation), new Object[1]);
          }
          return null;
        });
  }

  void putInLedger(String family, String qualifier, String value) {
    inLedger(
        ledger ->
            ledger.put(
                new Put(ledgerRow())
                    .addColumn(
                        Bytes.toBytes(family), Bytes.toBytes(qualifier), Bytes.toBytes(value))));
  }

  byte[] ledgerRow() {
    return Bytes.toBytes(table + "/" + name);
  }

  void inLedger(TableAction action) {
    unchecked(
        () -> {
          try (Table ledger = cluster.hbase().getTable(TableName.valueOf("saltload_ledger"))) {
            action.run(ledger);
          }
          return null;
        });
  }

  interface TableAction {
    void run(Table table) throws Exception;
  }

  /** The files in the work directory whose path has that folder in it. */
  List<Path> workFiles(String in) {
    return unchecked(
        () -> {
          try (Stream<Path> files = Files.walk(folder.resolve("work"))) {
            return files
                .filter(Files::isRegularFile)
                .filter(file -> ("/" + folder.relativize(file)).contains("/" + in + "/"))
                .filter(file -> !file.toString().endsWith(".crc"))
                .sorted()
                .toList();
          }
        });
  }

  static String[] with(String[] options, String... first) {
    List<String> all = new ArrayList<>(List.of(first));
    all.addAll(List.of(options));
    return all.toArray(String[]::new);
  }

  interface Action {
    void run() throws Exception;
  }

  interface AdminAction {
    void run(Admin admin) throws Exception;
  }

  static <T> T unchecked(Callable<T> work) {
    try {
      return work.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new UncheckedIOException(new IOException(e));
    }
  }
}
