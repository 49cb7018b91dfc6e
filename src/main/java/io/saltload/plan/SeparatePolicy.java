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
import io.saltload.source.SourceSlice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each slice has its own keys, so slices load in any order and side by side. */
public record SeparatePolicy(Job job) implements SlicePolicy {

  @Override
  public boolean holdsWholeJob() {
    return false;
  }

  @Override
  public Window window(JobState state, Slice first, Slice last) {
    return new Window(first, last);
  }

  @Override
  public List<Entry> reliedOn(History history, List<Slice> slices) {
    return history.entriesOf(slices);
  }

  @Override
  public History afterProbing(History history, List<Entry> probed, TableEvidence evidence) {
    return history.with(
        probed.stream().map(entry -> Entries.afterProbing(entry, evidence)).toList());
  }

  @Override
  public SliceResult stateOf(History history, SourceSlice source, String mapping, long now) {
    Slice slice = source.slice();
    Slice firstKept = Retention.firstKept(job, history.state().newest(), now);
    if (firstKept == null) {
      return Entries.stateOf(history, source, mapping);
    }
    if (slice.compareTo(firstKept) < 0) {
      return SliceResult.unloaded(slice, SliceState.RETIRED, "");
    }
    // A slice that a longer retain takes in again is missing, wherever the mark stands.
    return history.get(slice) != null
        ? Entries.stateOf(history, source, mapping)
        : Entries.stateOf(History.EMPTY, source, mapping);
  }

  /** It leaves out what {@code retain} would remove again as soon as the range is loaded. */
  @Override
  public List<SourceSlice> select(History history, BackfillRange range, Request request, long now) {
    Slice newest =
        Stream.concat(
                Stream.ofNullable(history.state().newest()),
                range.sources().stream().filter(SourceSlice::ready).map(SourceSlice::slice))
            .max(Comparator.naturalOrder())
            .orElse(null);
    Slice firstKept = Retention.firstKept(job, newest, now);
    return BackfillRange.ready(
        IntStream.range(0, range.size())
            .filter(range::wants)
            .mapToObj(range.sources()::get)
            .filter(source -> firstKept == null || source.slice().compareTo(firstKept) >= 0)
            .toList(),
        request);
  }

  @Override
  public void admit(History history, List<Slice> batch, Slice goal, Request request, long now) {
    Slice firstKept = Retention.firstKept(job, history.state().newest(), now);
    if (firstKept != null && goal.compareTo(firstKept) < 0) {
      throw new Failure(
          ErrorCode.SLICE_RETIRED,
          "Slice %s is older than target.retain allows: the table keeps slices from %s on."
              .formatted(goal, firstKept),
          "Check the slice. To keep older ones, raise target.retain.");
    }
  }

  @Override
  public UnknownRowCheck unknownRowCheck(History history, List<Slice> batch) {
    List<Slice> unlisted =
        batch.stream()
            .filter(
                slice -> {
                  Entry entry = history.get(slice);
                  return entry == null || entry.is(LoadState.ADOPTED) || entry.keyLists().isEmpty();
                })
            .toList();
    return UnknownRowCheck.of(history.state(), history.entriesOf(batch), false, unlisted);
  }

  @Override
  public BatchPlan plan(
      History history, List<SourceSlice> batch, long firstTimestamp, boolean marksNulls) {
    List<Slice> slices = batch.stream().map(SourceSlice::slice).toList();
    List<BatchPlan.PriorKeys> replaced =
        history.entriesOf(slices).stream()
            .flatMap(
                entry ->
                    BatchPlan.PriorKeys.of(
                        entry, PriorLoad.Role.REPLACED, slices.indexOf(entry.slice()))
                        .stream())
            .toList();
    return new BatchPlan(
        slices,
        new BatchPlan.SourceRows(batch),
        firstTimestamp,
        MergeSpec.KeyRule.ONE_SLICE,
        marksNulls,
        replaced,
        job.target().keepLoads() > 0 ? BatchPlan.Saving.LOADED_ROWS : BatchPlan.Saving.NOTHING);
  }

  @Override
  public long replacedRows(History history, Slice slice) {
    Entry entry = history.get(slice);
    return entry == null ? 0 : entry.wholeRows();
  }

  @Override
  public Transition load(BatchPlan plan, boolean tableWasEmpty) {
    return new Transition() {
      @Override
      public History begin(History history, List<StagedSlice> staged) {
        List<Entry> loading = new ArrayList<>();
        for (StagedSlice slice : staged) {
          Entry replaced = history.get(slice.slice());
          loading.add(
              Entries.loading(replaced, slice)
                  .probes(Entries.expecting(replaced, slice.probes()))
                  .undo(
                      UndoPoints.replacing(
                          replaced, slice, history.state(), job.target().keepLoads()))
                  .build());
        }
        return history.with(loading).with(Entries.begun(history.state(), plan.last(), null));
      }

      @Override
      public History complete(History history, List<StagedSlice> staged) {
        return history.with(
            staged.stream()
                .map(slice -> Entries.loaded(history.require(slice.slice()), slice).build())
                .toList());
      }
    };
  }

  @Override
  public List<Slice> probeCarriers(History history, List<Slice> batch) {
    return batch;
  }

  @Override
  public Optional<Comparison> comparison(History history, Slice slice) {
    return Optional.of(new Comparison(List.of(), Reach.KEY_PREFIXES));
  }

  @Override
  public Optional<Rollback> unload(History history, List<Slice> slices, Request request) {
    Entries.requireNotSuspect(history.entriesOf(slices), Entries.adoptFirst(request));
    return Removal.of(history.entriesOf(slices), false);
  }

  @Override
  public Optional<Rollback> undo(
      History history, @Nullable Slice slice, long load, Request request) {
    if (slice == null) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "Each slice of this job has a last load of its own.",
          "Say which one to undo with --slice.");
    }
    Entries.requireNotSuspect(history.entriesOf(List.of(slice)), Entries.adoptFirst(request));
    Entry entry = history.get(slice);
    return Restoration.of(
        entry, UndoPoints.toUndo(entry, slice, load), (after, shown) -> after.withCurrent(null));
  }

  @Override
  public boolean adoptsByKey(Request request) {
    if (job.partsHoldingSlice() == 0) {
      throw new Failure(
          ErrorCode.CANNOT_ADOPT,
          "The job's slices are separate and its key does not have the slice in it, so nothing"
              + " tells which slice a row belongs to.",
          "Load with --accept unknown-rows to leave the rows as they are. If a key list is lost,"
              + " `forget` its slice first.");
    }
    return true;
  }

  @Override
  public History adopt(History history, List<AdoptedSlice> found, TableEvidence evidence) {
    Map<Slice, Entry> entries = new TreeMap<>();
    for (Entry entry : history.entries().values()) {
      entries.put(entry.slice(), Entries.withNoRows(entry, evidence));
    }
    found.forEach(
        slice -> entries.put(slice.slice(), slice.over(history.get(slice.slice()), evidence)));
    return history.with(entries.values()).withCurrent(null);
  }

  @Override
  public History forget(History history, Slice slice) {
    return history.without(List.of(slice)).withCurrent(null);
  }

  @Override
  public String adviceOnLostKeyList(Slice slice, Request request) {
    return job.partsHoldingSlice() > 0
        ? Entries.adviceOnLostKeyList(request)
        : Entries.adviceToForget(slice, request);
  }
}
