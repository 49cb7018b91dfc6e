package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.State;
import io.saltload.ledger.Trail;
import java.util.List;

/**
 * For slices that replace their rows: one entry of each scope has the key lists of all it shows.
 */
interface ReplacingAudit extends AuditPolicy {

  @Override
  default boolean ownsKeys() {
    return true;
  }

  @Override
  default History afterProbing(History history, List<Slice> slices, TableEvidence evidence) {
    History.Draft draft = history.edit();
    for (Entry entry : holdersOf(history, slices)) {
      Slice scope = scopeOf(entry.slice());
      Trail trail = history.trail(scope);
      if (evidence.empty()) {
        withNoRows(entry, scope, trail, evidence, draft);
      } else if (!trail.suspect() && evidence.showsLoss(entry, trail)) {
        lose(entry, scope, trail.suspect(true), draft);
      }
    }
    return draft.done();
  }

  /** There is nothing left to remove, except what an unfinished write may still deliver. */
  static void withNoRows(
      Entry entry, Slice scope, Trail trail, TableEvidence evidence, History.Draft draft) {
    Entry emptied =
        entry.withKeyLists(entry.isUnfinished() ? evidence.readable(entry.keyLists()) : List.of());
    draft.put(emptied);
    if (trail.suspect() || (!entry.isUnfinished() && evidence.lacksPresent(trail.probes()))) {
      lose(emptied, scope, trail.suspect(false).with(trail.probes().afterTruncation()), draft);
      if (entry.withdrawal() != null
          && !entry.isUndoing()
          && entry.load().counts().rowsLoaded() == 0) {
        draft.put(emptied.in(State.LOADED));
      }
    }
  }

  /** An unfinished undo keeps its rows, with which it can still put the table right. */
  static void lose(Entry entry, Slice scope, Trail trail, History.Draft draft) {
    if (entry.isUndoing()) {
      draft.put(scope, trail);
    } else {
      draft.put(entry.in(State.Is.LOST).withoutSavedRows()).put(scope, trail.withoutUndo());
    }
  }

  /** The other entries, now that {@code holder} has taken over its scope. */
  History around(History history, Slice holder);
}
