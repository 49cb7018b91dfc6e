package io.saltload.plan;

import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.JobState;
import io.saltload.ledger.LoadState;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.PriorLoad;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.source.SourceSlice;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Each slice is the whole table. One entry, the current, has the key lists of all that the table
 * may show. Those before it are superseded, and those after it need a replay.
 */
public record SnapshotsPolicy(Job job) implements SlicePolicy {

  @Override
  public boolean holdsWholeJob() {
    return true;
  }

  @Override
  public Window window(JobState state, Slice first, Slice last) {
    Slice current = state.current();
    boolean earlier =
        current != null && current.grain() == first.grain() && current.compareTo(first) < 0;
    return new Window(earlier ? Objects.requireNonNull(current) : first, null);
  }

  @Override
  public List<Entry> reliedOn(History history, List<Slice> slices) {
    return Stream.ofNullable(history.current()).toList();
  }

  @Override
  public History afterProbing(History history, List<Entry> probed, TableEvidence evidence) {
    return history.with(
        probed.stream().map(entry -> Entries.afterProbing(entry, evidence)).toList());
  }

  @Override
  public SliceResult stateOf(History history, SourceSlice source, String mapping, long now) {
    Slice slice = source.slice();
    if (isSuperseded(history, slice)) {
      Entry entry = history.get(slice);
      return entry == null
          ? SliceResult.unloaded(slice, SliceState.SUPERSEDED, "")
          : SliceResult.of(entry, SliceState.SUPERSEDED, "");
    }
    return Entries.stateOf(history, source, mapping);
  }

  private static boolean isSuperseded(History history, Slice slice) {
    Slice current = history.state().current();
    return current != null && slice.compareTo(current) < 0;
  }

  /** Only the newest, since nothing of the others would remain. */
  @Override
  public List<SourceSlice> select(History history, BackfillRange range, Request request, long now) {
    boolean passedWithdrawn = false;
    for (int at = range.size() - 1; at >= 0; at--) {
      SourceSlice source = range.sources().get(at);
      boolean isCurrent = source.slice().equals(history.state().current());
      SliceState state = range.state(at);
      boolean wanted = range.wants(at) || state == SliceState.SUPERSEDED;
      if (!wanted && (isCurrent || state != SliceState.WITHDRAWN)) {
        break;
      }
      // After an undo, the snapshot to keep up to date is the one that it put back.
      if (!wanted || (passedWithdrawn && !isCurrent)) {
        passedWithdrawn = true;
        continue;
      }
      if (state == SliceState.SUPERSEDED) {
        Entries.requireNotOlder(history, source.slice(), source.slice(), request);
      }
      if (!BackfillRange.ready(List.of(source), request).isEmpty()) {
        return List.of(source);
      } else if (isCurrent) {
        break;
      }
    }
    return List.of();
  }

  @Override
  public void admit(History history, List<Slice> batch, Slice goal, Request request, long now) {
    Entries.requireNotOlder(history, goal, goal, request);
  }

  @Override
  public UnknownRowCheck unknownRowCheck(History history, List<Slice> batch) {
    return UnknownRowCheck.of(history.state(), reliedOn(history, batch), true, List.of());
  }

  @Override
  public BatchPlan plan(
      History history, List<SourceSlice> batch, long firstTimestamp, boolean marksNulls) {
    Entry current = history.current();
    return new BatchPlan(
        List.of(batch.get(0).slice()),
        new BatchPlan.SourceRows(batch),
        firstTimestamp,
        MergeSpec.KeyRule.ONE_SLICE,
        marksNulls,
        current == null ? List.of() : BatchPlan.PriorKeys.of(current, PriorLoad.Role.REPLACED, 0),
        job.target().keepLoads() > 0 ? BatchPlan.Saving.LOADED_ROWS : BatchPlan.Saving.NOTHING);
  }

  @Override
  public long replacedRows(History history, Slice slice) {
    Entry current = history.current();
    return current == null ? 0 : current.wholeRows();
  }

