package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.command.RunFolders;
import io.saltload.model.Fuse.Fault;
import io.saltload.model.Fuse.Trap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables, key lists and runs that are lost, and their repairs. */
class LossTest {
  @Test
  void aRowThatARejectKeptIsNotForgottenWithItsKeyList() {
    Script job =
        Script.of("separate").with(it -> it.dayInKey = false).loads(1, "a b c").loads(1, "!a b c");

    job.then(MemoryWorld::loseWorkDir).does("adopt").alerts("lost").has(1, "b c");

    job.fails("run 1", 2, "LOAD_LOST", "such as a")
        .then(MemoryWorld::truncate)
        .does("run 1")
        .shows("b c");
  }

  @Test
  void anotherJobsCellsOnTheSameKeysDoNotHideATruncation() {
    Script one = Script.of("separate").loads(1, "a b");
    Script two =
        one.neighbour("two", "separate")
            .with(job -> job.family = "e")
            .with(job -> job.mapFamily = "u");

    two.then(World::truncate).loads(1, "a b");

    assertThat(one.does("backfill 1 1").world.table())
        .containsKeys("b#2026-12-01 d:a", "b#2026-12-01 e:a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"snapshots", "changes"})
  void aRestoredSnapshotDoesNotBringADroppedRowBack(String kind) {
    Script job = Script.of(kind).loads(1, "a b c").then(World::takeSnapshot);
    job.has(1, "a c").does("backfill 1 1 --reload").then(World::restoreSnapshot).shows("a b c");

    job.fails("run 1", 2, "LOAD_LOST").followsAdvice().does("run 1").shows("a c");
  }

  @ParameterizedTest
  @CsvSource({"separate, #1", "snapshots, ''", "changes, ''"})
  void aProgramThatRewritesEveryProbedCellDoesNotHideARestore(String kind, String day) {
    Script job = Script.of(kind).loads(1, "a b c d e f g h i j").then(World::takeSnapshot);
    job.has(1, "a").does("backfill 1 1 --reload --accept shrink").then(World::restoreSnapshot);

    for (String key : "a b c d e f g h i j".split(" ")) {
      job.otherWrites(key + day, "streamed");
    }

    job.alerts("lost");
  }

  @ParameterizedTest
  @CsvSource({"separate, #1", "snapshots, ''", "changes, ''"})
  void aLoadThatOthersHaveOverwrittenIsNotLost(String kind, String day) {
    Script job = Script.of(kind).loads(1, "a").otherWrites("a" + day, "streamed");

    job.then(world -> world.compact(null)).does("backfill 1 1").shows("a" + day + "=streamed");
  }

  @Test
  void aRestoreOverAnEmptySnapshotIsNoticedUnderNewerCellsAndSettledByAnAdoption() {
    Script job = Script.of("snapshots").loads(1, "a").then(World::takeSnapshot);
    job.has(2, "").does("run 2 --accept shrink").then(World::restoreSnapshot);

    job.otherWrites("a", "streamed").alerts("lost").does("adopt").does("run 2 --accept shrink");

    job.shows("").does("status --check");
  }

  @Test
  void aLoadThatARestoreHasLeftUnderNewerCellsIsNotLost() {
    Script job = Script.of("changes").loads(1, "a").then(World::takeSnapshot);

    job.then(World::restoreSnapshot).otherWrites("a", "streamed").does("backfill 1 1");

    job.shows("a=streamed");
  }

  @ParameterizedTest
  @CsvSource({"separate, a#1 b#2", "changes, a b"})
  void truncatingAndBackfillingRepairsALostWorkDirectory(String kind, String rows) {
    Script job = Script.of(kind).loads(1, "a").loads(2, "b").then(World::loseWorkDir);

    job.fails("run 2", 2, "KEY_LIST_LOST", "truncate the table and backfill");

    job.then(World::truncate).does("backfill 1 2 --batch 1").shows(rows);
  }

  @Test
  void theLostKeyListsOfChangesAreRebuiltAndACorrectionThenReplaysAll() {
    Script job = Script.of("changes").loads(1, "a=one k=one").loads(2, "-a k=two x");
    job.then(World::loseWorkDir).fails("run 2", 2, "KEY_LIST_LOST").followsAdvice().loads(3, "y");

    job.has(2, "z").fails("backfill 2 3 --reload", 3, "DROPPED_KEYS", "--from 2026-12-01");

    job.followsAdvice().shows("a=one k=one y z");
  }

  @Test
  void soAreThoseOfSeparateSlicesWhoseKeyLacksTheSlice() {
    Script job =
        Script.of("separate").with(it -> it.dayInKey = false).loads(1, "a b").loads(2, "c");
    job.then(World::loseWorkDir).has(1, "a").fails("run 1", 2, "KEY_LIST_LOST").followsAdvice();

    job.does("run 1").shows("a c").has(3, "c").fails("run 3", 3, "DUPLICATE_KEYS");
  }

  @Test
  void aReplacementCoversWhatHalfFinishedRunsLeft() {
    Script job = Script.of("separate").loads(1, "a first");
    job.has(1, "half way").killedHalfWay().dies("run 1");
    job.has(1, "never a").meeting(Trap.at("row", Fault.KILL)).dies("run 1");

    job.loads(1, "a b").shows("a#1 b#1");

    assertThat(job.world.folders).hasSize(1);
  }

  @Test
  void aChangedLayoutNeedsAnEmptyTable() {
    Script job = Script.of("separate").loads(1, "a").with(it -> it.keyPrefix = "new");

    job.fails("run 1", 2, "LAYOUT_CHANGED").then(World::truncate).does("run 1").shows("new#a#1");
  }

  @Test
  void withNoSavedRowsAnUndoNeedsTheSourceAsItWas() {
    Script job = Script.of("snapshots").loads(1, "a=good").loads(2, "a junk");
    job.does("undo").does("backfill 1 2").shows("a=good");

    job.loads(2, "a more").has(1, "a new").fails("undo", 2, "CANNOT_UNDO").shows("a more");

    job.does("status 2 2 --check").fails("unload 2", 3, "SHRUNK", "--accept shrink");
  }

  @Test
  void anUndoThatFindsItsRowsDamagedLeavesTheLoadAsItWas() {
    Script job =
        Script.of("snapshots").with(it -> it.keepLoads = 1).loads(1, "a").loads(2, "b").lacks(1);
    job.world
        .folders
        .values()
        .forEach(folder -> folder.damaged.add(RunFolders.FileKind.SAVED_ROWS));

    job.fails("undo", 2, "CANNOT_UNDO", "damaged").does("status --check").loads(3, "c");
  }
}
