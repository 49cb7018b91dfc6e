package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.Load;
import io.saltload.ledger.Trail;
import io.saltload.ledger.UndoPoint;
import io.saltload.merge.MergeSpec;
import io.saltload.source.SourceSlice;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A load whose slices each take the place of all that their scopes have. */
record ReplacingLoad(ReplacingAudit audit, int keepLoads) implements Transition {

  BatchPlan plan(
      History history, List<SourceSlice> batch, long firstTimestamp, boolean marksNulls) {
    List<Slice> slices = batch.stream().map(SourceSlice::slice).toList();
    return new BatchPlan(
        slices,
        new BatchPlan.SourceRows(batch),
        firstTimestamp,
        MergeSpec.KeyRule.ONE_SLICE,
        marksNulls,
        BatchPlan.PriorKeys.replaced(slices, slice -> audit.holderOf(history, slice)),
        keepLoads > 0 ? BatchPlan.Saving.LOADED_ROWS : BatchPlan.Saving.NOTHING,
        null,
        null,
        BatchPlan.Recheck.NONE,
        null);
  }

  @Override
  public History begin(History history, List<StagedSlice> staged) {
    History.Draft draft = history.edit();
    for (StagedSlice slice : staged) {
      Entry replaced = audit.holderOf(history, slice.slice());
      Slice scope = audit.scopeOf(slice.slice());
      Trail trail = history.trail(scope);
      List<UndoPoint> undo =
          undoPoints(replaced, trail, slice, history.state().unknownRows().accepted());
      draft.put(slice.loading(replaced)).put(scope, trail.beginning(slice.probes(), undo));
    }
    Slice last = staged.get(staged.size() - 1).slice();
    return Transition.begun(audit.around(draft.done(), last), last);
  }

  private List<UndoPoint> undoPoints(
      @Nullable Entry replaced, Trail trail, StagedSlice staged, boolean unknownRowsStay) {
    // What an unfinished write would have gone back to serves the next attempt too.
    List<UndoPoint> open =
        replaced == null ? List.of() : UndoPoints.fromUnfinished(replaced, trail);
    if (!open.isEmpty()) {
      return UndoPoints.retrying(open, staged, List.of(), keepLoads);
    }
    if (replaced == null || (replaced.keyLists().isEmpty() && !trail.suspect())) {
      return UndoPoints.last(
          staged, unknownRowsStay ? UndoPoint.Replaced.UNKNOWN_ROWS : UndoPoint.Replaced.NOTHING);
    }
    if (!replaced.isWhole() || replaced.load().origin() == Load.Origin.SOURCE_AND_EARLIER_LOAD) {
      return UndoPoints.last(staged, UndoPoint.Replaced.UNKNOWN_ROWS);
    }
    Load kept = keepLoads > 0 ? replaced.load() : replaced.load().withoutSavedRows();
    return UndoPoints.onTop(
        UndoPoint.of(
            staged.slice(),
            staged.load(),
            UndoPoint.Replaced.KNOWN_ROWS,
            new UndoPoint.Earlier(replaced.slice(), kept, List.of()),
            Stream.ofNullable(kept.savedRows()).toList()),
        trail.undo(),
        keepLoads);
  }

  @Override
  public History complete(History history, List<StagedSlice> staged) {
    History.Draft draft = history.edit();
    staged.forEach(slice -> draft.put(slice.loaded(history.require(slice.slice()))));
    return draft.done();
  }
}
