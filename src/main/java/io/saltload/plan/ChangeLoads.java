package io.saltload.plan;

import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.RunFiles;
import io.saltload.merge.Counts;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.Tallies;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.source.SourceSlice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Each slice is laid over the earlier ones, so order matters: a slice waits for the one before it,
 * and loading an earlier one again means replaying all that follow.
 */
record ChangeLoads(Job job) implements LoadPolicy {

  /** All that follows a loaded slice has to be laid over it again. */
  @Override
  public List<SourceSlice> select(History history, BackfillRange range, Request request, long now) {
    List<SourceSlice> wanted = new ArrayList<>();
    boolean replaying = false;
    Slice withdrawn = null;
    for (int at = 0; at < range.size(); at++) {
      SourceSlice source = range.sources().get(at);
      if (range.isWithdrawn(at) && !range.wants(at)) {
        withdrawn = withdrawn == null ? source.slice() : withdrawn;
        if (replaying && !history.require(source.slice()).keyLists().isEmpty()) {
          requireGapsAccepted(history, withdrawn, request);
        }
      } else if (range.wants(at) || replaying) {
        if (withdrawn != null) {
          requireGapsAccepted(history, withdrawn, request);
        }
        wanted.add(source);
        replaying |= source.ready();
      }
    }
    if (wanted.isEmpty()) {
      requireNotSuspect(
          history,
          range.sources().get(0).slice(),
          range.sources().get(range.size() - 1).slice(),
          request);
    }
    return range.ready(wanted, request);
  }

  private static void requireGapsAccepted(History history, Slice withdrawn, Request request) {
    if (!request.accepts(Waiver.GAPS)) {
      Slice from = Collections.min(List.of(withdrawn, firstUnsettled(history).orElse(withdrawn)));
      Slice to = last(history, withdrawn);
      throw new Failure(
          ErrorCode.EARLIER_SLICE_MISSING,
          "The load of slice %s was withdrawn, and changes cannot be loaded past it."
              .formatted(withdrawn),
          "Pass --accept gaps to go on without it. Or correct its source and load it: "
              + (from.equals(to)
                  ? request.suggest().writing("run", withdrawn)
                  : request.suggest().replay(from, to)));
    }
  }

  @Override
  public boolean isOrdered() {
    return true;
  }

  /** What a slice overwrites can be saved only if no other slice is loaded with it. */
  @Override
  public int largestBatch(int left) {
    return Math.max(1, left - job.target().keepLoads());
  }

  @Override
  public void admit(History history, List<Slice> batch, Slice goal, Request request, long now) {
    Slice first = batch.get(0);
    requireNotSuspect(history, first, goal, request);
    Refusals.requireNotOlder(history, first, goal, request);
    Map.Entry<Slice, Entry> before = history.entries().lowerEntry(first);
    if (before == null || request.accepts(Waiver.GAPS)) {
      return;
    }
    Entry earlier = before.getValue();
    Slice previous = first.previous(job.zone());
    if (earlier.withdrawal() != null) {
      requireGapsAccepted(history, earlier.slice(), request);
    } else if (!earlier.isLoaded()) {
      Slice from = firstUnsettled(history).orElse(earlier.slice());
      throw missing(
          first,
          earlier.slice() + " is not wholly in the table",
          from,
          last(history, goal),
          request);
    } else if (!earlier.slice().equals(previous) && history.get(first) == null) {
      Slice from = earlier.slice().next(job.zone());
      throw missing(first, previous + " has not been loaded", from, last(history, goal), request);
    }
  }

  /** After a restore, only a replay from the first slice is sure to leave no older value. */
  static void requireNotSuspect(History history, Slice first, Slice goal, Request request) {
    Entry current = history.current();
    if (current != null && history.trail(Slice.WHOLE).suspect()) {
      Slice start = history.entries().firstKey();
      if (request.reloadFrom() == null || request.reloadFrom().compareTo(start) > 0) {
        Slice from = Collections.min(List.of(start, first));
        throw Refusals.lost(
            current,
            "Replay all of its changes: " + request.suggest().replay(from, last(history, goal)));
      }
      if (history.keyLists().anyMatch(RunFiles::adopted) && !request.accepts(Waiver.UNKNOWN_ROWS)) {
        throw Refusals.lost(
            current,
            "Its key lists were rebuilt, so they may lack cells that have come back. Truncate the table and backfill, or pass --accept unknown-rows to leave those.");
      }
    }
  }

  private static Optional<Slice> firstUnsettled(History history) {
    return history.entries().values().stream()
        .filter(entry -> !entry.isWhole())
        .map(Entry::slice)
        .findFirst();
  }

  private static Failure missing(Slice first, String lack, Slice from, Slice to, Request request) {
    return new Failure(
        ErrorCode.EARLIER_SLICE_MISSING,
        "Slice %s has changes to the slices before it, and %s.".formatted(first, lack),
        "Wait for it, pass --accept gaps, or catch up: " + request.suggest().backfill(from, to));
  }

  static Slice last(History history, Slice goal) {
    Slice newest = history.state().newest();
    return newest != null && newest.compareTo(goal) > 0 ? newest : goal;
  }

  @Override
  public BatchPlan plan(
      History history, List<SourceSlice> batch, long firstTimestamp, boolean marksNulls) {
    List<Slice> slices = batch.stream().map(SourceSlice::slice).toList();
    boolean saves = job.target().keepLoads() > 0 && ChangesLoad.canBeUndone(history, slices);
    return new BatchPlan(
        slices,
        new BatchPlan.SourceRows(batch),
        firstTimestamp,
        job.target().keepsNulls() ? MergeSpec.KeyRule.PATCHED : MergeSpec.KeyRule.LAYERED,
        marksNulls && !job.target().keepsNulls(),
        ChangeRollbacks.withLaterUndos(BatchPlan.PriorKeys.replaced(slices, history::get), history),
        saves ? BatchPlan.Saving.OVERWRITTEN_CELLS : BatchPlan.Saving.NOTHING,
        null,
        null,
        BatchPlan.Recheck.NONE,
        null);
  }

  /** A row of NULLs is a change too: it clears what earlier slices wrote. */
  @Override
  public long rowsCounted(Counts counts) {
    return counts.rowsLoaded() + counts.rowsEmpty() + counts.rowsDeleted();
  }

  /** Not if that would leave older values showing. */
  @Override
  public boolean loadsPrefix(History history, Slice first) {
    return history.entries().higherKey(first) == null;
  }

  @Override
  public Optional<DroppedKeys> droppedKeys(History history, BatchPlan plan, Tallies tallies) {
    return DroppedKeys.of(history, plan, tallies);
  }

  @Override
  public Transition load(BatchPlan plan, boolean tableWasEmpty) {
    return new ChangesLoad(plan, tableWasEmpty, job.target().keepLoads());
  }
}
