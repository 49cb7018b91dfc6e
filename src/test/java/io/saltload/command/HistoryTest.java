package io.saltload.command;

import static io.saltload.command.Shop.cells;
import static io.saltload.command.Shop.key;
import static io.saltload.command.Shop.slice;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.saltload.testing.Cli;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables and ledgers with a past that once led to exit 0 over wrong data. */
class HistoryTest {

  @Test
  void aStreamIsNoLossAndDoesNotHideOne() {
    Shop shop = new Shop().slicesAre("snapshots").hiveRows(7, 1);
    shop.run(7).exits(0);
    Runnable stream = () -> List.of("colour", "qty").forEach(it -> shop.put("k0", it, "new"));

    stream.run();
    shop.alter(table -> table.setValue("owner", "shop"));
    Faults.compact(shop);
    assertThat(shop.states()).containsExactly("loaded");

    shop.truncate();
    stream.run();
    assertThat(shop.states()).containsExactly("lost");
  }

  private static final String ABC = "('a','red',1), ('b','red',2), ('c','red',3)";

  private static String abc(String colour) {
    return ABC.replace("red", colour);
  }

  @AfterEach
  void mend() {
    System.clearProperty("spark.hadoop.hbase.client.keyvalue.maxsize");
  }

  @Test
  void aRestoredSnapshotDoesNotBringADroppedRowBack() {
    Shop shop = new Shop().slicesAre("snapshots").hive(1, ABC);
    shop.run(1).exits(0);
    shop.takeSnapshot().hive(1, "('a','red',1), ('c','red',3)").backfill(1, 1, "--reload").exits(0);
    assertThat(shop.restoreSnapshot().hbase()).containsKey("b");

    shop.followAdvice(shop.run(1).fails(2, "LOAD_LOST", "HBase was not changed")).exits(0);
    shop.run(1).exits(0);
    assertThat(shop.hbase()).containsOnlyKeys("a", "c");
  }

  @Test
  void oneCellFromTheNearFutureFailsTheRun() {
    Shop shop = new Shop().slicesAre("changes").hiveRows(1, 50).createTable(family -> family);
    shop.run(1).exits(0);
    shop.put("k31", "colour", "ahead", System.currentTimeMillis() + 50_000);
    shop.hiveRows(2, 50).run(2).fails(7, "READ_BACK_FAILED", "k31", "future timestamp");
  }

  @Test
  void aWriterWhoseClockIsSecondsFastIsNoFailure() {
    Shop shop = new Shop().slicesAre("changes").hiveRows(1, 50).createTable(family -> family, "k2");
    Shop.Action stream =
        () -> {
          for (int row = 0; row < 50; row++) {
            shop.put("k" + row, "colour", "streamed", System.currentTimeMillis() + 5_000);
          }
        };

    Cli run =
        shop.watch(
            Shop.atPhase("read", stream).andThen(Shop.atPhase("read_back", stream)),
            "run",
            "--slice",
            Shop.slice(1));

    assertThat(run.exits(0).err()).contains("Another writer");
    assertThat(shop.hbase()).hasSize(50).containsEntry("k31", Shop.cells("streamed", 31));
  }

  @Test
  void whatAFastClockStampedBeforeTheRunLosesToIt() {
    Shop shop =
        new Shop().slicesAre("changes").hiveRows(1, 50).createTable(family -> family, "k2", "k4");
    shop.put("k1", "colour", "early", System.currentTimeMillis() + 2_000);
    shop.mutate(new Delete(Bytes.toBytes("k45"), System.currentTimeMillis() + 4_000));

    shop.run(1).exits(0);

    assertThat(shop.hbase())
        .containsEntry("k1", Shop.cells("red", 1))
        .containsEntry("k45", Shop.cells("red", 45));
  }

  @Test
  void aFutureCellThatComesNearDuringTheWaitStillFailsTheRun() {
    Shop shop = new Shop().slicesAre("changes").hiveRows(1, 50).createTable(family -> family);
    shop.put("k1", "colour", "near", System.currentTimeMillis() + 16_000);
    shop.put("k31", "colour", "beyond", System.currentTimeMillis() + 26_000);

    Cli run = shop.run(1);

    // A machine that is slow to get there waits for both.
    assertThat(run.exit()).isEqualTo(shop.hbase().get("k31").containsValue("red") ? 0 : 7);
    assertThat(shop.hbase()).containsEntry("k1", Shop.cells("red", 1));
  }

  @Test
  void aReadOnlyTableIsLeftAlone() {
    Shop shop =
        new Shop()
            .hive(1, ABC)
            .createTable(family -> family)
            .alter(table -> table.setReadOnly(true));
    shop.run(1).fails(2, "TABLE_READ_ONLY");
    assertThat(shop.hbase()).isEmpty();

    shop.alter(table -> table.setReadOnly(false)).run(1).exits(0);
  }

