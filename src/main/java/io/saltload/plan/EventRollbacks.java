package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.History;
import io.saltload.problem.Failure;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** No load of events can be taken back. */
record EventRollbacks() implements RollbackPolicy {
  @Override
  public void admit() {
    throw refusal();
  }

  @Override
  public Optional<Rollback> unload(History history, List<Slice> slices, Request request) {
    throw refusal();
  }

  @Override
  public Optional<Rollback> undo(
      History history, @Nullable Slice slice, long load, Request request) {
    throw refusal();
  }

  private static Failure refusal() {
    return UndoPoints.cannot(
        "A load of events cannot be taken back. A delete marker would also hide what a stream wrote, and every later load of those times.",
        "Correct the source and `run` the slice again, which replaces the values of the same times.");
  }
}
