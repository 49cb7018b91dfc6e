package io.saltload.plan;

import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.JobState;
import io.saltload.ledger.LoadState;
import io.saltload.ledger.RunFiles;
import io.saltload.merge.Counts;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.PriorLoad;
import io.saltload.merge.Tallies;
import io.saltload.merge.Tally;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import io.saltload.source.SourceSlice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Each slice is laid over the earlier ones, so order matters: a slice waits for the one before it,
 * and loading an earlier one again means replaying all that follow.
 */
public record ChangesPolicy(Job job) implements SlicePolicy {

  @Override
  public boolean holdsWholeJob() {
    return true;
  }

  @Override
  public Window window(JobState state, Slice first, Slice last) {
    Slice previous = first.previous(job.zone());
    Slice newest = state.newest();
    return new Window(newest != null && newest.compareTo(previous) < 0 ? newest : previous, null);
  }

  @Override
  public boolean needsWholeHistory(History history, Slice first) {
    Map.Entry<Slice, Entry> before = history.entries().lowerEntry(first);
    return before == null || !before.getValue().is(LoadState.LOADED);
  }

  @Override
  public List<Entry> reliedOn(History history, List<Slice> slices) {
    return Stream.ofNullable(history.current()).toList();
  }

  /** The load that was written last stands for all: a restore cannot spare it and take others. */
  @Override
  public History afterProbing(History history, List<Entry> probed, TableEvidence evidence) {
    Entry current = history.current();
    if (current == null) {
      return history;
    }
    boolean lost =
        evidence.lacksPresent(current.probes()) || evidence.showsAbsent(current.probes());
    if (evidence.empty() ? !lost && !current.suspect() : !lost || current.suspect()) {
      return history;
    }
    return history.with(
        history.entries().values().stream().map(entry -> lost(entry, evidence)).toList());
  }

  /**
   * Its key lists stay even in an empty table, since a restore can bring their keys back. Those
   * that are gone are set aside, and are missed only if that happens.
   */
  private static Entry lost(Entry entry, TableEvidence evidence) {
    Entry.Builder lost = entry.edit().withoutUndo().suspect(!evidence.empty());
    if (!evidence.empty()) {
      return lost.state(LoadState.LOST)
          .rejected(null)
          .addKeyLists(entry.droppedKeyLists())
          .droppedKeyLists(List.of())
          .build();
    }
    List<RunFiles> readable = evidence.readable(entry.keyLists());
    return lost.state(entry.is(LoadState.WITHDRAWN) ? LoadState.WITHDRAWN : LoadState.LOST)
        .probes(entry.probes().afterTruncation())
        .keyLists(readable)
        .addDroppedKeyLists(
            entry.keyLists().stream().filter(list -> !readable.contains(list)).toList())
        .build();
  }

  @Override
  public SliceResult stateOf(History history, SourceSlice source, String mapping, long now) {
    // Once an earlier slice has been loaded again, an expired one is needed on top of it.
    boolean needed =
        history.get(source.slice()) == null && history.entries().lowerKey(source.slice()) != null;
    return Entries.stateOf(needed ? History.EMPTY : history, source, mapping);
  }

