package io.saltload.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.job.Grain;
import io.saltload.job.Slice;
import io.saltload.sandbox.EmbeddedHive;
import io.saltload.sandbox.SellerTable;
import io.saltload.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReleaseArchiveIT {
  private static final String NAME = "released_sellers";
  private static final String NICKS_BY_KEY =
      """
      SELECT concat(substr(md5(concat(coalesce(cat_id,''),'92811')),1,4),':md5','\\004',cat_id,
        ':cate1\\004','92811:app\\004',bc_type,':biz\\004dhr:','2031030400','\\004',
        string(seller_id),':seller'), seller_nick
      FROM dw.released_sellers
      """;

  @TempDir private static Path folder;
  private static Release release;

  @BeforeAll
  static void unpack() throws IOException {
    release = Release.unpack(folder, Release.ARCHIVE, Release.sparkClasspath(), 17);
  }

  @Test
  void holdsWhatAnOperatorNeedsAndNoBenchmark() {
    for (String name :
        List.of(
            "lib/saltload-keys.jar",
            "conf/airflow/seller_top_500.py",
            "conf/oozie/workflow.xml",
            "docs/scheduling.md",
            "README.md",
            "CHANGELOG.md")) {
      assertThat(release.home().resolve(name)).isNotEmptyFile();
    }
    assertThat(release.home().resolve("conf/oozie/read-report.sh")).isExecutable();
    assertThat(release.home().resolve("scripts/bench")).doesNotExist();
  }

  @Test
  void listsTheLicenceOfEveryBundledLibrary() throws IOException {
    Path licenses = release.home().resolve("licenses");
    List<String> bundled =
        Files.readAllLines(licenses.resolve("bundled.txt")).stream()
            .filter(line -> line.contains(":jar:"))
            .map(line -> "`" + line.split(":")[1] + "`")
            .toList();

    assertThat(bundled).contains("`picocli`");
    assertThat(Files.readString(licenses.resolve("THIRD-PARTY.md"))).contains(bundled);
    assertThat(licenses.resolve("THIRD-PARTY.md")).content().doesNotContain("GPL");
    assertThat(licenses.resolve("BSD-3-Clause.txt")).content().doesNotContain("${");
    assertThat(licenses).isDirectoryRecursivelyContaining("glob:**/hbase-shaded*/META-INF/NOTICE");
  }

  @Test
  void loadsASliceOutsideTheCheckoutAndAgainWithItsCacheOfClasses() throws Exception {
    TestCluster cluster = TestCluster.get();
    Slice hour = new Slice(Grain.HOURLY, LocalDateTime.of(2031, 3, 4, 0, 0));
    SellerTable.generate(cluster.spark(), "dw." + NAME, List.of(hour), 3000);
    String example = Files.readString(release.home().resolve("conf/seller_top_500.yaml"));
    Files.writeString(
        folder.resolve("job.yaml"),
        example.replace("seller_top_500", NAME) + "work_dir: " + folder.resolve("work"));
    List<String> arguments = new ArrayList<>(List.of("run", "job.yaml", "--slice=2031-03-04T00"));
    copyOfMetastore(cluster).forEach((key, value) -> arguments.add("--conf=" + key + "=" + value));

    Map<String, String> environment = Map.of("HBASE_CONF_DIR", cluster.confDir().toString());
    release.saltload(folder, environment, arguments).exitedWith(0);
    arguments.add("--driver-java-options=-Xlog:class+load:file=classes.txt");
    release.saltload(folder, environment, arguments).exitedWith(0);

    // Java 17 archives no jar whose path has a space, as saltload's own has here.
    assertThat(Files.readAllLines(folder.resolve("classes.txt")))
        .anyMatch(
            line -> line.endsWith("org.apache.spark.SparkContext source: shared objects file"));

    Map<String, String> expected =
        cluster.spark().sql(NICKS_BY_KEY).collectAsList().stream()
            .collect(Collectors.toMap(row -> row.getString(0), row -> row.getString(1)));
    assertThat(nicksInHBase(cluster)).hasSize(3000).isEqualTo(expected);
  }

  /** Derby lets one process at a time open a database. */
  private static Map<String, String> copyOfMetastore(TestCluster cluster) throws SQLException {
    String url = cluster.spark().conf().get("spark.hadoop.javax.jdo.option.ConnectionURL");
    try (Connection derby = DriverManager.getConnection(url);
        CallableStatement backup = derby.prepareCall("CALL SYSCS_UTIL.SYSCS_BACKUP_DATABASE(?)")) {
      backup.setString(1, folder.resolve("hive").toString());
      backup.execute();
    }
    return EmbeddedHive.sparkSettings(folder.resolve("hive"));
  }

  private static Map<String, String> nicksInHBase(TestCluster cluster) throws IOException {
    Map<String, String> nicks = new HashMap<>();
    Scan scan = new Scan().addColumn(Bytes.toBytes("d"), Bytes.toBytes("seller_nick"));
    try (Table table = cluster.hbase().getTable(TableName.valueOf(NAME));
        ResultScanner rows = table.getScanner(scan)) {
      for (Result row : rows) {
        nicks.put(Bytes.toString(row.getRow()), Bytes.toString(row.value()));
      }
    }
    return nicks;
  }
}
