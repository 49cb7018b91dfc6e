package io.saltload.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged jar against a sandbox, which is a Hive and an HBase in another process. */
class SandboxIT {
  private static Path home;
  private static Shell shell;

  @BeforeAll
  static void start(@TempDir Path temporary) throws IOException {
    home = Files.createDirectory(temporary.resolve("my home"));
    shell = new Shell(home, Map.of());
    shell.saltload("sandbox").exits(0);
    Files.writeString(
        home.resolve("my orders.csv"),
        """
        order_id,shop,paid,day
        007,青禾旗舰店,2026-12-30 07:30:00,20261230
        008,云杉专营店,2026-12-30 08:00:00,20261230
        """);
    shell
        .saltload(
            "sandbox",
            "import",
            "my orders.csv",
            "shop.orders",
            "--partition-by",
            "day",
            "--types",
            "paid TIMESTAMP")
        .exits(0);
  }

  @AfterAll
  static void stop() throws IOException {
    shell.saltload("sandbox", "stop").exits(0);
  }

  @Test
  void aUsersFileIsLoadedAndIsStillThereAfterARestart() throws IOException {
    Files.writeString(
        home.resolve("orders.yaml"),
        shell.saltload("init", "shop.orders", "--sandbox").exits(0).out());
    shell.saltload("--sandbox", "run", "orders.yaml", "--slice", "2026-12-30").exits(0);

    long server = Long.parseLong(Files.readString(home.resolve(".saltload-sandbox/pid")).strip());
    stop();
    ProcessHandle.of(server).ifPresent(ending -> ending.onExit().join());
    shell.saltload("sandbox").exits(0);

    assertThat(shell.saltload("scan", "orders.yaml", "order_id=007", "--sandbox").exits(0).out())
        .contains("青禾旗舰店")
        .doesNotContain("云杉");
    assertThat(shell.saltload("sandbox", "sql", "USE shop; SELECT shop FROM orders").exits(0).out())
        .contains("青禾旗舰店", "云杉专营店");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"in_one_jvm|local[2]", "on_executors|local-cluster[2,1,1024]"})
  void theJarNeedsOnlySparksJarsAndHBasesSiteFile(String table, String master) throws IOException {
    Path site = Files.createDirectory(home.resolve(table));
    Files.copy(siteFile("hbase"), site.resolve("hbase-site.xml"));
    Files.writeString(
        site.resolve("job.yaml"),
        """
        name: plain_submit
        zone: Asia/Shanghai
        work_dir: %s
        source: {table: shop.orders, slice: {day: yyyyMMdd}}
        rowkey: {parts: [{salt: md5, of: [{column: order_id}], length: 4}, {slice: yyyyMMdd}, {column: order_id}]}
        target: {table: %s, families: {d: [paid]}, create: {regions: 2}}
        """
            .formatted(site.resolve("work"), table));
    Path spark = installSparksJars(site.resolve("spark"));
    // The machines' zone is not the job's, and must not show in the timestamps.
    Map<String, String> machine =
        Map.of(
            "SPARK_HOME", spark.toString(),
            "SPARK_SCALA_VERSION", "any",
            "SPARK_LOCAL_IP", "127.0.0.1",
            "TZ", "America/Los_Angeles");

    new Shell(site, machine)
        .run(
            List.of(
                Shell.JAVA,
                "@" + Shell.SCRIPT.resolveSibling("jvm.options"),
                "-cp",
                site + File.pathSeparator + spark.resolve("jars/*"),
                "org.apache.spark.deploy.SparkSubmit",
                "--master=" + master,
                "--conf=spark.ui.enabled=false",
                "--conf=spark.hadoop.hive.metastore.uris="
                    + settings("hive").get("hive.metastore.uris"),
                Path.of("target/saltload.jar").toAbsolutePath().toString(),
                "run",
                "job.yaml",
                "--slice=2026-12-30"))
        .exits(0);

    assertThat(cells(table))
        .containsExactlyInAnyOrder("2026-12-30 07:30:00", "2026-12-30 08:00:00");
  }

  private static Path installSparksJars(Path spark) throws IOException {
    Path jars = Files.createDirectories(spark.resolve("jars"));
    for (String jar :
        Files.readString(Path.of("target/spark.classpath")).split(File.pathSeparator)) {
      Files.createSymbolicLink(jars.resolve(Path.of(jar).getFileName()), Path.of(jar));
    }
    return spark;
  }

  private static Path siteFile(String service) {
    return home.resolve(".saltload-sandbox/conf/" + service + "-site.xml");
  }

  private static Configuration settings(String service) throws IOException {
    Configuration conf = HBaseConfiguration.create();
    conf.addResource(siteFile(service).toUri().toURL());
    return conf;
  }

  private static List<String> cells(String name) throws IOException {
    List<String> values = new ArrayList<>();
    try (Connection hbase = ConnectionFactory.createConnection(settings("hbase"));
        Table table = hbase.getTable(TableName.valueOf(name));
        ResultScanner rows = table.getScanner(new Scan())) {
      for (Result row : rows) {
        values.add(Bytes.toString(row.value()));
      }
    }
    return values;
  }
}