  /** All that follows a loaded slice has to be laid over it again. */
  @Override
  public List<SourceSlice> select(History history, BackfillRange range, Request request, long now) {
    List<SourceSlice> wanted = new ArrayList<>();
    boolean replaying = false;
    Slice withdrawn = null;
    for (int at = 0; at < range.size(); at++) {
      SourceSlice source = range.sources().get(at);

      if (range.state(at) == SliceState.WITHDRAWN && !range.wants(at)) {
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
    return BackfillRange.ready(wanted, request);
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

  /** What a slice overwrites can be saved only if no other slice is loaded with it. */
  @Override
  public int largestBatch(int left) {
    return Math.max(1, left - job.target().keepLoads());
  }

  @Override
  public void admit(History history, List<Slice> batch, Slice goal, Request request, long now) {
    Slice first = batch.get(0);
    Entry current = history.current();
    if (current != null && current.suspect()) {
      Slice start = history.entries().firstKey();
      if (request.reloadFrom() == null || request.reloadFrom().compareTo(start) > 0) {
        Slice from = Collections.min(List.of(start, first));
        Entries.requireNotSuspect(
            List.of(current),
            "Replay all of its changes: " + request.suggest().replay(from, last(history, goal)));
      }
    }
    Entries.requireNotOlder(history, first, goal, request);
    Map.Entry<Slice, Entry> before = history.entries().lowerEntry(first);
    if (before == null || request.accepts(Waiver.GAPS)) {
      return;
    }
    Entry earlier = before.getValue();
    Slice previous = first.previous(job.zone());
    if (earlier.is(LoadState.WITHDRAWN)) {
      requireGapsAccepted(history, earlier.slice(), request);
    } else if (!earlier.is(LoadState.LOADED)) {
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

  private static Optional<Slice> firstUnsettled(History history) {
    return history.entries().values().stream()
        .filter(entry -> !entry.is(LoadState.LOADED) && !entry.is(LoadState.WITHDRAWN))
        .map(Entry::slice)
        .findFirst();
  }

  private static Failure missing(Slice first, String lack, Slice from, Slice to, Request request) {
    return new Failure(
        ErrorCode.EARLIER_SLICE_MISSING,
        "Slice %s has changes to the slices before it, and %s.".formatted(first, lack),
        "Wait for it, pass --accept gaps, or catch up: " + request.suggest().backfill(from, to));
  }

  private static Slice last(History history, Slice goal) {
    Slice newest = history.state().newest();
    return newest != null && newest.compareTo(goal) > 0 ? newest : goal;
  }

  /** Changes are laid over whatever is there. */
  @Override
  public UnknownRowCheck unknownRowCheck(History history, List<Slice> batch) {
    return UnknownRowCheck.NONE;
  }

  @Override
  public BatchPlan plan(
      History history, List<SourceSlice> batch, long firstTimestamp, boolean marksNulls) {
    List<Slice> slices = batch.stream().map(SourceSlice::slice).toList();
    List<BatchPlan.PriorKeys> replaced = new ArrayList<>();
    for (Entry entry : history.entriesOf(slices)) {
      replaced.addAll(
          BatchPlan.PriorKeys.of(entry, PriorLoad.Role.REPLACED, slices.indexOf(entry.slice())));
    }
    boolean saves = job.target().keepLoads() > 0 && ChangesLoad.canBeUndone(history, slices);
    return new BatchPlan(
        slices,
        new BatchPlan.SourceRows(batch),
        firstTimestamp,
        MergeSpec.KeyRule.LAYERED,
        marksNulls,
        ChangesUndo.withLaterUndos(replaced, history),
        saves ? BatchPlan.Saving.OVERWRITTEN_CELLS : BatchPlan.Saving.NOTHING);
  }

  @Override
  public long replacedRows(History history, Slice slice) {
    Entry entry = history.get(slice);
    return entry == null ? 0 : entry.wholeRows();
  }

  /** A row of NULLs is a change too: it clears what earlier slices wrote. */
  @Override
  public long rowsCounted(Counts counts) {
    return counts.rowsLoaded() + counts.rowsEmpty() + counts.rowsDeleted();
  }

  @Override
  public List<BatchPlan.PriorKeys> earlierKeys(History history, BatchPlan plan) {
    return history.entries().headMap(plan.last()).values().stream()
        .filter(entry -> !plan.slices().contains(entry.slice()))
        .flatMap(entry -> BatchPlan.PriorKeys.of(entry, PriorLoad.Role.HISTORY, 0).stream())
        .toList();
  }

  @Override
  public Optional<Problem> refuseDrop(
      History history, BatchPlan plan, int position, Tallies tallies, Request request) {
    Slice slice = plan.slices().get(position);
    Tally tally = tallies.of(position);
    Slice from =
        IntStream.range(0, plan.slices().size())
            .mapToObj(at -> tallies.of(at).earliestHidden())
            .filter(Objects::nonNull)
            .reduce(plan.first(), (a, b) -> a.compareTo(b) < 0 ? a : b);
    boolean asked = request.reloadFrom() != null || history.require(slice).is(LoadState.LOST);
    if (asked && from.equals(plan.first())) {
      return Optional.empty();
    }
    return Optional.of(
        new Problem(
            ErrorCode.DROPPED_KEYS,
            ("Slice %s no longer has %s, or some map entries of them. Removing these also"
                    + " removes what earlier slices wrote there:%s")
                .formatted(
                    slice,
                    Printable.count(tally.dropped().count(), "key"),
                    tally.dropped().listed()),
            "Remove them and replay their history: "
                + request.suggest().replay(from, last(history, plan.last()))));
  }

  /** Not if that would leave older values showing. */
  @Override
  public boolean loadsPrefix(History history, Slice first) {
    return history.entries().higherKey(first) == null;
  }

  @Override
  public Transition load(BatchPlan plan, boolean tableWasEmpty) {
    return new ChangesLoad(plan, tableWasEmpty, job.target().keepLoads());
  }

  @Override
  public List<Slice> probeCarriers(History history, List<Slice> batch) {
    return Stream.ofNullable(history.state().current()).toList();
  }

  @Override
  public boolean needsAnyWitness() {
    return true;
  }

  @Override
  public Optional<Comparison> comparison(History history, Slice slice) {
    List<BatchPlan.PriorKeys> later =
        history.entries().tailMap(slice, false).values().stream()
            .filter(entry -> !entry.is(LoadState.LOST))
            .flatMap(entry -> BatchPlan.PriorKeys.leftOut(entry).stream())
            .toList();
    return Optional.of(new Comparison(later, Reach.NOWHERE));
  }

  @Override
  public Optional<Rollback> unload(History history, List<Slice> slices, Request request) {
    Slice first = slices.get(0);
    throw new Failure(
        ErrorCode.CANNOT_UNDO,
        "A slice of changes cannot be unloaded: that would also remove what earlier slices wrote"
            + " to its keys.",
        first.equals(history.state().current())
            ? "Take its load back, which puts the earlier values back: "
                + request.suggest().writing("undo", first)
            : "Correct or empty it in the source, and replay from there: "
                + request.suggest().replay(first, last(history, first)));
  }

  @Override
  public Optional<Rollback> undo(
      History history, @Nullable Slice slice, long load, Request request) {
    Entry current = history.current();
    if (current != null && current.suspect()) {
      Entries.requireNotSuspect(
          List.of(current),
          "Replay all of its changes: "
              + request
                  .suggest()
                  .replay(history.entries().firstKey(), last(history, current.slice())));
    }
    return ChangesUndo.of(history, UndoPoints.toUndo(current, slice, load), request);
  }

  @Override
  public boolean adoptsByKey(Request request) {
    throw new Failure(
        ErrorCode.CANNOT_ADOPT,
        "A job of changes has nothing to adopt: one slice says nothing about the other rows.",
        "Load its slices with `run`. They are laid over what the table has.");
  }

  @Override
  public History adopt(History history, List<AdoptedSlice> found, TableEvidence evidence) {
    return history;
  }

  /** The probes of the job must outlive the entry that happens to have them. */
  @Override
  public History forget(History history, Slice slice) {
    Entry current = history.current();
    History rest = history.without(List.of(slice));
    if (current == null || rest.entries().isEmpty()) {
      return rest.withCurrent(null);
    }
    Entry heir = current.slice().equals(slice) ? rest.entries().lastEntry().getValue() : current;
    return rest.with(
            heir.edit().probes(current.probes()).suspect(current.suspect()).withoutUndo().build())
        .withCurrent(heir.slice());
  }

  @Override
  public String adviceOnLostKeyList(Slice slice, Request request) {
    return Entries.adviceToForget(slice, request);
  }
}
