package io.saltload.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.cell.ByteSink;
import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.cell.Encoding;
import io.saltload.cell.JavaValues;
import io.saltload.cell.Literals;
import io.saltload.testing.Classpaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.client.Admin;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The release archives on the table of docs/clusters.md. The order saves restarts of HBase. */
@Tag("versions")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(value = 1200, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class VersionsIT {
  private static final String HOUR = "2031030400";
  private static final String OLDEST_SPARK = "3.3.4";
  private static final String OLDEST_HBASE = "2.1.10";
  private static final AtomicInteger TABLES = new AtomicInteger();

  private static Site site;
  private static Path spark4Archive;
  @TempDir private Path folder;

  @BeforeAll
  static void startSite() throws Exception {
    site = new Site("versions", false);
  }

  @Test
  @Order(1)
  void oldestOfEachLoadsCorrectsVerifiesAndScans() throws Exception {
    loadsCorrectsVerifiesAndScans(8, OLDEST_SPARK, OLDEST_HBASE);
  }

  @Test
  @Order(2)
  void oldestHBaseGivesALeaseToOneOfTheRunsThatRaceForIt() throws Exception {
    site.useHBase(OLDEST_HBASE);
    LeaseRace.assertOneWinnerEachRound(site.hbase());
  }

  @Test
  @Order(3)
  void oldestOfEachUndoesALoadOfChanges() throws Exception {
    site.useHBase(OLDEST_HBASE);
    Account etl = Account.of("etl", site, release(8, OLDEST_SPARK), folder);
    SalesTable sales = sales();
    sales.write("2031030401", 210);
    Path job = Path.of(sales.job(folder));
    Files.writeString(
        job,
        Files.readString(job)
            .replace("    - {slice: yyyyMMddHH}\n", "")
            .replace("target:\n", "target:\n  slices_are: changes\n  keep_loads: 1\n"));
    etl.saltload("run", job.toString(), "--slice", HOUR, "--via", "puts").exitedWith(0);
    Map<String, String> before = sales.inHBase();
    etl.saltload("run", job.toString(), "--slice", "2031030401").exitedWith(0);
    assertThat(sales.inHBase()).hasSize(210).containsValue("210007");

    etl.saltload("undo", job.toString()).exitedWith(0);

    assertThat(sales.inHBase()).hasSize(200).isEqualTo(before);
  }

  @Test
  @Order(3)
  void oldestJavaRunsTheKeysJar() throws Exception {
    Release release = release(8, OLDEST_SPARK);
    Path program =
        Files.writeString(
            folder.resolve("Service.java"),
            """
            import java.util.*;

            public class Service {
              public static void main(String[] args) throws Exception {
                io.saltload.api.RowKeys keys = io.saltload.api.RowKeys.read(java.nio.file.Paths.get(args[0]));
                byte[] key = keys.lookup().where("shop", "12").key();
                Map<byte[], byte[]> cells = new HashMap<>();
                for (int at = 1; at < args.length; at += 2) {
                  cells.put(args[at].getBytes("UTF-8"), Base64.getDecoder().decode(args[at + 1]));
                }
                System.out.print(new String(key, "UTF-8") + keys.values(key, Collections.singletonMap(new byte[] {'d'}, cells)));
              }
            }
            """);
    List<String> values =
        List.of(
            "boolean=true",
            "tinyint=-7",
            "smallint=300",
            "int=-70000",
            "bigint=9000000000",
            "float=1.5",
            "double=-2.25",
            "string=tea",
            "date=1969-07-20",
            "timestamp=2026-12-30T07:00:00.123Z",
            "decimal(9,3)=-12.500");
    Map<String, String> types = new LinkedHashMap<>();
    List<String> columns = new ArrayList<>();
    List<String> cells = new ArrayList<>();
    List<String> expected = new ArrayList<>(List.of("shop=12"));
    for (Encoding encoding : Encoding.values()) {
      int count = encoding == Encoding.HIVE_BINARY ? 8 : encoding == Encoding.HBASE_SPARK ? 10 : 11;
      for (String typed : values.subList(0, count)) {
        String[] parts = typed.split("=");
        Column column = new Column("c" + columns.size(), ColumnType.parse(parts[0]));
        ByteSink cell = new ByteSink();
        encoding
            .writer(column, ZoneOffset.UTC)
            .write(JavaValues.of(Literals.parse(parts[1], column.type(), ZoneOffset.UTC)), 0, cell);
        types.put(column.name(), "'" + parts[0] + "'");
        columns.add("{column: %s, encoding: %s}".formatted(column.name(), encoding));
        cells.addAll(List.of(column.name(), Base64.getEncoder().encodeToString(cell.copyFrom(0))));
        expected.add(column.name() + "=" + parts[1]);
      }
    }
    Path job =
        Files.writeString(
            folder.resolve("job.yaml"),
            """
            name: shops
            source: {table: dw.shops, types: {shop: string, %s}
            rowkey: {separator: _, parts: [{salt: md5, of: [{column: shop}], length: 4}, shop]}
            target: {table: shops, families: {d: %s}}
            """
                .formatted(types.toString().substring(1).replace("=", ": "), columns));
    String classPath = release.home().resolve("lib/saltload-keys.jar") + ":" + folder;
    String javac = Classpaths.javaHome(17).resolve("bin/javac").toString();
    Finished.run(folder, Map.of(), List.of(javac, "--release=8", "-cp", classPath, program + ""))
        .exitedWith(0);

    String java = release.javaHome().resolve("bin/java").toString();
    cells.addAll(0, List.of(java, "-cp", classPath, "Service", job + ""));
    Finished run = Finished.run(folder, Map.of(), cells);

    assertThat(run.exitedWith(0).output())
        .isEqualTo("c20a_12{" + String.join(", ", expected) + "}");
  }

  @ParameterizedTest(name = "Java {0}, Spark {1}, HBase {2}")
  @Order(4)
  @CsvSource({
    "8, 3.5.9, 2.2.7",
    "17, 3.5.9, 2.6.1-hadoop3",
    "17, 4.3.0, 2.6.1-hadoop3",
    "11, 3.4.4, 2.4.17"
  })
  void loadsCorrectsVerifiesAndScans(int java, String spark, String hbase) throws Exception {
    site.useHBase(hbase);
    Account etl = Account.of("etl", site, release(java, spark), folder);
    SalesTable sales = sales();
    String job = sales.job(folder);

    etl.saltload("run", job, "--slice", HOUR).exitedWith(0);
    assertThat(sales.inHBase()).hasSize(200).isEqualTo(sales.inHive());

    sales.write(HOUR, 150);
    etl.saltload("run", job, "--slice", HOUR).exitedWith(0);
    assertThat(sales.inHBase()).hasSize(150).isEqualTo(sales.inHive());

    etl.saltload("verify", job, "--slice", HOUR).exitedWith(0);
    assertThat(etl.saltload("scan", job, "shop=店7", "--format=csv").exitedWith(0).output())
        .containsPattern("店7,.*150007")
        .doesNotContain("店8");
  }

  @Test
  @Order(5)
  void theHBaseShellRunsWhatDdlAndKeyPrint() throws Exception {
    site.useHBase("2.4.17");
    Account etl = Account.of("etl", site, release(8, OLDEST_SPARK), folder);
    SalesTable sales = sales();
    String shop = "#{exit} \"店\" \\n #$x '";
    sales.write(HOUR, List.of("12", "123", shop));
    String job = sales.job(folder);

    shell(etl.saltload("ddl", job, "--for", "hbase").exitedWith(0).output());
    try (Admin admin = site.hbase().getAdmin()) {
      assertThat(admin.getRegions(sales.target())).hasSize(4);
      assertThat(admin.getDescriptor(sales.target()).toString()).contains("GZ", "FAST_DIFF");
    }
    etl.saltload("run", job, "--slice", HOUR).exitedWith(0);

    String key = firstQuotedLine(etl.saltload("key", job, "--slice", HOUR, "shop=" + shop));
    String prefix = firstQuotedLine(etl.saltload("key", job, "shop=12"));
    String found =
        shell(
            "get '%1$s', %2$s%nscan '%1$s', ROWPREFIXFILTER => %3$s%n"
                .formatted(sales.target(), key, prefix));
    assertThat(found).containsSubsequence("value=3002", "value=3000").doesNotContain("value=3001");
  }

  @ParameterizedTest(name = "Java {0}, Spark {1}")
  @Order(6)
  @CsvSource({"8, 3.3.4", "17, 4.3.0"})
  void theDemoRuns(int java, String spark) throws Exception {
    assertThat(
            release(java, spark).saltload(folder, Map.of(), List.of("demo")).exitedWith(0).output())
        .contains("100,000", "旗舰店");
  }

  @ParameterizedTest(name = "Java {0}, Spark {1}, the archive for Spark {2}")
  @Order(7)
  @CsvSource({
    "8, 3.2.4, 3, Found Spark 3.2.4, 3.3 to 3.5",
    "17, 4.0.5, 3, Found Spark 4.0.5, -spark4.tar.gz",
    "8, 3.5.9, 4, Found Spark 3.5.9, -spark3.tar.gz",
    "11, 4.0.5, 4, Found Java 11, Java 17 to 21"
  })
  void anotherJavaOrSparkIsRefused(
      int java, String spark, String archive, String found, String supported) throws Exception {
    Release release = Release.unpack(folder, archive(archive), Classpaths.spark(spark), java);

    Finished run = release.saltload(folder, Map.of(), List.of("run", "job.yaml"));

    assertThat(run.exitedWith(2).output()).contains("UNSUPPORTED_VERSION", found, supported);
  }

  @Test
  @Order(8)
  void anOlderHBaseIsRefusedBeforeAnythingIsWritten() throws Exception {
    site.useHBase("2.0.6");
    Account etl = Account.of("etl", site, release(8, OLDEST_SPARK), folder);

    Finished run = etl.saltload("run", sales().job(folder), "--slice", HOUR);

    assertThat(run.exitedWith(2).output()).contains("UNSUPPORTED_VERSION", "2.0.6", "2.1 to 2.6");
    try (Admin admin = site.hbase().getAdmin()) {
      assertThat(admin.listTableNamesByNamespace("sales")).isEmpty();
    }
  }

  private Release release(int java, String spark) throws IOException {
    return Release.unpack(folder, archive(spark), Classpaths.spark(spark), java);
  }

  private static Path archive(String spark) {
    if (spark.startsWith("3")) {
      return Release.ARCHIVE;
    }
    if (spark4Archive == null) {
      Finished.run(
              Path.of("."),
              Map.of(),
              List.of("./mvnw", "--batch-mode", "-Pspark4", "-Dmaven.test.skip", "verify"))
          .exitedWith(0);
      String name = Release.ARCHIVE.getFileName().toString().replace("spark3", "spark4");
      spark4Archive = Release.ARCHIVE.resolveSibling("spark4").resolve(name);
    }
    return spark4Archive;
  }

  private static SalesTable sales() throws Exception {
    SalesTable sales = new SalesTable(site, "sales_" + TABLES.incrementAndGet());
    sales.write(HOUR, 200);
    return sales;
  }

  private static String firstQuotedLine(Finished key) {
    return key.exitedWith(0)
        .output()
        .lines()
        .filter(it -> it.startsWith("\""))
        .findFirst()
        .orElseThrow();
  }

  private String shell(String commands) throws IOException {
    Path script = Files.writeString(folder.resolve("commands.rb"), commands + "\nexit\n");
    List<String> shell =
        List.of(
            Classpaths.javaHome(8).resolve("bin/java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            site.files().hbaseConf() + ":" + Classpaths.of("hbase-shell"),
            "org.jruby.JarBootstrapMain",
            "--noninteractive",
            script.toString());
    return Finished.run(folder, Map.of(), shell).exitedWith(0).output();
  }
}
