package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.JobState;
import io.saltload.ledger.Probes;
import io.saltload.ledger.State;
import io.saltload.ledger.Trail;
import io.saltload.merge.Probe;
import io.saltload.merge.VisibleCells;
import io.saltload.source.SourceSlice;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each slice answers for itself, with cells that any other writer may have written too. */
record EventAudit() implements AuditPolicy {
  @Override
  public Attribution attribution() {
    return Attribution.NONE;
  }

  @Override
  public boolean ownsKeys() {
    return false;
  }

  @Override
  public boolean holdsWholeJob() {
    return false;
  }

  @Override
  public Slice scopeOf(Slice slice) {
    return slice;
  }

  @Override
  public List<Entry> holdersOf(History history, List<Slice> slices) {
    return history.entriesOf(slices);
  }

  @Override
  public Window window(JobState state, Slice first, Slice last) {
    return new Window(first, last);
  }

  @Override
  public History afterProbing(History history, List<Slice> slices, TableEvidence evidence) {
    History.Draft draft = history.edit();
    for (Entry entry : history.entriesOf(slices)) {
      if (entry.isWhole()
          && entry.load().counts().cells() > 0
          && isLost(entry, history.trail(entry.slice()).probes(), evidence)) {
        draft.put(entry.in(State.Is.LOST).withKeyLists(List.of())).put(entry.slice(), Trail.NONE);
      }
    }
    return draft.done();
  }

  /**
   * After a restore, a cell with the right time may be the stream's or an earlier load's, so no
   * probe can vouch for a table that was disabled. Otherwise the stream may have deleted the probed
   * rows.
   */
  private static boolean isLost(Entry entry, Probes probes, TableEvidence evidence) {
    return evidence.wasDisabledSince(probes, entry.load().timestamp())
        || probes.present().stream()
            .filter(
                probe -> evidence.lifetimes().outlasts(probe, evidence.columns(), evidence.now()))
            .max(Comparator.comparingLong(Probe::timestamp))
            .filter(newest -> probes.present().stream().noneMatch(evidence.cells()::showsUnchanged))
            .filter(newest -> !evidence.cells().shows(newest))
            .filter(newest -> !evidence.table().hasAnyUpTo(newest))
            .isPresent();
  }

  @Override
  public Probes settle(Probes probes, long timestamp, VisibleCells cells) {
    return new Probes(
        probes.pending().stream().filter(cells::shows).toList(), List.of(), List.of());
  }

  @Override
  public SliceResult stateOf(History history, SourceSlice source, String mapping, long now) {
    return SliceResult.of(history, source, mapping);
  }

  @Override
  public History reconcile(History history, @Nullable Slice current) {
    return history.withCurrent(history.get(current) == null ? null : current);
  }
}
