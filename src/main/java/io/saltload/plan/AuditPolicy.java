package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.JobState;
import io.saltload.ledger.Probes;
import io.saltload.merge.VisibleCells;
import io.saltload.source.SourceSlice;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a job's history answers for what the table shows. */
public interface AuditPolicy {

  /** How a scan of the table tells which slice a row belongs to. */
  enum Attribution {
    /** All of the job's rows are those of one slice. */
    ONE_SLICE,
    BY_KEY,
    /** Only a load's timestamp tells, so rows that the job did not write belong to none. */
    BY_TIMESTAMP,
    /** Cells have their rows' times, so nothing tells them from those of other writers. */
    NONE
  }

  /** With a null {@code to}, up to the last entry. */
  record Window(Slice from, @Nullable Slice to) {}

  Attribution attribution();

  /**
   * Whether a slice is all of its keys' rows, so that the job owns them and a load replaces them.
   */
  boolean ownsKeys();

  /** Whether a run keeps others off all slices, and not only off its own. */
  default boolean holdsWholeJob() {
    return true;
  }

  /** The part of the table that a write of the slice can change, under which its trail is kept. */
  default Slice scopeOf(Slice slice) {
    return Slice.WHOLE;
  }

  /** The entries of the last writes to these slices' scopes. */
  default List<Entry> holdersOf(History history, List<Slice> slices) {
    return Stream.ofNullable(history.current()).toList();
  }

  default @Nullable Entry holderOf(History history, Slice slice) {
    return holdersOf(history, List.of(slice)).stream().findAny().orElse(null);
  }

  /** The entries that a command on these slices reads, besides the current one. */
  Window window(JobState state, Slice first, Slice last);

  /** Whether the window was not enough after all. That happens only when something is amiss. */
  default boolean needsWholeHistory(History history, Slice first) {
    return false;
  }

  /** The history with the losses that the evidence shows for these slices. */
  History afterProbing(History history, List<Slice> slices, TableEvidence evidence);

  /** The probes to keep once a load that began at {@code timestamp} has finished. */
  default Probes settle(Probes probes, long timestamp, VisibleCells cells) {
    return probes.settle(timestamp, cells);
  }

  /** Where a slice stands. */
  SliceResult stateOf(History history, SourceSlice source, String mapping, long now);

  /** The key lists of the slices that have since written to some of this one's keys. */
  default List<BatchPlan.PriorKeys> laterKeys(History history, Slice slice) {
    return List.of();
  }

  /** Sets a whole history in order whose entries were moved in or out, given the last write. */
  History reconcile(History history, @Nullable Slice current);
}
