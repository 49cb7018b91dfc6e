package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.Trail;
import io.saltload.merge.Counts;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.Tally;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import io.saltload.problem.SampledCount;
import io.saltload.source.SourceSlice;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Events load in any order, since the cell with the latest time wins whenever it arrives. */
record EventLoads() implements LoadPolicy, Transition {
  @Override
  public List<SourceSlice> select(History history, BackfillRange range, Request request, long now) {
    return range.ready(
        IntStream.range(0, range.size())
            .filter(range::wants)
            .mapToObj(range.sources()::get)
            .toList(),
        request);
  }

  @Override
  public void admit(History history, List<Slice> batch, Slice goal, Request request, long now) {}

  /** A rerun's cells tie with those of the load before, and HBase can break such a tie wrongly. */
  @Override
  public BatchPlan plan(
      History history, List<SourceSlice> batch, long firstTimestamp, boolean marksNulls) {
    List<Slice> slices = batch.stream().map(SourceSlice::slice).toList();
    return new BatchPlan(
        slices,
        new BatchPlan.SourceRows(batch),
        firstTimestamp,
        MergeSpec.KeyRule.EVENTS,
        false,
        BatchPlan.PriorKeys.replaced(slices, history::get),
        BatchPlan.Saving.NOTHING,
        null,
        null,
        new BatchPlan.Recheck(history.entriesOf(slices).stream().map(Entry::slice).toList(), null),
        null);
  }

  @Override
  public BatchPlan comparison(History history, SourceSlice slice, long now) {
    return plan(History.EMPTY, List.of(slice), now, false);
  }

  @Override
  public boolean needsKeyLists() {
    return false;
  }

  @Override
  public long rowsCounted(Counts counts) {
    return counts.rowsLoaded() + counts.rowsEmpty() + counts.rowsExpired();
  }

  @Override
  public Optional<Problem> refusal(Slice slice, Tally tally, Request request) {
    SampledCount dropped = tally.dropped();
    return dropped.count() == 0 || request.accepts(Waiver.DROPPED)
        ? Optional.empty()
        : Optional.of(
            new Problem(
                ErrorCode.DROPPED_KEYS,
                "Slice %s no longer has cells that it loaded, or has them with an earlier time, in %s. A load of events cannot take them back:%s"
                    .formatted(slice, Printable.count(dropped.count(), "key"), dropped.listed()),
                "Correct the source, or pass --accept dropped to leave those cells in the table."));
  }

  @Override
  public Transition load(BatchPlan plan, boolean tableWasEmpty) {
    return this;
  }

  @Override
  public History begin(History history, List<StagedSlice> staged) {
    History.Draft draft = history.edit();
    for (StagedSlice slice : staged) {
      draft
          .put(slice.loading(history.get(slice.slice())))
          .put(slice.slice(), Trail.NONE.beginning(slice.probes(), List.of()));
    }
    return Transition.begun(draft.done(), staged.get(staged.size() - 1).slice());
  }

  @Override
  public History complete(History history, List<StagedSlice> staged) {
    History.Draft draft = history.edit();
    staged.forEach(slice -> draft.put(slice.loaded(history.require(slice.slice()))));
    return draft.done();
  }
}
