package io.saltload.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The release archive on HDFS, YARN and HBase 2.5, without Kerberos. Everyone's umask is 077. */
@Tag("clusters")
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class YarnClusterIT {
  private static final String HOUR = "2031030400";

  @TempDir private static Path folder;
  private static Site site;
  private static Yarn yarn;
  private static Release release;
  private static Account etl;

  @BeforeAll
  static void startSite() throws Exception {
    site = new Site("simple", false);
    site.startYarn();
    site.useHBase("2.5.13-hadoop3");
    yarn = new Yarn(site);
    release = Release.unpackForYarn(folder);
    etl = Account.of("etl", site, release, folder);
  }

  @Test
  void clusterModeLoadsInOneAttemptAndReportsOnHdfs() throws Exception {
    SalesTable sales = sales("cluster_mode");
    String report = "/user/etl/reports/cluster_mode.json";

    etl.inClusterMode("run", sales.job(folder), "--slice", HOUR, "--report", "hdfs://" + report)
        .exitedWith(0);

    assertThat(sales.inHBase()).isEqualTo(sales.inHive());
    assertThat(yarn.attempts()).isOne();
    assertThat(site.readJson(report).get("exit_code").asInt()).isZero();
    assertThat(site.readJson(report).get("rows_loaded").asInt()).isEqualTo(200);
    assertLogsAreNormal();
  }

  @Test
  void syncMovesExecutorsFromZoneToZoneAndEraseCleansHdfs() throws Exception {
    String hour =
        LocalDateTime.now().minusDays(2).format(DateTimeFormatter.ofPattern("yyyyMMddHH"));
    SalesTable list = new SalesTable(site, "closed_shops");
    list.write(hour, List.of("none"));
    Map<String, SalesTable> byZone =
        Map.of(
            "Asia/Tokyo",
            new SalesTable(site, "tokyo"),
            "Europe/Lisbon",
            new SalesTable(site, "lisbon"));
    for (Map.Entry<String, SalesTable> sales : byZone.entrySet()) {
      sales.getValue().write(hour, 200);
      Path job = Path.of(sales.getValue().job(folder, "zone: " + sales.getKey()));
      Files.writeString(
          job,
          Files.readString(job)
              .replace(
                  "source:\n",
                  """
          source:
            where: java_method('java.time.ZoneId', 'systemDefault') = '%s'
            exclude: {table: default.closed_shops, columns: shop}
          """
                      .formatted(sales.getKey())));
    }

    etl.inClusterMode("sync", folder + "/tokyo.yaml", folder + "/lisbon.yaml").exitedWith(0);
    assertThat(yarn.attempts()).isOne();
    list.write(hour, List.of("none", "店7"));
    etl.inClientMode("erase", "tokyo.yaml", "lisbon.yaml").exitedWith(0);

    for (SalesTable sales : byZone.values()) {
      assertThat(sales.inHBase())
          .hasSize(199)
          .isEqualTo(Maps.filterKeys(sales.inHive(), key -> !key.contains("\4店7\4")));
    }
    etl.saltload("status", "tokyo.yaml", "lisbon.yaml", "--check").exitedWith(0);
  }

  @Test
  void exit0ComesOnlyAfterTheLoadAndExecutorsMayComeLate() throws Exception {
    SalesTable sales = sales("waited_for");
    Path job = Files.move(Path.of(sales.job(folder)), folder.resolve("my job.yaml"));

    etl.inClusterMode(
            "run",
            job.toString(),
            "--slice=" + HOUR,
            "--conf=spark.yarn.submit.waitAppCompletion=false",
            "--conf=spark.executor.instances=0",
            "--conf=spark.dynamicAllocation.enabled=true",
            "--conf=spark.dynamicAllocation.maxExecutors=2",
            "--conf=spark.dynamicAllocation.shuffleTracking.enabled=true")
        .exitedWith(0);

    assertThat(sales.inHBase()).isEqualTo(sales.inHive());
  }

  @Test
  void plainSparkSubmitLoadsWithTheUsersClassPathFirst() throws Exception {
    SalesTable sales = sales("users_first");
    String files = sales.job(folder) + "," + site.files().hbaseConf().resolve("hbase-site.xml");

    etl.without("HBASE_CONF_DIR")
        .sparkSubmit(
            "--master=yarn",
            "--deploy-mode=cluster",
            "--conf=spark.driver.userClassPathFirst=true",
            "--conf=spark.executor.userClassPathFirst=true",
            "--files=" + files,
            release.jar().toString(),
            "run",
            "users_first.yaml",
            "--slice=" + HOUR)
        .exitedWith(0);

    assertThat(sales.inHBase()).isEqualTo(sales.inHive());
    assertLogsAreNormal();
  }

  @Test
  void reportKeepsTheExitCodeThatClusterModeLoses() throws Exception {
    SalesTable sales = sales("not_ready");
    String report = "/user/etl/reports/not_ready.json";

    etl.inClusterMode(
            "run", sales.job(folder), "--slice", "2031030401", "--report", "hdfs://" + report)
        .exitedWith(1);

    JsonNode json = site.readJson(report);
    assertThat(json.get("exit_code").asInt()).isEqualTo(4);
    assertThat(json.get("retryable").asBoolean()).isTrue();
    assertThat(json.get("hbase_changed").asBoolean()).isFalse();
  }

  @Test
  void secondAttemptFinishesWhatAKilledDriverBegan() throws Exception {
    SalesTable sales = sales("second_attempt");
    String job = sales.job(folder, "work_dir: /user/etl/second_attempt");

    var run =
        CompletableFuture.supplyAsync(
            () ->
                etl.inClusterMode(
                    "run", job, "--slice", HOUR, "--conf=spark.hadoop.saltload.lease.seconds=30"));
    while (!run.isDone() && !site.hdfs().exists(hdfsPath("/user/etl/second_attempt"))) {
      Thread.sleep(50);
    }
    yarn.failAttempt();

    run.join().exitedWith(0);
    assertThat(yarn.attempts()).isEqualTo(2);
    assertThat(yarn.logs()).containsOnlyOnce("Loaded slice").doesNotContain("error [");
    assertThat(site.hdfs().globStatus(hdfsPath("/user/etl/second_attempt/*/2031*")))
        .as("run folders, of which the dead driver's has been cleared away")
        .hasSize(1);
    assertThat(sales.inHBase()).isEqualTo(sales.inHive());
  }

  @Test
  void colleagueCanRerunAndStrangerCanReadNothing() throws Exception {
    SalesTable sales = sales("shared");
    String job = sales.job(folder, "work_dir: " + Site.TEAM_FOLDER);
    etl.saltload("run", job, "--slice", HOUR).exitedWith(0);

    sales.write(HOUR, 150);
    Finished rerun =
        Account.of("colleague", site, release, folder).inClientMode("run", job, "--slice", HOUR);

    assertThat(rerun.exitedWith(0).output()).doesNotContain("Permission denied");
    assertThat(sales.inHBase()).isEqualTo(sales.inHive());
    List<String> written = filesEverCreatedIn(Site.TEAM_FOLDER);
    assertThat(written).anyMatch(path -> path.contains("/hfiles/"));
    assertThat(written).anyMatch(path -> path.contains("/keys/"));
    FileSystem stranger = site.hdfsAs("stranger");
    for (String path : written) {
      assertThatExceptionOfType(AccessControlException.class)
          .as(path)
          .isThrownBy(() -> stranger.getFileStatus(hdfsPath(path)));
    }
  }

  @Test
  void filesFavourTheHostOfTheirRegionServer() throws Exception {
    SalesTable sales = sales("favoured");
    sales.createTarget();
    Path tracing = Path.of("src/test/resources/cluster/trace-hdfs-calls.properties");

    Finished run =
        etl.with("LOG4J_CONFIGURATION_FILE", tracing.toAbsolutePath().toString())
            .saltload("run", sales.job(folder), "--slice", HOUR)
            .exitedWith(0);

    // One data node gets every block anyway, so only the request shows the choice.
    assertThat(run.output().lines())
        .filteredOn(line -> line.contains("addBlock {src:") && line.contains("/hfiles/"))
        .hasSizeGreaterThanOrEqualTo(4)
        .allMatch(
            line -> line.contains("favoredNodes: \"localhost:" + site.files().port("datanode")));
    assertThat(run.output()).doesNotContain("not chosen");
  }

  @Test
  void stagingOnAnotherFileSystemLoadsAndSaysThatServersCopy() throws Exception {
    SalesTable sales = sales("copied");
    String job = sales.job(folder, "work_dir: " + site.startOtherHdfs() + "/staging");

    Finished run = etl.saltload("run", job, "--slice", HOUR).exitedWith(0);

    assertThat(run.output()).contains("copy");
    assertThat(sales.inHBase()).isEqualTo(sales.inHive());
  }

  @Test
  void stagingOnTheLocalDiskIsRefusedBeforeAnythingIsWritten() throws Exception {
    SalesTable sales = sales("local_disk");
    Path staging = folder.resolve("staging");
    String job = sales.job(folder, "work_dir: " + staging.toUri());

    Finished run = etl.saltload("run", job, "--slice", HOUR).exitedWith(2);

    assertThat(run.output()).contains("BAD_WORK_DIR");
    assertThat(staging).doesNotExist();
    assertThat(site.hbase().getAdmin().tableExists(sales.target())).isFalse();
  }

  @Test
  void passwordInTheWorkDirIsRefusedAndNotShown() throws Exception {
    String job =
        sales("password")
            .job(
                folder,
                "work_dir: hdfs://etl:sesame@localhost:%d/work"
                    .formatted(site.files().port("namenode")));

    Finished run = etl.saltload("run", job, "--slice", HOUR).exitedWith(2);

    assertThat(run.output()).contains("BAD_WORK_DIR").doesNotContain("sesame");
  }

  @Test
  void backfillBesideTheHourlyRunLeavesFewFilesAndCompactsNothing() throws Exception {
    SalesTable sales = new SalesTable(site, "two_days");
    for (int i = 0; i <= 48; i++) {
      LocalDateTime hour = LocalDateTime.of(2031, 3, 4, 0, 0).plusHours(i);
      sales.write(hour.format(DateTimeFormatter.ofPattern("yyyyMMddHH")), 200 + i);
    }
    String job = sales.job(folder, "work_dir: /user/etl/two_days");

    var backfill =
        CompletableFuture.supplyAsync(
            () -> etl.saltload("backfill", job, "--from", "2031-03-04", "--to", "2031-03-05"));
    etl.saltload("run", job, "--slice", "2031-03-06T00").exitedWith(0);
    backfill.join().exitedWith(0);

    assertThat(sales.inHBase()).isEqualTo(sales.inHive());
    try (Admin admin = site.hbase().getAdmin()) {
      List<RegionMetrics> regions =
          admin.getRegionMetrics(admin.getRegionServers().iterator().next(), sales.target());
      assertThat(regions).hasSize(4);
      assertThat(regions).allSatisfy(one -> assertThat(one.getStoreFileCount()).isBetween(1, 4));
      assertThat(regions).allSatisfy(one -> assertThat(one.getCompactedCellCount()).isZero());
    }
  }

  private static SalesTable sales(String name) throws Exception {
    SalesTable sales = new SalesTable(site, name);
    sales.write(HOUR, 200);
    return sales;
  }

  private static void assertLogsAreNormal() throws Exception {
    assertThat(yarn.logs())
        .contains("INFO SparkContext: ", "INFO Executor: ", "INFO ZooKeeper: ")
        .contains(
            "Java version "
                + (Integer.getInteger("test.java") == 8 ? "1.8" : Integer.getInteger("test.java")))
        .doesNotContain("SLF4J:", "LinkageError", "NoClassDefFoundError");
  }

  private static List<String> filesEverCreatedIn(String hdfsFolder) throws IOException {
    return Pattern.compile("cmd=create\\s+src=(" + hdfsFolder + "/\\S+)")
        .matcher(nameNodeLog())
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  private static String nameNodeLog() throws IOException {
    return Files.readString(site.files().root().resolve("NameNode.log"));
  }

  private static org.apache.hadoop.fs.Path hdfsPath(String path) {
    return new org.apache.hadoop.fs.Path(path);
  }
}
