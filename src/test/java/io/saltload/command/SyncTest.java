package io.saltload.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.saltload.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Many jobs in one command, on real Hive and HBase. The rules for one job are in {@code
 * SyncRulesTest}.
 */
class SyncTest {
  private static final Clock TEN_OCLOCK =
      Clock.fixed(Instant.parse(Shop.DAY + "T10:05:00Z"), ZoneOffset.UTC);

  @TempDir private Path jobs;
  @TempDir private Path output;

  private Shop add(Shop shop) throws IOException {
    Files.copy(Path.of(shop.jobFile()), jobs.resolve(shop.name + ".yaml"));
    return shop;
  }

  private Cli sync(String... options) {
    return Cli.watching(
        line -> {},
        TEN_OCLOCK,
        Shop.with(options, "sync", jobs.toString(), "--report", output + "/sync.json"));
  }

  private JsonNode report() throws IOException {
    return new ObjectMapper().readTree(output.resolve("sync.json").toFile());
  }

  @Test
  void eachJobGetsALineAndAFailureStopsNoOther() throws IOException {
    Shop hourly =
        add(new Shop().hive(6, "('a','red',1)").hive(8, "('b','red',1)").hive(10, "('c','red',1)"));
    hourly.run(6).exits(0);
    Shop snapshots =
        add(new Shop().slicesAre("snapshots").hive(8, "('a','red',1)").hive(9, "('b','red',1)"));
    Shop late =
        add(new Shop().slicesAre("changes").hive(6, "('a','red',1)").hive(8, "('b','red',1)"));
    late.run(6).exits(0);
    Shop refused = add(new Shop().hive(9, "('a','red',1), ('a','blue',2)"));

    assertThat(sync("--dry-run").exits(4).out()).contains("Would load slice " + Shop.slice(8));
    assertThat(snapshots.tableExists()).isFalse();
    Cli sync = sync("--metrics", output + "/sync.prom", "--report", output + "/sync.html");

    sync.fails(3, refused.name + ": ", "DUPLICATE_KEYS", late.name + ": ", "NO_PARTITION");
    assertThat(hourly.hbase()).containsOnlyKeys(Shop.key("a", 6), Shop.key("b", 8));
    assertThat(snapshots.hbase()).containsOnlyKeys("b");
    assertThat(sync.out().lines())
        .hasSize(4)
        .anyMatch(
            line ->
                line.matches(
                    hourly.name
                        + " +Loaded slice .*T08 .*The source lacks slice .*T07\\. Waiting: .*T09 yet\\."));
    assertThat(report().get("jobs"))
        .extracting(job -> job.get("job").asText() + " " + job.get("exit_code"))
        .containsExactlyInAnyOrder(
            hourly.name + " 0", snapshots.name + " 0", late.name + " 4", refused.name + " 3");
    assertThat(report().get("rows_loaded").asInt()).isEqualTo(2);
    assertThat(output.resolve("sync.prom"))
        .content()
        .contains(
            "saltload_run_exit_code{job=\"%1$s\",table=\"%1$s\",command=\"sync\"} 4"
                .formatted(late.name));
    assertThat(output.resolve("sync.html"))
        .content()
        .contains(snapshots.name, "Failed with DUPLICATE_KEYS");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ORC", "TEXTFILE"})
  void jobsOfOtherZonesReadTheSameWallClock(String format) throws IOException {
    String name = "sync_zones_" + format.toLowerCase(Locale.ROOT);
    Shop first = new Shop(name, "k STRING, at TIMESTAMP, day DATE", "STORED AS " + format);
    first.hive(7, "('a', timestamp'2020-06-01 00:30:00', date'2020-06-01')");
    List<String> zones =
        List.of("Pacific/Kiritimati", "America/Los_Angeles", "UTC", "Pacific/Kiritimati");
    for (int at = 0; at < zones.size(); at++) {
      first.source = "sql: 'SELECT k, at, day, unix_timestamp(at) seconds FROM %s'".formatted(name);
      first.rowkey = "{parts: [k]}";
      first.families = "{d: [at, day, seconds]}";
      first.table = TableName.valueOf(name + at);
      first.extra = "zone: " + zones.get(at);
      Files.copy(Path.of(first.jobFile()), jobs.resolve(at + ".yaml"));
    }

    sync().exits(0);

    for (int at = 0; at < zones.size(); at++) {
      long seconds =
          LocalDateTime.parse("2020-06-01T00:30").atZone(ZoneId.of(zones.get(at))).toEpochSecond();
      assertThat(first.hbase(TableName.valueOf(name + at)).get("a"))
          .as(zones.get(at))
          .isEqualTo(
              Map.of(
                  "d:at", "2020-06-01 00:30:00", "d:day", "2020-06-01", "d:seconds", "" + seconds));
    }
    assertThat(sync().exits(0).out().lines())
        .hasSize(4)
        .allMatch(line -> line.endsWith("Nothing to load."));
  }

  @Test
  void aBrokenFileStopsNoJobAndRunOnAFolderPointsToSync() throws IOException {
    Shop shop = add(new Shop().hive(9, "('a','red',1)"));
    Files.writeString(jobs.resolve("broken.yaml"), "name: [");

    assertThat(sync().fails(2, "broken.yaml").out()).contains("Failed with BAD_JOB_FILE");
    assertThat(shop.hbase()).hasSize(1);
    Cli.run("run", jobs.toString()).fails(2, "is a folder", "saltload sync");
  }

  @ParameterizedTest
  @ValueSource(strings = {"docs/scheduling.md", "conf/airflow/sync.py"})
  void theScheduledLineLoads(String file) throws IOException {
    Shop shop = add(new Shop().hive(9, "('a','red',1)"));
    String line =
        Pattern.compile("scripts/saltload (sync [^\"\n]*)")
            .matcher(Files.readString(Path.of(file)))
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    String[] words =
        Stream.of(line.replace(" --master yarn", "").split(" "))
            .map(
                word ->
                    word.replace("/etc/saltload/jobs", jobs.toString())
                        .replace("/var/lib/node_exporter", output.toString()))
            .toArray(String[]::new);

    Cli.watching(any -> {}, TEN_OCLOCK, words).exits(0);
    assertThat(shop.hbase()).hasSize(1);
  }

  @Test
  void statusNamesJobsWithTheSameAlertTogether() throws IOException {
    List<Shop> shops = List.of(add(new Shop()), add(new Shop()));
    for (Shop shop : shops) {
      shop.hive(7, "('a','red',1)").run(7).exits(0);
      shop.hive(7, "('a','blue',1)");
    }
    assertThat(Cli.watching(line -> {}, TEN_OCLOCK, "status", jobs.toString()).exits(0).out())
        .containsOnlyOnce("It is out of date")
        .containsPattern("shop\\d+, shop\\d+: 1 stale.*\n.*\n  Fix: .*\n  Fix: ");
  }
}
