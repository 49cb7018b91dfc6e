package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.Load;
import io.saltload.ledger.LoadState;
import io.saltload.ledger.RunFiles;
import io.saltload.ledger.UndoPoint;
import io.saltload.merge.PriorLoad;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The ledger's side of an undo of changes. The cells that it puts back belong to earlier slices but
 * carry its own timestamp, so its key list is kept to tell later markers how far they must reach.
 *
 * @param undone the points of the loads that are taken back, newest first
 */
record ChangesUndo(List<UndoPoint> undone) implements Transition {

  static Optional<Rollback> of(History history, List<UndoPoint> undone, Request request) {
    if (undone.isEmpty()) {
      return Optional.empty();
    }
    UndoPoint oldest = UndoPoints.oldest(undone);
    if (oldest.replaced() == UndoPoint.Replaced.UNKNOWN_ROWS) {
      throw UndoPoints.cannot(
          ("The cells that the load of slice %s overwrote were not saved. That takes"
                  + " target.keep_loads, and is not done in a replay or after a change of mapping.")
              .formatted(oldest.slice()),
          "Correct or empty the slice in the source, and replay from there: "
              + request.suggest().replay(oldest.slice(), undone.get(0).slice()));
    }
    List<Slice> slices = undone.stream().map(UndoPoint::slice).distinct().toList();
    List<RunFiles> oldestFirst = new ArrayList<>();
    undone.forEach(point -> oldestFirst.addAll(0, point.savedRows()));
    List<BatchPlan.PriorKeys> replaced = new ArrayList<>();
    for (Entry entry : history.entriesOf(slices)) {
      replaced.addAll(BatchPlan.PriorKeys.of(entry, PriorLoad.Role.REPLACED, 0));
    }
    return Optional.of(
        new Rollback(
            List.of(slices.get(0)),
            null,
            oldestFirst,
            withLaterUndos(replaced, history),
            slices,
            new ChangesUndo(undone)));
  }

  /** Adds the key lists of the undos that may have written the replaced loads' cells again. */
  static List<BatchPlan.PriorKeys> withLaterUndos(
      List<BatchPlan.PriorKeys> replaced, History history) {
    List<BatchPlan.PriorKeys> lists = new ArrayList<>(replaced);
    for (RunFiles undo : history.state().undos()) {
      replaced.stream()
          .filter(load -> load.files().timestamp() < undo.timestamp())
          .findFirst()
          .ifPresent(
              load ->
                  lists.add(
                      new BatchPlan.PriorKeys(undo, load.slice(), PriorLoad.Role.PUT_BACK, 0)));
    }
    return lists;
  }

  @Override
  public History begin(History history, List<StagedSlice> staged) {
    Map<Slice, Entry> changed = new TreeMap<>();
    for (UndoPoint point : undone) {
      changed.put(
          point.slice(), history.require(point.slice()).edit().state(LoadState.LOADING).build());
    }
    Entry current = Objects.requireNonNull(history.current());
    changed.put(
        current.slice(),
        current
            .edit()
            .state(LoadState.LOADING)
            .undoing(UndoPoints.oldest(undone).id())
            .probes(current.probes().expecting(staged.get(0).probes()))
            .build());
    List<RunFiles> undos = new ArrayList<>(history.state().undos());
    undos.add(staged.get(0).files());
    return history.with(changed.values()).with(history.state().withUndos(undos).withFilled(true));
  }

  @Override
  public History complete(History history, List<StagedSlice> staged) {
    long timestamp = staged.get(0).load().timestamp();
    Entry current = Objects.requireNonNull(history.current());
    Map<Slice, Entry.Builder> changed = new TreeMap<>();
    for (UndoPoint point : undone) {
      Entry entry = history.require(point.slice());
      UndoPoint.Earlier earlier = point.earlier();
      Load load = earlier == null ? Load.ofNoRows(timestamp) : earlier.load().restoredAt(timestamp);
      changed
          .computeIfAbsent(point.slice(), slice -> entry.edit().rejected(point.digests()))
          .state(LoadState.WITHDRAWN)
          .load(load)
          .wholeRows(load.counts().rowsLoaded())
          .keyLists(earlier == null ? List.of() : earlier.keyLists())
          .addDroppedKeyLists(entry.keyLists());
    }
    changed
        .computeIfAbsent(current.slice(), slice -> current.edit().state(LoadState.WITHDRAWN))
        .undo(current.undo().subList(undone.size(), current.undo().size()));
    return history
        .with(changed.values().stream().map(Entry.Builder::build).toList())
        .withCurrent(current.slice());
  }
}
