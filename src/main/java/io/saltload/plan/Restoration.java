package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Digests;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.Load;
import io.saltload.ledger.LoadState;
import io.saltload.ledger.RunFiles;
import io.saltload.ledger.UndoPoint;
import io.saltload.merge.PriorLoad;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The ledger's side of an undo of slices that replace their rows: the entry that has the table's
 * key lists hands over to the load that comes back.
 *
 * @param undone the points of the loads that are taken back, newest first
 * @param finish sets the other entries in order, given the slice that has come back
 */
record Restoration(Slice holder, List<UndoPoint> undone, BiFunction<History, Slice, History> finish)
    implements Transition {

  static Optional<Rollback> of(
      @Nullable Entry entry, List<UndoPoint> undone, BiFunction<History, Slice, History> finish) {
    if (entry == null || undone.isEmpty()) {
      return Optional.empty();
    }
    UndoPoint oldest = UndoPoints.oldest(undone);
    if (oldest.replaced() == UndoPoint.Replaced.UNKNOWN_ROWS) {
      throw UndoPoints.cannot(
          ("The load of slice %s replaced rows that saltload cannot put back: rows that it did not"
                  + " write, or a load that was not complete.")
              .formatted(oldest.slice()),
          "Load the right rows with `run`, or remove the slice with `unload`.");
    }
    UndoPoint.Earlier earlier = oldest.earlier();
    return Optional.of(
        new Rollback(
            List.of(earlier == null ? entry.slice() : earlier.slice()),
            earlier == null ? null : earlier.load(),
            oldest.savedRows(),
            BatchPlan.PriorKeys.of(entry, PriorLoad.Role.REPLACED, 0),
            undone.stream().map(UndoPoint::slice).distinct().toList(),
            new Restoration(entry.slice(), undone, finish)));
  }

  @Override
  public History begin(History history, List<StagedSlice> staged) {
    Entry entry = history.require(holder);
    return history
        .with(history.state().withFilled(true))
        .with(
            entry
                .edit()
                .state(LoadState.LOADING)
                .undoing(UndoPoints.oldest(undone).id())
                .addKeyLists(List.of(staged.get(0).files()))
                .probes(entry.probes().expecting(staged.get(0).probes()))
                .build());
  }

  @Override
  public History complete(History history, List<StagedSlice> staged) {
    Entry entry = history.require(holder);
    RunFiles files = staged.get(0).files();
    Map<Slice, Entry> changed = new TreeMap<>();
    for (UndoPoint point : undone) {
      Entry withdrawn =
          Entry.of(point.slice(), LoadState.WITHDRAWN, Load.ofNoRows(files.timestamp()));
      changed.putIfAbsent(point.slice(), withdrawn.edit().rejected(point.digests()).build());
    }
    UndoPoint.Earlier earlier = UndoPoints.oldest(undone).earlier();
    Slice shown = staged.get(0).slice();
    Entry was = changed.getOrDefault(shown, history.get(shown));
    Digests rejected = was == null ? null : was.rejected();
    Load load =
        earlier == null
            ? Load.ofNoRows(files.timestamp())
            : earlier.load().restoredAt(files.timestamp());
    changed.put(
        shown,
        Entry.of(shown, rejected == null ? LoadState.LOADED : LoadState.WITHDRAWN, load)
            .edit()
            .rejected(rejected)
            .wholeRows(load.counts().rowsLoaded())
            .keyLists(earlier == null ? List.of() : List.of(files))
            .probes(entry.probes())
            .undo(entry.undo().subList(undone.size(), entry.undo().size()))
            .undoing(entry.undoing())
            .build());
    return finish.apply(history.with(changed.values()), shown);
  }
}
