package io.saltload.command;

import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.JobState;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LoadState;
import io.saltload.merge.ColumnName;
import io.saltload.merge.Probe;
import io.saltload.merge.Tallies;
import io.saltload.merge.VisibleCells;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.Request;
import io.saltload.plan.UnknownRowCheck;
import io.saltload.plan.Waiver;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Looks for rows in a job's columns that no saltload job wrote, going by their timestamps. */
final class UnknownRows {
  private final String tableName;
  private final Ledger ledger;
  private final TableReader table;
  private final DataPath data;
  private final Request request;
  private boolean searched;
  private boolean accepted;

  UnknownRows(JobServices services, Request request) {
    tableName = services.job().target().table();
    ledger = services.ledger();
    table = services.table();
    data = services.data();
    this.request = request;
  }

  /** The history that remembers it, if such rows were found and the user has accepted them. */
  History remembering(History history) {
    JobState state = history.state();
    return accepted
        ? history.with(state.withUnknownRows(JobState.UnknownRows.ACCEPTED, state.adoptedAt()))
        : history;
  }

  /** One search of the whole table answers for all of a command's batches. */
  void searchTable(UnknownRowCheck check, History history, List<ColumnName> columns)
      throws IOException {
    UnknownRowCheck.Cause cause = check.wholeTable();
    if (cause == null || searched) {
      return;
    }
    long since =
        cause == UnknownRowCheck.Cause.SINCE_ADOPTION ? history.state().adoptedAt() + 1 : 0;
    data.findRow(columns, since, knownTimestamps(history)).ifPresent(key -> found(cause, key));
    searched = since == 0;
  }

  /** Looks up a sample of each slice's keys, which in a small slice is all of them. */
  void searchSamples(
      UnknownRowCheck check,
      History history,
      BatchPlan plan,
      Tallies tallies,
      List<ColumnName> columns)
      throws IOException {
    List<Probe> rows = new ArrayList<>();
    check
        .sampled()
        .forEach(slice -> rows.addAll(tallies.of(plan.slices().indexOf(slice)).sample()));
    VisibleCells cells = table.look(rows, columns);
    Set<Long> known = null;
    for (Probe row : rows) {
      Entry entry = history.get(plan.slices().get((int) (row.timestamp() - plan.firstTimestamp())));
      boolean adopted = entry != null && entry.is(LoadState.ADOPTED);
      // What an adoption has just seen and left out is another job's.
      long adoptedAt =
          Math.max(
              history.state().adoptedAt(), entry != null && adopted ? entry.load().timestamp() : 0);
      for (Probe cell : cells.inRow(row.key())) {
        if (adoptedAt == 0 || cell.timestamp() > adoptedAt) {
          known = known == null ? knownTimestamps(history) : known;
          if (!known.contains(cell.timestamp())) {
            found(
                adopted ? UnknownRowCheck.Cause.SINCE_ADOPTION : UnknownRowCheck.Cause.FIRST_LOAD,
                row.key());
            return;
          }
        }
      }
    }
  }

  private void found(UnknownRowCheck.Cause cause, byte[] key) {
    if (!request.accepts(Waiver.UNKNOWN_ROWS)) {
      throw cause.refusal(tableName, key, request);
    }
    accepted = true;
  }

  /** Those of all loads of the table, by any job, that a key list still accounts for. */
  private Set<Long> knownTimestamps(History own) throws IOException {
    List<History> histories = new ArrayList<>(List.of(ledger.withAll(own)));
    for (Ledger other : ledger.otherJobs().values()) {
      histories.add(other.whole());
    }
    Set<Long> known = new HashSet<>();
    for (History history : histories) {
      for (Entry entry : history.entries().values()) {
        entry.keyLists().stream()
            .filter(list -> !list.adopted())
            .forEach(list -> known.add(list.timestamp()));
      }
      history.state().undos().forEach(list -> known.add(list.timestamp()));
    }
    return known;
  }
}
