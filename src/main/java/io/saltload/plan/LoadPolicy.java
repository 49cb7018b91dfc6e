package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.merge.Counts;
import io.saltload.merge.Tallies;
import io.saltload.merge.Tally;
import io.saltload.problem.Problem;
import io.saltload.source.SourceSlice;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which slices are loaded when, and what a load replaces. */
public interface LoadPolicy {
  /** Later than any cell. */
  long END_OF_TIME = Long.MAX_VALUE - 1;

  /** Which slices of a range a backfill loads, given where each stands. */
  List<SourceSlice> select(History history, BackfillRange range, Request request, long now);

  /** Whether a slice may be loaded only after those before it. */
  default boolean isOrdered() {
    return false;
  }

  /** How many of the slices that are left may share a Spark job. */
  default int largestBatch(int left) {
    return left;
  }

  /** Refuses a batch that may not be loaded now. {@code goal} is the command's last slice. */
  void admit(History history, List<Slice> batch, Slice goal, Request request, long now);

  BatchPlan plan(History history, List<SourceSlice> batch, long firstTimestamp, boolean marksNulls);

  /** What {@code verify} holds against the table. No NULL agrees with a value, however new. */
  default BatchPlan comparison(History history, SourceSlice slice, long now) {
    return plan(history, List.of(slice), END_OF_TIME, true);
  }

  /** Whether a slice can be loaded again only with the key lists of its earlier loads. */
  default boolean needsKeyLists() {
    return true;
  }

  /** A refusal of a slice's rows that only this kind has. */
  default Optional<Problem> refusal(Slice slice, Tally tally, Request request) {
    return Optional.empty();
  }

  /** The entry whose load the slice takes the place of. */
  default @Nullable Entry replaced(History history, Slice slice) {
    return history.get(slice);
  }

  /** How many of a slice's rows count towards {@code min_rows}. */
  default long rowsCounted(Counts counts) {
    return counts.rowsLoaded();
  }

  /** Whether the slices before a refused one are loaded without it. */
  default boolean loadsPrefix(History history, Slice first) {
    return true;
  }

  /** What else is hidden if the plan's slices drop keys, or nothing if they hide no other slice. */
  default Optional<DroppedKeys> droppedKeys(History history, BatchPlan plan, Tallies tallies) {
    return Optional.empty();
  }

  /** The ledger's side of a load. {@code tableWasEmpty} speaks of the job's columns. */
  Transition load(BatchPlan plan, boolean tableWasEmpty);
}
