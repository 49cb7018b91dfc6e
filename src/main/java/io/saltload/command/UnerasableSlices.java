package io.saltload.command;

import io.saltload.exclusion.ListedRows;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.JobRecord;
import io.saltload.ledger.State;
import io.saltload.plan.AuditPolicy;
import io.saltload.plan.Refusals;
import io.saltload.plan.Request;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Problem;
import java.util.List;
import java.util.stream.Stream;

/** Where a cell names the person, the slices that may have listed rows without that cell. */
record UnerasableSlices(History history, ListedRows listed, AuditPolicy policy, Request request) {
  private static final int MOST_NAMED = 10;

  List<Problem> problems() {
    return history.entries().values().stream()
        .filter(entry -> mayHavePartialRows(entry) || mayHaveStrayIndexRows(entry))
        .limit(MOST_NAMED)
        .map(this::problem)
        .toList();
  }

  private static boolean isBroken(Entry entry) {
    return entry.isUnfinished() || entry.is(State.Is.LOST);
  }

  /** Its key list, or one family of a row, may be there without the rest. */
  private boolean mayHavePartialRows(Entry entry) {
    return isBroken(entry) && listed.inTable().needsCells() && !entry.keyLists().isEmpty();
  }

  /** Nothing leads to an index row whose row in the main table has gone or changed. */
  private boolean mayHaveStrayIndexRows(Entry entry) {
    JobRecord stored = history.definition();
    return stored != null
        && listed.indexesWithoutItsColumns().stream()
            .flatMap(table -> Stream.ofNullable(stored.indexes().get(table)))
            .anyMatch(
                since ->
                    isBroken(entry)
                        || (entry.is(State.Is.ADOPTED) && entry.load().timestamp() > since));
  }

  private Problem problem(Entry entry) {
    String fault = entry.isUnfinished() ? "did not finish" : "is lost";
    return new Problem(
        ErrorCode.CANNOT_ERASE,
        isBroken(entry)
            ? "The last write of slice %s %s, so not all of its rows can be told by their cells."
                .formatted(entry.slice(), fault)
            : "Slice %s was adopted, so an index may have rows that no row of the table leads to."
                .formatted(entry.slice()),
        entry.isUndoing() || entry.is(State.Is.UNLOADING)
            ? "Finish it, and then erase again: "
                + Refusals.commandToFinish(entry, policy, request.suggest())
            : "Unload or load it, and then erase again: "
                + request.suggest().writing("run", entry.slice()));
  }
}