  @Override
  public Transition load(BatchPlan plan, boolean tableWasEmpty) {
    return new Transition() {
      @Override
      public History begin(History history, List<StagedSlice> staged) {
        StagedSlice slice = staged.get(0);
        Entry replaced = history.current();
        Entry loading =
            Entries.loading(replaced, slice)
                .probes(Entries.expecting(replaced, slice.probes()))
                .undo(
                    UndoPoints.replacing(
                        replaced, slice, history.state(), job.target().keepLoads()))
                .build();
        return around(history.with(loading), slice.slice())
            .with(Entries.begun(history.state(), slice.slice(), slice.slice()));
      }

      @Override
      public History complete(History history, List<StagedSlice> staged) {
        StagedSlice slice = staged.get(0);
        return history.with(Entries.loaded(history.require(slice.slice()), slice).build());
      }
    };
  }

  /** Sets the other entries' states, now that {@code current} has taken over their key lists. */
  private static History around(History history, Slice current) {
    List<Entry> changed = new ArrayList<>();
    List<Slice> unnamed = new ArrayList<>();
    for (Entry entry : history.entries().values()) {
      int order = entry.slice().compareTo(current);
      LoadState later = entry.rejected() == null ? LoadState.NEEDS_REPLAY : LoadState.WITHDRAWN;
      Entry bare =
          Entry.of(
                  entry.slice(),
                  order < 0 ? LoadState.SUPERSEDED : later,
                  entry.load().withoutSavedRows())
              .edit()
              .rejected(entry.rejected())
              .build();
      if (entry.slice().grain() != current.grain()) {
        unnamed.add(entry.slice());
      } else if (order != 0 && !bare.equals(entry)) {
        changed.add(bare);
      }
    }
    return history.with(changed).without(unnamed);
  }

  @Override
  public List<Slice> probeCarriers(History history, List<Slice> batch) {
    return Stream.ofNullable(history.state().current()).toList();
  }

  @Override
  public Optional<Comparison> comparison(History history, Slice slice) {
    return isSuperseded(history, slice)
        ? Optional.empty()
        : Optional.of(new Comparison(List.of(), Reach.WHOLE_TABLE));
  }

  @Override
  public Optional<Rollback> unload(History history, List<Slice> slices, Request request) {
    Entry current = history.current();
    if (current == null || !slices.contains(current.slice())) {
      return Optional.empty();
    }
    Entries.requireNotSuspect(List.of(current), Entries.adoptFirst(request));
    if (!current.keyLists().isEmpty() && !request.accepts(Waiver.SHRINK)) {
      throw new Failure(
          ErrorCode.SHRUNK,
          "Slice %s is the snapshot that the table shows, so unloading it removes all %s of the job."
              .formatted(current.slice(), Printable.count(current.wholeRows(), "row")),
          "Pass --accept shrink if that is meant. To go back to the snapshot before it: "
              + request.suggest().writing("undo", current.slice()));
    }
    return Removal.of(List.of(current), false);
  }

  @Override
  public Optional<Rollback> undo(
      History history, @Nullable Slice slice, long load, Request request) {
    Entries.requireNotSuspect(reliedOn(history, List.of()), Entries.adoptFirst(request));
    Entry current = history.current();
    return Restoration.of(
        current,
        UndoPoints.toUndo(current, slice, load),
        (after, shown) -> around(after, shown).withCurrent(shown));
  }

  @Override
  public boolean adoptsByKey(Request request) {
    return false;
  }

  /** Rows that are adopted before any load belong to no slice, and go under the id "whole". */
  @Override
  public History adopt(History history, List<AdoptedSlice> found, TableEvidence evidence) {
    Entry current = history.current();
    if (found.isEmpty()) {
      return current == null ? history : history.with(Entries.withNoRows(current, evidence));
    }
    AdoptedSlice rows = found.get(0);
    Slice slice = current == null ? rows.slice() : current.slice();
    return history.with(rows.as(slice).over(current, evidence)).withCurrent(slice);
  }

  @Override
  public History forget(History history, Slice slice) {
    History rest = history.without(List.of(slice));
    return slice.equals(history.state().current())
        ? rest.with(rest.state().withUnknownRows(JobState.UnknownRows.UNCHECKED, 0))
            .withCurrent(null)
        : rest.withCurrent(rest.state().current());
  }

  @Override
  public String adviceOnLostKeyList(Slice slice, Request request) {
    return Entries.adviceOnLostKeyList(request);
  }
}