  @Test
  void aBackfillKeepsItsLeaseBetweenBatches() {
    Shop shop =
        new Shop()
            .slicesAre("changes")
            .hive(1, abc("one"))
            .hive(2, abc("two"))
            .hive(3, abc("three"));
    CompletableFuture<Cli> hourly = new CompletableFuture<>();
    Shop.Action startHourlyRun =
        () -> {
          String job = shop.jobFile();
          CountDownLatch waiting = new CountDownLatch(1);
          new Thread(
                  () -> {
                    Cli run =
                        Cli.watching(
                            line -> waiting.countDown(),
                            "run",
                            job,
                            "--slice",
                            slice(3),
                            "--wait=2m");
                    hourly.complete(run);
                    waiting.countDown();
                  })
              .start();
          waiting.await();
        };
    shop.watch(
            Shop.atLine("1 of 2 slices loaded", startHourlyRun),
            "backfill",
            "--from",
            slice(1),
            "--to",
            slice(2),
            "--batch=1")
        .exits(0);

    assertThat(hourly.join().exits(0).err()).contains("Waiting for the lease");
    assertThat(shop.hbase()).containsEntry("a", cells("three", 1));
  }

  @Test
  void aFamilyWithNewVersionBehaviourTakesPutsOnly() {
    Shop shop = new Shop().hive(1, ABC).createTable(family -> family.setNewVersionBehavior(true));
    shop.run(1).fails(2, "UNFIT_FAMILY", "NEW_VERSION_BEHAVIOR", "--via puts");
    shop.run(1, "--via=puts").exits(0);
    shop.hive(1, "('a',NULL,1), ('c','red',3)").run(1, "--via=puts").exits(0);

    assertThat(shop.hbase())
        .containsOnly(
            entry(key("a", 1), Map.of("d:qty", "1")), entry(key("c", 1), cells("red", 3)));
  }

  @Test
  void aRejectedRowStaysAsItWasAndStillOutranksItsDuplicates() {
    System.setProperty("spark.hadoop.hbase.client.keyvalue.maxsize", "5000");
    String huge = "x".repeat(6000);
    Shop shop = new Shop().hive(1, ABC);
    shop.extra =
        "checks: {max_rejected_rows: 5, max_shrink: 100%}\nduplicates: {keep_highest: [qty]}";
    shop.run(1).exits(0);
    shop.hive(
        1,
        "('a','%1$s',1), ('b','loser',1), ('b','%1$s',9), ('c','%1$s',1), ('c','winner',4)"
            .formatted(huge));
    shop.run(1).exits(0);

    assertThat(shop.hbase())
        .containsOnly(
            entry(key("a", 1), cells("red", 1)),
            entry(key("b", 1), cells("red", 2)),
            entry(key("c", 1), cells("winner", 4)));
    assertThat(shop.report().get("rows_rejected").asInt()).isEqualTo(3);
    shop.verify(1).exits(0);
    shop.hive(1, "('c','red',3)").run(1).exits(0);
    assertThat(shop.hbase()).containsOnlyKeys(key("c", 1));
  }

  @Test
  void aRefusedChangeOfGrainDeletesNothingOfADeadRun() {
    Shop shop = new Shop().hive(1, ABC);
    Shop.Action die =
        () -> {
          Faults.expireLeases(shop);
          Faults.crash();
        };
    shop.runUntil("read_back", die, 1).exits(7);
    List<Path> keyLists = shop.workFiles("keys");

    shop.source = "table: " + shop.name + ", slice: {dt: yyyyMMdd}";
    shop.rowkey = shop.rowkey.replace("yyyyMMddHH", "yyyyMMdd");
    shop.command("run", "--slice", Shop.DAY).fails(2, "LAYOUT_CHANGED");
    assertThat(shop.workFiles("keys")).isNotEmpty().isEqualTo(keyLists);

    shop.truncate().command("run", "--slice", Shop.DAY).exits(0);
    assertThat(shop.states()).containsExactly("loaded");
    assertThat(shop.workFiles("keys")).doesNotContainAnyElementsOf(keyLists);
  }

  @Test
  void theMarkersForAFamilyThatTheJobHasDroppedAreCheckedLikeAnyWrite() {
    Shop shop = new Shop().hive(1, ABC).createTable(family -> family);
    shop.addFamily("r", family -> family.setScope(HConstants.REPLICATION_SCOPE_GLOBAL));
    shop.families = "{d: [qty], r: [colour]}";
    shop.run(1, "--via=puts").exits(0);
    shop.families = "{d: [qty]}";
    shop.run(1).fails(2, "REPLICATED_FAMILY", "family r");
    shop.run(1, "--via=puts").exits(0);

    assertThat(shop.hbase()).containsEntry(key("a", 1), Map.of("d:qty", "1"));
  }

  @Test
  void aWorkDirectoryWithBracketsGivesAQueryThatRuns() {
    Shop shop = new Shop().hive(1, "(NULL,'red',1)");
    shop.workDir = "'" + shop.workDir + "[1]{a,b}'";
    String query =
        shop.run(1).exits(3).err().replaceAll("(?s).*(SELECT \\* FROM json.`[^`]+`).*", "$1");

    assertThat(shop.cluster.spark().sql(query).count()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--wait=-5m", "--wait=1h-90m", "--compaction-wait=-1s"})
  void aNegativeTimeIsRefused(String option) {
    new Shop().backfill(1, 1, option).fails(2, "negative");
  }
}
