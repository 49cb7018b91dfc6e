package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.job.Target;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules of {@code source.exclude} and {@code erase}, in memory. */
class ErasureTest {
  /** So many rows that one more is not among the probes. */
  private static final String STAY = "a b c d e f g h i j k l m n o p q r s t";

  private static Script listing(String kind, String column) {
    return Script.of(kind).with(job -> job.excludeBy = column);
  }

  private static Consumer<ModelJob> list(String... values) {
    return job -> job.listed = Set.of(values);
  }

  @ParameterizedTest
  @CsvSource({"k, ERROR", "k, KILL", "k, STALL", "a, ERROR", "a, KILL", "a, STALL"})
  void afterAFailureAtAnyStepTheSameCommandFinishes(String column, Fuse.Fault fault) {
    boolean[] reached = {true};
    for (int step = 0; reached[0]; step++) {
      Script job =
          listing("snapshots", column)
              .with(
                  model -> {
                    model.keepLoads = 1;
                    model.indexes = 2;
                  });
      job.loads(1, "ANN=ANN+ANN b=one c=one").loads(2, "ANN=ANN+ANN b=two c=two").with(list("ANN"));
      reached[0] = false;
      job.meeting(new Fuse.Trap(null, step, fault, () -> reached[0] = true)).tries("erase");
      Traces traces = new Traces(job.world, job.job);
      if (job.after(Duration.ofSeconds(100)).tries("status --check").exit() == 0) {
        assertThat(traces.of("ANN")).as("what status missed after step %d", step).isEmpty();
      }
      job.does("erase")
          .does("status --check")
          .shows("b=two c=two")
          .does("undo")
          .shows("b=one c=one");
      assertThat(traces.of("ANN")).as("after step %d", step).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"k, true", "k, false", "a, true", "a, false"})
  void loadsAreRightAfterAnEraseThatWasKilledAtAnyStep(String column, boolean staysListed) {
    boolean[] reached = {true};
    for (int step = 0; reached[0]; step++) {
      Script job = listing("separate", column).with(model -> model.maxShrink = 100);
      job.loads(1, "ANN=ANN+ANN b=x").loads(2, "BOB=BOB+BOB b=x").with(list("ANN", "BOB"));
      reached[0] = false;
      job.meeting(new Fuse.Trap(null, step, Fuse.Fault.KILL, () -> reached[0] = true));
      job.tries("erase");

      job.after(Duration.ofSeconds(100)).loads(1, "b=y");
      assertThat(job.world.table().toString()).as("after step %d", step).doesNotContain("ANN");
      job.with(list("ANN", staysListed ? "BOB" : "CAT")).does("erase");
      assertThat(new Traces(job.world, job.job).of(staysListed ? "BOB" : "ANN")).isEmpty();
      job.loads(2, "b=y").shows("b#1=y b#2=y");
    }
  }

  @Test
  void ifTheKeysOfAKilledEraseAreLostTheOlderListsAreNamed() {
    Script job = listing("snapshots", "a").loads(1, "a=ANN+ANN b=ANN+ANN c=x d=x");
    String older = job.world.folders.firstKey();
    job.with(list("ANN")).killedHalfWay().dies("erase");
    job.world.folders.keySet().retainAll(Set.of(older));

    job.fails("erase", 2, "CANNOT_ERASE", "An earlier erase did not finish").alerts("not erased");
    job.then(world -> world.folders.clear()).does("erase").shows("c d");
    job.has(2, "c=y").fails("run 2", 2, "KEY_LIST_LOST").followsAdvice().does("run 2").shows("c=y");
  }

