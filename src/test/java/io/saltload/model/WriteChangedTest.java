package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.job.Target;
import io.saltload.ledger.Load;
import io.saltload.merge.Watermark;
import io.saltload.model.Fuse.Fault;
import io.saltload.model.Fuse.Trap;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a load of snapshots leaves rows out, and when it must not. */
class WriteChangedTest {
  private static final String ROWS = "a=1 b=1 c=1 d=1 e=1 f=1";

  private static Script job(Duration rewriteAfter, Duration ttl) {
    return Script.of("snapshots", ttl).with(it -> it.rewriteAfter = rewriteAfter);
  }

  private static Script loaded() {
    return job(Target.NEVER, null).with(it -> it.keepLoads = 1).loads(1, ROWS).counts(6, 0, 0, 0);
  }

  private static String rows(int count) {
    return IntStream.range(0, count)
        .mapToObj(key -> "k" + key + "=1")
        .collect(Collectors.joining(" "));
  }

  @Test
  void onlyWhatDiffersIsWrittenAndARowThatWasSkippedCanStillGo() {
    Script job = loaded();
    long first = job.loadOf("a");

    job.loads(2, "a=1 b=2 c=1+tag d=NULL e=1 g=1").counts(1, 2, 2, 0).shows("a=1 b=2 c e g");

    assertThat(List.of(job.loadOf("a"), job.loadOf("e"))).containsOnly(first);
    job.loads(3, "b=2 c=1 d=1 g=1").counts(1, 1, 2, 0).does("verify 3").shows("b c d g");
  }

  @Test
  void aLoadThatChangesNothingWritesNothingAndIsRecorded() {
    Script job = loaded().loads(2, ROWS + " empty=NULL");
    List<MemoryTable.Entry> before = job.world.table.snapshot();

    job.loads(3, ROWS + " empty=NULL").counts(0, 0, 6, 0).does("status 3 3 --check");

    assertThat(job.world.table.snapshot()).isEqualTo(before);
  }

  @Test
  void rowsThatOthersWroteOrDeletedAreWrittenAgainAndOtherColumnsDoNotCount() {
    Script job = loaded().otherWrites("a", "theirs").otherDeletes("b");
    job.then(world -> world.put("c", "d", "b0", "not NULL"))
        .then(world -> world.put("d", "d", "note", "theirs"));

    job.loads(2, ROWS).counts(0, 0, 3, 3).does("verify 2").loads(3, ROWS).counts(0, 0, 6, 0);
  }

