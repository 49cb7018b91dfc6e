package io.saltload.source.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.saltload.testing.Classpaths;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPInputStream;
import javax.tools.ToolProvider;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.hadoop.fs.FileUtil;

/** Hive's own driver and metastore in another process, on a machine in Shanghai. */
public final class RealHive implements AutoCloseable {
  static final String ZONE = "Asia/Shanghai";
  static final String FAILS = "FAILS ";

  private static final int OPENING_MILLIS = 2000;

  private final Path folder;
  private final Process process;
  private final BufferedReader answers;
  private final PrintStream questions;

  /** {@code name} is one of {@link HiveCase#HIVES}. The settings are Hive's, or Java's options. */
  RealHive(String name, String... settings) throws IOException {
    folder = Path.of("target", "real-" + name).toAbsolutePath();
    FileUtil.fullyDelete(folder.toFile());
    Files.createDirectories(warehouse());
    String jars = Classpaths.of(name);
    String[] compile = {
      "--release",
      "8",
      "-nowarn",
      "-Xlint:none",
      "-proc:none",
      "-cp",
      jars,
      "-d",
      folder.toString(),
      HiveCase.FOLDER.resolve("HiveShell.java").toString()
    };
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, compile)).isZero();
    ProcessBuilder builder =
        new ProcessBuilder(
            Classpaths.javaHome(8) + "/bin/java",
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Duser.timezone=" + ZONE,
            "-Dfile.encoding=UTF-8",
            "-Djava.io.tmpdir=" + folder,
            "-cp",
            folder + File.pathSeparator + jars,
            "HiveShell",
            "javax.jdo.option.ConnectionURL=jdbc:derby:memory:metastore;create=true",
            "datanucleus.schema.autoCreateAll=true",
            "hive.metastore.schema.verification=false",
            "hive.metastore.warehouse.dir=file:" + warehouse(),
            "hive.metastore.disallow.incompatible.col.type.changes=false",
            "hive.exec.scratchdir=" + folder.resolve("scratch"),
            "hadoop.tmp.dir=" + folder.resolve("hadoop"),
            "mapreduce.jobtracker.staging.root.dir=" + folder.resolve("staging"),
            // Every Hive on the machine would share that folder, with permissions that differ.
            "hive.query.results.cache.enabled=false",
            "hive.cbo.enable=false",
            "hive.stats.autogather=false",
            "hive.stats.column.autogather=false",
            "hive.exec.dynamic.partition.mode=nonstrict",
            "hive.exec.counters.pull.interval=20",
            "hive.merge.mapfiles=false",
            "hive.auto.convert.join=false",
            // Tez, the usual engine, turns this on by itself.
            "mapreduce.input.fileinputformat.input.dir.recursive=true");
    List<String> command = builder.command();
    for (String setting : settings) {
      command.add(setting.startsWith("-") ? command.indexOf("-cp") : command.size(), setting);
    }
    process =
        builder
            .directory(folder.toFile())
            .redirectError(folder.resolve("hive.log").toFile())
            .start();
    answers = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
    questions = new PrintStream(process.getOutputStream(), true, UTF_8);
  }

  /** With transactions, and a compactor that runs only when it is asked to. */
  public static RealHive transactional(String name, String... more) throws IOException {
    List<String> settings =
        new ArrayList<>(
            List.of(
                "hive.support.concurrency=true",
                "hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
                "hive.txn.timeout=36000s",
                "hive.lock.numretries=1",
                "hive.merge.cardinality.check=false",
                "hive.exec.max.dynamic.partitions.pernode=1000",
                "hive.compactor.cleaner.retention.time.seconds=0s",
                "hive.compactor.gather.stats=false",
                "metastore.txn.opentxn.timeout=" + OPENING_MILLIS + "ms",
                "mapreduce.client.completion.pollinterval=20",
                "mapreduce.task.io.sort.mb=10",
                "orc.compress.size=16384"));
    if (name.equals("hive-4")) {
      settings.add(
          "hive.metastore.client.capabilities=CONNECTORREAD,CONNECTORWRITE,EXTREAD,EXTWRITE,HIVEBUCKET2,HIVEFULLACIDREAD,HIVEFULLACIDWRITE,HIVEMANAGEDINSERTREAD,HIVEMANAGEDINSERTWRITE,HIVEMANAGESTATS,HIVESQL");
      // Without it, Hive 4 cannot plan a MERGE.
      settings.add("hive.cbo.enable=true");
      settings.add("schema.script=" + schemaOfHive4());
    }
    settings.addAll(List.of(more));
    return new RealHive(name, settings.toArray(String[]::new));
  }

  private static Path schemaOfHive4() throws IOException {
    Path script = Path.of("target", "hive-4-schema.sql").toAbsolutePath();
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(
            new GZIPInputStream(Files.newInputStream(Path.of(Classpaths.of("hive-4-schema")))))) {
      ArchiveEntry entry;
      do {
        entry = tar.getNextEntry();
      } while (!entry.getName().endsWith("/hive-schema-4.0.0.derby.sql"));
      return Files.write(script, tar.readAllBytes());
    }
  }

  /** Has Hive compact a partition, given as in SQL. */
  void compact(String table, String partition, String kind) throws IOException {
    run("ALTER TABLE %s PARTITION (%s) COMPACT '%s'".formatted(table, partition, kind));
    run("Worker");
  }

  /** Hive 4's cleaner keeps what a transaction may need that is still being opened. */
  void clean() throws IOException {
    if (folder.endsWith("real-hive-4")) {
      Uninterruptibles.sleepUninterruptibly(OPENING_MILLIS + 100, TimeUnit.MILLISECONDS);
    }
    run("Cleaner");
  }

  public Path warehouse() {
    return folder.resolve("warehouse");
  }

  /** Hive's rows, or one line that starts with {@link #FAILS}. */
  List<String> ask(String statement) throws IOException {
    questions.println(statement.replace('\n', ' '));
    List<String> lines = new ArrayList<>();
    for (String line = answers.readLine(); !".".equals(line); line = answers.readLine()) {
      assertThat(line).as("Hive ended; see %s", folder.resolve("hive.log")).isNotNull();
      lines.add(line);
    }
    return lines;
  }

  public List<String> run(String statement) throws IOException {
    List<String> lines = ask(statement);
    assertThat(lines).as(statement).noneMatch(line -> line.startsWith(FAILS));
    return lines;
  }

  /** Starts the metastore's Thrift server, and returns its address. */
  public String serve() throws IOException {
    return "thrift://127.0.0.1:" + run("SERVE").get(0);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