  @ParameterizedTest
  @ValueSource(strings = {"run 2", "run 3", "unload 1"})
  void aRowWhoseFamiliesArrivedInPartIsNotPassedOver(String write) {
    for (int step = 0; step < 16; step++) {
      Script job = listing("snapshots", "a").with(model -> model.maxShrink = 100);
      job.loads(1, "a=ANN+ANN b=x+x c=x").has(2, "b=ANN+ANN c=x d=ANN+ANN").has(3, "a=x+x c=x");
      // The table takes families one by one for every other timestamp.
      job.after(Duration.ofMillis(step % 2));
      job.meeting(Fuse.Trap.at("row", Fuse.Fault.ERROR).sparing(step / 2)).tries(write);

      if (job.with(list("ANN")).tries("erase").exit() != 0) {
        job.fails("erase", 2, "CANNOT_ERASE", "did not finish").followsAdvice().does("erase");
      }

      assertThat(new Traces(job.world, job.job).of("ANN")).as("step %d", step).isEmpty();
    }
  }

  @Test
  void aLongerListMakesNothingStaleAndAlertsUntilAnErase() {
    Script job =
        listing("separate", "k").with(list("x")).loads(1, "a b c x").does("status --check");
    job.with(list("x", "a"))
        .does("backfill 1 1")
        .shows("a#1 b#1 c#1")
        .fails("verify 1", 3, "DIFFERENCES", "saltload erase");
    job.alerts("not erased")
        .followsAdvice()
        .shows("b#1 c#1")
        .does("status --check")
        .does("verify 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"separate", "snapshots", "changes", "events"})
  void listedRowsAreNeitherAShrinkNorDroppedAndAreLeftOver(String kind) {
    Script job = listing(kind, "k").has(1, "a b c d").does("run 1").with(list("a", "b", "c"));
    job.fails("verify 1", 3, "DIFFERENCES", "3 rows in HBase but not in the source").does("run 1");
    assertThat(job.world.reported.counts().rowsExcluded()).isEqualTo(3);
    assertThat(job.world.reported.counts().rowsRemoved()).isZero();
  }

  @Test
  void aShorterListOrNoneNeedsAWaiverAndBringsTheRowBack() {
    Script job = listing("snapshots", "k").with(list("a", "b")).loads(1, "a b c");
    job.with(list("a"))
        .fails("run 1", 3, "LIST_SHRUNK", "--accept unerase")
        .fails("erase", 3, "LIST_SHRUNK");
    job.does("run 1 --accept unerase").shows("b c").with(model -> model.excludeBy = null);
    job.fails("run 1", 3, "LIST_SHRUNK", "no source.exclude")
        .does("run 1 --accept unerase")
        .does("run 1")
        .shows("a b c");
  }

  @Test
  void anUndoLeavesOutWhoWasListedSinceAndAWithdrawnLoadStaysKnown() {
    Script job = listing("snapshots", "k").loads(1, "a b c").loads(2, "a b c").with(list("a"));
    job.does("undo").shows("b c").with(list("a", "b")).fails("run 2", 3, "WITHDRAWN");
  }

  @Test
  void aRestoreAndAnAdoptionAlertAgain() {
    Script job =
        listing("snapshots", "k")
            .loads(1, "a b c")
            .then(World::takeSnapshot)
            .with(list("a"))
            .does("erase");
    job.then(World::restoreSnapshot).alerts("not erased").followsAdvice().shows("b c");
    job.otherWrites("a", "again").does("adopt").alerts("not erased").followsAdvice().shows("b c");
  }

  /** Column b, which is the key of the second index, has the person's name too. */
  private static Script indexedByName(String kind) {
    Script job = listing(kind, "a").with(model -> model.keepLoads = 1);
    job.with(model -> model.indexes = 2).loads(1, STAY + " z=BOB").has(1, STAY + " z=ANN+ANN");
    job.job
        .source
        .get(1)
        .rows()
        .replaceAll(row -> new ModelJob.Row(row.key(), row.a(), row.a(), row.tags(), false, false));
    return job.does("run 1");
  }

  private static Script erasedAndRestored(String kind, Function<MemoryWorld, Store> table) {
    Script job = indexedByName(kind);
    Store store = table.apply(job.world);
    store.takeSnapshot();
    job.with(list("ANN")).does("erase");
    store.restoreSnapshot();
    return job;
  }

  @ParameterizedTest
  @CsvSource({"separate, run 1", "separate, undo 1", "snapshots, run 1", "snapshots, undo"})
  void aRestoredRowIsNotHandedToSomeoneElse(String kind, String write) {
    Script job = erasedAndRestored(kind, world -> world.table).has(1, STAY + " z=BOB");

    job.fails(write, 2, "UNKNOWN_ROWS", "Run `erase`").does("erase").does(write);

    assertThat(new Traces(job.world, job.job).of("ANN")).isEmpty();
    assertThat(job.world.table().toString()).contains("BOB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"separate", "snapshots"})
  void aRestoredRowThatHasLeftTheListIsAdoptedAndThenRemoved(String kind) {
    Script job = erasedAndRestored(kind, world -> world.table).with(list("CAT")).has(1, STAY);

    job.does("erase").fails("run 1", 2, "UNKNOWN_ROWS").followsAdvice().does("run 1");

    assertThat(job.world.table().toString()).doesNotContain("ANN");
  }

  @Test
  void anIndexThatIsRestoredAfterAnEraseIsLost() {
    Script job = erasedAndRestored("separate", world -> world.index(2));

    job.fails("erase", 2, "CANNOT_ERASE", "is lost").followsAdvice().does("erase");

    assertThat(new Traces(job.world, job.job).of("ANN")).isEmpty();
  }

  @Test
  void anAdoptionDoesNotVouchForARestoredIndex() {
    Script job = erasedAndRestored("separate", world -> world.index(2)).does("adopt");

    job.fails("erase", 2, "CANNOT_ERASE", "was adopted").followsAdvice().does("erase");

    assertThat(new Traces(job.world, job.job).of("ANN")).isEmpty();
  }

  @Test
  void aRestoredIndexIsClearedOfASliceThatTheSourceNoLongerHas() {
    Script job = erasedAndRestored("separate", world -> world.index(2)).lacks(1);

    job.fails("erase", 2, "CANNOT_ERASE", "Unload").does("unload 1").does("erase");

    assertThat(new Traces(job.world, job.job).of("ANN")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"separate", "snapshots"})
  void indexRowsWhoseTableWasTruncatedAreNotPassedOver(String kind) {
    Script job = indexedByName(kind).then(world -> world.table.truncate()).with(list("ANN"));

    job.fails("erase", 2, "CANNOT_ERASE", "is lost").followsAdvice().does("erase");

    assertThat(new Traces(job.world, job.job).of("ANN")).isEmpty();
  }

  @Test
  void aTableThatWasOnlyDisabledAfterAnEraseIsScannedOnce() {
    Script job = listing("snapshots", "k").loads(1, STAY + " z").with(list("z")).does("erase");
    job.then(World::takeSnapshot).then(World::restoreSnapshot);

    job.loads(2, STAY).noted("scanned the whole table").loads(3, STAY);

    assertThat(job.world.notes).isEmpty();
  }

  @Test
  void erasingEveryProbedRowIsNoLossAndALaterOneIsNoticed() {
    Script job =
        listing("separate", "k")
            .loads(1, "a")
            .loads(2, "b")
            .with(list("a"))
            .does("erase")
            .does("status --check");
    job.then(World::truncate).alerts("lost");
  }

  @Test
  void tooManyRowsNeedAWaiverAndADryRunChangesNothing() {
    Script job = listing("snapshots", "k").loads(1, "a b").with(list("a", "b"));
    job.fails("erase", 3, "SHRUNK", "2 of the 2 rows")
        .does("erase --dry-run --accept shrink")
        .shows("a b");
    job.does("erase --accept shrink").shows("").does("status --check");
  }

  @Test
  void aKilledEraseDoesNotLetAnUnchangedRowStayMissing() {
    Script job =
        listing("snapshots", "k")
            .with(model -> model.rewriteAfter = Target.NEVER)
            .loads(1, "a=1 b=1 c=1 d=1 e=1 f=1");
    job.with(list("a", "b")).killedHalfWay().dies("erase").with(list());
    job.has(2, "a=1 b=1 c=1 d=1 e=1 f=1").does("run 2 --accept unerase").shows("a b c d e f");
  }

  @Test
  void theNextSnapshotAfterAnEraseStillWritesOnlyWhatChanged() {
    Script job =
        listing("snapshots", "k")
            .with(model -> model.rewriteAfter = Target.NEVER)
            .loads(1, "a=1 b=1 c=1");
    job.with(list("a")).does("erase").loads(2, "a=1 b=1 c=2").counts(0, 1, 1, 0);
  }

  @Test
  void aFolderInAnEarlierWorkDirIsNamedUntilItIsGone() {
    Script job =
        listing("snapshots", "k")
            .loads(1, "a b c")
            .with(list("a"))
            .with(model -> model.workDir = "2");
    String folder = job.world.folders.firstKey();
    job.fails("erase", 2, "CANNOT_ERASE", folder)
        .shows("b c")
        .fails("erase", 2, "CANNOT_ERASE", folder)
        .alerts("not erased");
    job.then(world -> world.folders.remove(folder))
        .does("erase")
        .does("status --check")
        .loads(2, "a b")
        .shows("b");
  }

  @Test
  void anEraseByACellRemovesWhatItCanAfterAnUnfinishedUnload() {
    Script job = listing("separate", "a").loads(1, "a=ANN b=ANN c=x d=x e=x f=x");
    job.killedHalfWay()
        .dies("unload 1")
        .with(list("ANN"))
        .fails("erase", 2, "CANNOT_ERASE", "unload");
    assertThat(job.world.table().values()).noneMatch(cell -> cell.value().equals("ANN"));
    job.followsAdvice().does("erase").shows("");
  }

  @Test
  void theKeyListOfAnInterruptedLoadByPutsGoesThoughItIsStillWatched() {
    Script job = listing("snapshots", "a").has(1, "a=ANN+ANN b=x c=x");
    job.killedHalfWay().dies("run 1 --via puts").loads(1, "b=x c=x");

    job.with(list("ANN")).does("erase");

    assertThat(new Traces(job.world, job.job).of("ANN")).isEmpty();
    job.loads(2, "b=y c=y").shows("b=y c=y").does("status --check");
  }

  @Test
  void aWatchedKeyListGoesThoughAnotherSliceNeedsItsFolder() {
    Script job = listing("separate", "a").has(1, "a=ANN+ANN b=x c=x").has(2, "b=x");
    job.killedHalfWay().dies("backfill 1 2 --via puts").loads(1, "b=x c=x").with(list("ANN"));

    job.fails("erase", 2, "CANNOT_ERASE", "2026-12-02 did not finish");

    job.followsAdvice().does("erase").shows("b#1 c#1 b#2");
    assertThat(new Traces(job.world, job.job).of("ANN")).isEmpty();
  }

  @Test
  void aMapEntryThatArrivedWithoutItsRowIsStillRemoved() {
    Script job =
        IntStream.range(0, 100)
            .mapToObj(ErasureTest::killedAfterOneDelivery)
            .filter(killed -> killed.world.table().containsKey("z t:ANN"))
            .filter(killed -> killed.world.table().get("z d:a").value().equals("BOB"))
            .findFirst()
            .orElseThrow();

    job.with(list("ANN")).fails("erase", 2, "CANNOT_ERASE").followsAdvice().does("erase");

    assertThat(new Traces(job.world, job.job).of("ANN")).isEmpty();
  }

  /** The load's time decides in which order the model's servers take rows and families. */
  private static Script killedAfterOneDelivery(int delay) {
    Script job = listing("snapshots", "a").with(model -> model.mapFamily = "t");
    job.with(model -> model.indexes = 1).loads(1, "b=x c=x z=BOB").has(2, "b=x c=x z=ANN+ANN");
    return job.after(Duration.ofMillis(delay)).killedHalfWay().dies("run 2");
  }

  private static Script events(String rows) {
    Script job = listing("events", "k").has(1, rows);
    job.job
        .source
        .get(1)
        .rows()
        .replaceAll(
            row -> new ModelJob.Row(row.key(), "v", null, Map.of(), false, false, job.world.now()));
    return job;
  }

  @Test
  void anInterruptedLoadOfEventsUnderTheSameListLeavesTheProof() {
    Script job = events(STAY + " ANN").with(list("ANN")).does("run 1").does("erase");

    job.killedHalfWay().dies("backfill 1 1 --reload --via puts").does("erase");

    job.does("run 1").does("status --check");
  }

  @Test
  void anEraseIsNoProofWhileEventsCanStillArrive() {
    Script job = events(STAY + " ANN");
    Runnable successor =
        () -> job.with(list("ANN")).fails("erase", 2, "CANNOT_ERASE", "After 20").does("run 1");
    job.meeting(Fuse.Trap.at("row", Fuse.Fault.STALL).during(successor)).dies("run 1 --via puts");
    Traces traces = new Traces(job.world, job.job);
    assertThat(traces.of("ANN")).isNotEmpty();

    job.alerts("not erased").fails("erase", 2, "CANNOT_ERASE").alerts("not erased");
    assertThat(traces.of("ANN")).isEmpty();
    job.after(Duration.ofDays(2)).alerts("not erased").followsAdvice().does("status --check");

    assertThat(traces.of("ANN")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"separate, k", "separate, a", "snapshots, k", "snapshots, a"})
  void putsThatArriveAfterAnEraseAreNoticedAndTheAdviceRemovesThem(String kind, String column) {
    Script job = listing(kind, column).has(1, STAY + " ANN=ANN+ANN ghost");
    Runnable successor =
        () -> job.loads(1, STAY).with(list("ANN")).does("erase").then(world -> world.compact(null));
    job.meeting(Fuse.Trap.at("row", Fuse.Fault.STALL).during(successor)).dies("run 1 --via puts");
    Traces traces = new Traces(job.world, job.job);
    assertThat(traces.of("ANN")).isNotEmpty();

    job.alerts("partly loaded").fails("run 1", 2, "KEY_LIST_LOST").followsAdvice();
    job.does("run 1").alerts("not erased").followsAdvice().does("status --check");

    assertThat(traces.of("ANN")).isEmpty();
    job.shows(kind.equals("separate") ? STAY.replaceAll("\\w", "$0#1") : STAY);
  }

  @Test
  void aReplacedSliceLeavesNoKeyInTheFolderOfItsBatch() {
    Script job = listing("separate", "a").has(1, "a=ANN+ANN b=x c=x").has(2, "b=x");
    job.does("backfill 1 2").loads(1, "b=x c=x");

    job.with(list("ANN")).does("erase");

    assertThat(new Traces(job.world, job.job).of("ANN")).isEmpty();
    job.loads(2, "c=x").shows("b#1 c#1 c#2");
  }

  @Test
  void theKeyListOfALostLoadIsNotPassedOver() {
    Script job = listing("snapshots", "a").loads(1, "b=x c=x").then(World::takeSnapshot);
    job.loads(2, "a=ANN+ANN b=x c=x").then(World::restoreSnapshot).with(list("ANN"));

    job.fails("erase", 2, "CANNOT_ERASE", "is lost", "run job.yaml --slice 2026-12-02");
    job.followsAdvice().does("erase");

    assertThat(new Traces(job.world, job.job).of("ANN")).isEmpty();
  }

  @Test
  void aRowOfAJobWithAnotherKeyStays() {
    Script users = listing("snapshots", "k").loads(1, "a b c");
    users.neighbour("two", "snapshots").with(model -> model.keyPrefix = "x").loads(1, "a");
    users.with(list("a", "x", "x#a")).does("erase").shows("b c x#a");
  }
}
