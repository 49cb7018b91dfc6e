package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.model.Fuse.Fault;
import io.saltload.model.Fuse.Trap;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Index tables in histories that are written out. */
class IndexesTest {
  private static Script job(String kind, int indexes) {
    return Script.of(kind).with(it -> it.indexes = indexes).with(it -> it.keepLoads = 1);
  }

  private static void assertIndexed(Script script, int day) {
    assertThat(new IndexOracle(script.world, script.job).differences(day)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "separate, 1, run 1",
    "snapshots, 2, run 1",
    "separate, 2, undo 1",
    "snapshots, 1, undo",
    "separate, 2, unload 1"
  })
  void aCommandThatFailsAtAnyStepIsFinishedByItself(String kind, int indexes, String command) {
    boolean failed = true;
    for (int step = 0; failed || step % 50 != 0; step++) {
      Script script =
          job(kind, indexes)
              .loads(1, "a=1 b=1 c=1")
              .loads(1, "a=2 b=1 d=1")
              .has(1, "a=3 c=1 d=NULL e=1");
      Fault fault = step % 2 == 0 ? Fault.KILL : Fault.ERROR;
      failed = script.meeting(new Trap(null, step, fault, () -> {})).tries(command).exit() != 0;

      script.after(Duration.ofSeconds(100)).does(command);

      assertIndexed(script, 1);
    }
  }

  @Test
  void aRejectedRowKeepsItsIndexRowUntilItGoes() {
    Script script =
        job("snapshots", 1).loads(1, "a=1 b=1 c=1").loads(2, "!a=2 b=2 c=1").does("verify 2");
    assertThat(script.world.index(1).keys()).contains("1#a");
    assertIndexed(script, 2);

    assertIndexed(script.loads(3, "b=2 c=1"), 3);
  }

  @Test
  void anIndexThatIsAddedIsFilledByABackfillAndCannotKeepRejectedRows() {
    Script script =
        job("separate", 0).loads(1, "a=1 b=1").loads(2, "a=1 b=1").with(it -> it.indexes = 1);

    script
        .has(2, "!a=1 b=1")
        .alerts("stale")
        .fails("backfill 1 2", 3, "REJECTED_ROWS", "index rows cannot be made");
    script.has(2, "b=1").does("backfill 1 2").does("status --check");

    assertIndexed(script, 1);
    assertIndexed(script, 2);
  }

  @Test
  void anIndexThatLeavesIsLeftAloneAndMustBeEmptiedToComeBack() {
    Script script = job("separate", 1).loads(1, "a=1").loads(2, "a=1");
    Map<String, World.Stored> before = script.world.index(1).table();

    script.with(it -> it.indexes = 0).loads(2, "a=2");

    assertThat(script.world.index(1).table()).isEqualTo(before);
    script.with(it -> it.indexes = 1).fails("backfill 1 2", 2, "UNKNOWN_ROWS", "truncate this one");
    script.then(world -> world.index(1).truncate()).does("backfill 1 2");
    assertIndexed(script, 1);
    assertIndexed(script, 2);
  }

  @Test
  void aLossInAnIndexAloneIsALossOfTheSlice() {
    Script script =
        job("snapshots", 2).loads(1, "a=1 b=1").then(world -> world.index(1).takeSnapshot());

    script
        .loads(2, "a=2 c=1")
        .then(world -> world.index(1).restoreSnapshot())
        .alerts("lost")
        .followsAdvice();

    assertIndexed(script.does("status --check"), 2);
  }

  @Test
  void aRestoreIsNoticedAfterALoadThatIndexedNoRow() {
    Script script = job("separate", 1).loads(1, "a=1").then(world -> world.index(1).takeSnapshot());
    script
        .then(MemoryWorld::truncate)
        .then(world -> world.index(1).truncate())
        .loads(1, "a=NULL+p b=NULL+p");

    script.then(world -> world.index(1).restoreSnapshot()).alerts("lost").followsAdvice();

    assertIndexed(script, 1);
  }

  @Test
  void anIndexThatCameBackIsScannedForSlicesThatItDidNotHave() {
    Script script = job("separate", 1).loads(1, "a=1").then(world -> world.index(1).takeSnapshot());
    script.with(it -> it.indexes = 0).loads(1, "b=1").then(world -> world.index(1).truncate());
    script
        .with(it -> it.indexes = 1)
        .loads(2, "a=1")
        .then(world -> world.index(1).restoreSnapshot());

    assertIndexed(script.does("run 1"), 1);
  }

  @Test
  void adoptedRowsRaiseAnAlertUntilTheyAreIndexed() {
    Script script = job("separate", 1).otherWrites("a#1", "old").has(1, "a=1").does("adopt");

    script.alerts("stale").followsAdvice().does("status --check");

    assertIndexed(script, 1);
  }

  @Test
  void verifyFindsAStrayIndexRowAndItsAdviceRemovesIt() {
    Script script = job("separate", 1).loads(1, "a=1");
    script
        .world
        .index(1)
        .add(new MemoryTable.Entry("9#z#2026-12-01", "e", "_slice", 5, "2026-12-01"));

    script
        .fails("verify 1", 3, "DIFFERENCES", "in the index t_1 but not in the source")
        .followsAdvice()
        .does("verify 1");

    assertIndexed(script, 1);
  }

  @Test
  void aSliceIsForgottenOnlyWithoutItsRows() {
    job("separate", 1)
        .loads(1, "a=1")
        .fails("forget 1", 2, "BAD_ARGUMENT", "indexes")
        .followsAdvice()
        .does("forget 1");
  }
}
