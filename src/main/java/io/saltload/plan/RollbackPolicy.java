package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.History;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How loads are taken back. */
public interface RollbackPolicy {
  /** Refuses, before anything is started, if no load of this kind can be. */
  default void admit() {}

  /** How to remove what these slices wrote, or nothing if the table has none of it. */
  Optional<Rollback> unload(History history, List<Slice> slices, Request request);

  /** How to take back the last load, or all back to {@code load}. Nothing if that is done. */
  Optional<Rollback> undo(History history, @Nullable Slice slice, long load, Request request);
}
