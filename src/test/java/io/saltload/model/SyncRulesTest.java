package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code sync} loads, waits for and leaves to a person, in memory. */
class SyncRulesTest {
  @Test
  void aNewJobStartsAtItsNewestSliceAndThenGoesPastGaps() {
    Script job = Script.of("separate").has(1, "a").has(2, "b").does("sync").shows("b#2");
    job.has(4, "d").does("sync").shows("b#2 d#4").noted("does not have slice 2026-12-05");
    job.has(3, "c").has(2, "e").does("sync").shows("e#2 c#3 d#4");
  }

  @Test
  void changesAreStartedByHandAndStopAtAGapUntilAPersonPassesIt() {
    Script job = Script.of("changes").has(1, "a").has(2, "b").has(4, "d");
    job.fails("sync", 2, "NOT_STARTED", "saltload backfill job.yaml").does("run 1");
    job.fails("sync", 4, "NO_PARTITION", "2026-12-03").shows("a b");
    job.does("run 4 --accept gaps").has(5, "e").does("sync").shows("a b d e");
  }

  @ParameterizedTest
  @ValueSource(strings = {"separate", "changes"})
  void afterAnEditOnlyTheNewSlicesLoadAndTheAdviceDoesTheRest(String kind) {
    Script job =
        Script.of(kind)
            .loads(1, "a")
            .loads(2, "b")
            .has(3, "c")
            .with(model -> model.where = "1 = 1");
    job.fails("sync --max-slices 1", 3, "TOO_MANY_SLICES", "2 slices");
    assertThat(job.world.table()).hasSize(3);
    job.followsAdvice().does("sync --max-slices 0").does("status --check");
  }

  @Test
  void aHeldLeaseIsAWait() {
    Script job = Script.of("snapshots").loads(1, "a").has(2, "b c");
    job.killedHalfWay().tries("run 2");
    job.does("sync")
        .noted("another run holds the job")
        .after(Duration.ofSeconds(100))
        .does("sync")
        .shows("b c");
  }

  @Test
  void aWithdrawnSliceStaysOutAndADepartedOneNeedsAPerson() {
    Script job = Script.of("separate").loads(1, "a").loads(2, "b").loads(3, "c").does("undo 3");
    job.lacks(2).has(4, "d").fails("sync", 4, "SOURCE_GONE").shows("a#1 b#2 d#4");
    job.followsAdvice().does("sync").shows("a#1 d#4");
  }

  @Test
  void aPartlyLoadedSliceWithoutItsSourceIsNoMereGap() {
    Script job =
        Script.of("separate").has(1, "a b").killedHalfWay().dies("run 1").lacks(1).has(2, "c");
    job.fails("sync", 4, "NO_PARTITION", "unload").does("unload 1").does("sync").shows("c#2");
  }
}
