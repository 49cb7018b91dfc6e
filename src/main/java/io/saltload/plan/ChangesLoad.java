package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.RunFiles;
import io.saltload.ledger.State;
import io.saltload.ledger.Trail;
import io.saltload.ledger.UndoPoint;
import io.saltload.merge.Probe;
import java.util.ArrayList;
import java.util.List;

/** The ledger's side of a load of changes. */
record ChangesLoad(BatchPlan plan, boolean tableWasEmpty, int keepLoads) implements Transition {

  /** In the middle of a replay, the table is in no state that anyone would want back. */
  static boolean canBeUndone(History history, List<Slice> slices) {
    Entry replaced = history.get(slices.get(0));
    Slice newest = history.state().newest();
    return slices.size() == 1
        && (newest == null || newest.compareTo(slices.get(0)) <= 0)
        && (replaced == null || replaced.isWhole() || isRetry(history, replaced));
  }

  private static boolean isRetry(History history, Entry replaced) {
    List<UndoPoint> undo = history.trail(Slice.WHOLE).undo();
    return replaced.equals(history.current())
        && replaced.is(State.Is.LOADING)
        && !undo.isEmpty()
        && !undo.get(0).savedRows().isEmpty();
  }

  @Override
  public History begin(History history, List<StagedSlice> staged) {
    History.Draft draft = history.edit();
    for (Entry entry : history.entries().values()) {
      boolean overtaken =
          entry.slice().compareTo(plan.first()) > 0
              && (entry.isLoaded() || entry.is(State.Is.LOADING));
      if (overtaken || entry.isUndoing()) {
        draft.put(entry.in(State.Is.NEEDS_REPLAY));
      }
    }
    List<Probe> probes = new ArrayList<>();
    for (StagedSlice slice : staged) {
      draft.put(slice.loading(history.get(slice.slice())));
      probes.addAll(0, slice.probes());
    }
    Trail trail = history.trail(Slice.WHOLE);
    List<UndoPoint> undo = undoPoints(history, trail.undo(), staged.get(staged.size() - 1));
    draft.put(Slice.WHOLE, trail.beginning(probes, undo));
    return Transition.begun(draft.done(), plan.last());
  }

  private List<UndoPoint> undoPoints(History history, List<UndoPoint> older, StagedSlice staged) {
    if (plan.saving() != BatchPlan.Saving.OVERWRITTEN_CELLS) {
      boolean first = tableWasEmpty && history.entries().isEmpty() && plan.slices().size() == 1;
      return UndoPoints.last(
          staged, first ? UndoPoint.Replaced.NOTHING : UndoPoint.Replaced.UNKNOWN_ROWS);
    }
    String mapping = staged.load().digests().mapping();
    Entry current = history.current();
    Entry replaced = history.get(staged.slice());
    // The files of one undo must number their columns alike.
    boolean continues =
        current != null
            && !current.isUndoing()
            && !older.isEmpty()
            && older.get(0).digests().mapping().equals(mapping);
    if (replaced != null && replaced.is(State.Is.LOADING)) {
      return continues
          ? UndoPoints.retrying(older, staged, List.of(staged.files()), keepLoads)
          : UndoPoints.last(staged, UndoPoint.Replaced.UNKNOWN_ROWS);
    }
    if (replaced != null
        && !replaced.keyLists().isEmpty()
        && !replaced.load().digests().mapping().equals(mapping)) {
      return UndoPoints.last(staged, UndoPoint.Replaced.UNKNOWN_ROWS);
    }
    return UndoPoints.onTop(
        UndoPoint.of(
            staged.slice(),
            staged.load(),
            UndoPoint.Replaced.KNOWN_ROWS,
            replaced == null
                ? null
                : new UndoPoint.Earlier(staged.slice(), replaced.load(), replaced.keyLists()),
            List.of(staged.files())),
        continues ? older : List.of(),
        keepLoads);
  }

  @Override
  public History complete(History history, List<StagedSlice> staged) {
    History.Draft draft = history.edit();
    for (StagedSlice slice : staged) {
      Entry entry = history.require(slice.slice());
      List<RunFiles> replaced =
          entry.keyLists().stream().filter(list -> !list.equals(slice.files())).toList();
      draft.put(
          slice.loaded(
              entry.with(entry.footprint().plusDropped(slice.dropsKeys() ? replaced : List.of()))));
    }
    return draft.done();
  }
}