  @Test
  void aWriteDuringALoadIsFoundByTheNext() {
    Script job = loaded().has(2, ROWS + " g=1");

    job.meeting(Trap.at("row", Fault.NONE).during(() -> job.otherWrites("a", "theirs")))
        .does("run 2");

    job.loads(3, ROWS + " g=1").counts(0, 0, 6, 1).shows(ROWS + " g");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3})
  void whatASlowClockDatesBeforeTheLastLoadsIsFoundOnce(int quickLoads) {
    Script job = job(Target.NEVER, null).loads(1, ROWS);
    job.then(world -> world.put("c", "d", "b0", "not NULL", world.now() - 5000));
    job.after(Duration.ofDays(1)).does("run 1").counts(0, 0, 5, 1);
    for (int load = 0; load < quickLoads; load++) {
      job.loads(1, ROWS.replace("f=1", "f=quick" + load)).loads(1, ROWS).counts(0, 1, 5, 0);
    }

    job.then(world -> world.put("a", "d", "a", "theirs", world.now() - 5000));
    job.then(world -> world.put("b", "d", "a", null, world.now() - 5000));

    job.does("run 1").counts(0, 0, 4, 2).does("verify 1").does("run 1").counts(0, 0, 6, 0);
  }

  @Test
  void soIsOneThatSlipsInAtAnyStepOfALongLoad() {
    for (int steps = 0; steps < 140; steps++) {
      Script job = loaded().after(Duration.ofDays(1));
      Runnable meanwhile =
          () -> {
            job.world.put("a", "d", "a", "theirs", job.world.now() - 5000);
            job.after(Duration.ofSeconds(11));
          };

      job.meeting(Trap.at(null, Fault.NONE).sparing(steps).during(meanwhile)).does("run 1");

      job.does("run 1").shows(ROWS);
    }
  }

  @Test
  void afterALongLoadThatNobodyDisturbedTheNextDoesNotLookBack() throws IOException {
    Script job = loaded().after(Duration.ofDays(1)).has(2, ROWS + " g=1");

    job.meeting(Trap.at("files", Fault.NONE).during(() -> job.after(Duration.ofSeconds(11))))
        .does("run 2");

    Load load = job.world.services(job.job, Duration.ZERO).ledger().whole().current().load();
    assertThat(load.basis().watermark()).isEqualTo(Watermark.at(job.loadOf("g")));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDeleteThatWasCompactedAwayIsFoundByVerifyAndHealsInTime(boolean waits) {
    Script job = job(Duration.ofDays(3000), null).loads(1, ROWS).otherDeletes("a");
    job.then(world -> world.compact(null))
        .loads(2, ROWS)
        .fails("verify 2", 3, "DIFFERENCES", "--rewrite");

    (waits ? job.after(Duration.ofDays(3000)).does("run 2") : job.followsAdvice()).shows(ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"adopt", "undo", "killed", "mapping", "period", "all", "truncate"})
  void everyRowIsWrittenOnceAfter(String event) {
    Script job = loaded().loads(2, ROWS).has(3, ROWS + " g=1 h=1");
    switch (event) {
      case "killed" -> job.killedHalfWay().dies("run 3");
      case "mapping" -> job.with(it -> it.where = "1 = 1");
      case "period" -> job.with(it -> it.rewriteAfter = Duration.ofDays(3000));
      case "all" ->
          job.with(it -> it.rewriteAfter = null)
              .does("run 2")
              .with(it -> it.rewriteAfter = Target.NEVER);
      case "truncate" -> job.then(World::truncate);
      default -> job.does(event);
    }

    job.does("run 3");

    assertThat(job.world.table().values())
        .extracting(World.Stored::timestamp)
        .containsOnly(job.world.reported.timestamp());
    job.does("run 3").counts(0, 0, 8, 0);
  }

  @Test
  void aRejectedRowIsNeverSkippedLater() {
    Script job = loaded().loads(2, "!" + ROWS).counts(0, 0, 5, 0).shows(ROWS);

    job.loads(3, ROWS).counts(0, 0, 5, 1);
  }

  @Test
  void anUndoBringsBackRowsThatNoLoadSinceHasWritten() {
    Script job = loaded().loads(2, ROWS).loads(3, "a=bad b=1 c=1 z=bad").lacks(1).lacks(2);

    job.does("undo").shows(ROWS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a=2 b=1 c=1 d=1 e=1 f=1", "b=1 c=1 d=1 e=1 f=1", "a=NULL b=1 c=1 d=1 e=1 f=1"})
  void aRestoreIsNoticedThoughOneRowDiffersAndLaterLoadsWroteNothing(String next) {
    String stay = " " + rows(50);
    Script job = job(Target.NEVER, null).loads(1, ROWS + stay).then(World::takeSnapshot);
    job.loads(2, next + stay).loads(3, next + stay).then(World::restoreSnapshot).alerts("lost");

    job.does("adopt").does("run 3").does("verify 3");
  }

  @Test
  void aTruncationIsNoticedOnceTheOnlyRowThatWasWrittenLastHasGone() {
    Script job = loaded().loads(2, ROWS + " g=1").loads(3, ROWS).does("status --check");

    job.then(World::truncate).alerts("lost").does("backfill 3 3").shows(ROWS);
  }

  @Test
  void aStreamThatRewritesTheProbedRowDoesNotHideATruncation() {
    String next = ROWS.replace("a=1", "a=2");
    Script job =
        loaded().loads(2, next).otherWrites("a", "theirs").loads(3, next).counts(0, 0, 5, 1);

    job.then(World::truncate).otherWrites("a", "theirs").alerts("lost");

    job.does("adopt").loads(4, next).shows(next);
  }

  @Test
  void aFamilyThatWasDroppedAndAddedAgainIsFilled() {
    String rows = "a=1+tag b=1+tag c=1";
    Script job = job(Target.NEVER, null).loads(1, rows).then(world -> world.table.empty("t"));

    job.loads(2, rows).counts(0, 0, 1, 2).does("verify 2").loads(3, rows).counts(0, 0, 3, 0);
  }

  @Test
  void cellsThatAnotherJobDeliversLateAreNotLeftInPlace() {
    Script job = loaded().has(2, ROWS);
    Script changes =
        job.neighbour("two", "changes").with(it -> it.deletes = false).has(1, "a=theirs");

    changes.meeting(Trap.at("row", Fault.NONE).during(() -> job.does("run 2"))).does("run 1");

    job.shows(ROWS);
  }

  @Test
  void rowsComeDueEvenlyAndNoneLaterThanTheLimit() {
    Duration limit = Duration.ofDays(10);
    Script job = job(limit, null).loads(1, rows(1000));

    for (int night = 0; night < 25; night++) {
      job.after(Duration.ofDays(1)).does("run 1");

      assertThat(job.world.reported.counts().changes().rewritten()).isBetween(60L, 140L);
      assertThat(job.world.table().values())
          .allMatch(cell -> cell.timestamp() > job.world.reported.timestamp() - limit.toMillis());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 23, 24, 25, 47})
  void noRowExpiresThatAFullLoadWouldHaveKept(int hoursBetweenLoads) {
    Script job = job(Duration.ofDays(30), Duration.ofHours(48)).loads(1, rows(40));

    for (int load = 0; load < 20; load++) {
      job.after(Duration.ofHours(hoursBetweenLoads)).shows(rows(40)).does("run 1");
    }
  }

  @Test
  void neverIsRefusedForCellsThatExpire() {
    job(Target.NEVER, Duration.ofDays(9)).has(1, ROWS).fails("run 1", 2, "UNFIT_FAMILY", "TTL");
  }

  @Test
  void tooManyChangesAreRefusedAndRowsThatAreOnlyRewrittenDoNotCount() {
    Script job =
        job(Target.NEVER, null).with(it -> it.checks = ", max_changed: 50%").loads(1, ROWS);

    job.has(2, "a=2 b=2 c=1 d=1 e=1 g=1").fails("plan 2", 3, "TOO_MANY_CHANGES");
    job.fails(
            "run 2",
            3,
            "TOO_MANY_CHANGES",
            "57.1% of the rows (1 new, 2 changed, 1 removed)",
            "allows 50%")
        .shows(ROWS);

    job.has(2, "a=2 b=2 c=2 d=1 e=1 f=1").does("run 2 --rewrite").counts(0, 3, 0, 3);
    job.has(3, "a b c d e f").does("run 3 --accept changes");
  }

  @Test
  void soTheyAreAfterAnUndo() {
    Script job = loaded().with(it -> it.checks = ", max_changed: 50%");
    job.has(2, "a b c d e f").does("run 2 --accept changes").does("undo");

    job.has(3, "a b c d e f").fails("run 3", 3, "TOO_MANY_CHANGES").loads(3, ROWS);
  }
}
