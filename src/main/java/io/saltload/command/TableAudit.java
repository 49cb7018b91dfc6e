package io.saltload.command;

import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.ledger.History;
import io.saltload.ledger.JobRecord;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LedgerAccess;
import io.saltload.merge.ColumnName;
import io.saltload.merge.Lifetimes;
import io.saltload.merge.Probe;
import io.saltload.plan.AuditPolicy;
import io.saltload.plan.JobDefinition;
import io.saltload.plan.Redefinition;
import io.saltload.plan.TableEvidence;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.IOException;
import java.util.List;

/**
 * Reads the part of a job's history that a command needs, and holds it against the table. A loss
 * that it finds is recorded at once, before the table can fill again and hide it.
 */
final class TableAudit {
  private final Job job;
  private final AuditPolicy policy;
  private final Ledger ledger;
  private final TargetReads table;
  private final IndexProbes indexes;
  private final StoredFiles files;
  private final LedgerAccess access;
  private final JobDefinition definition;

  /**
   * @param record the job's definition, as it would take the place of the stored one
   * @param empty whether the job's columns have no cell
   */
  record Result(History history, JobRecord record, boolean empty, Lifetimes lifetimes) {

    /** All that may have cells of the job. */
    List<ColumnName> columns() {
      return record.allColumns();
    }

    Result with(History later) {
      return new Result(later, record, empty, lifetimes);
    }
  }

  TableAudit(
      JobServices services, LedgerAccess access, JobDefinition definition, StoredFiles files) {
    job = services.job();
    policy = services.policy().audit();
    ledger = services.ledger();
    table = services.table();
    indexes = new IndexProbes(services);
    this.files = files;
    this.access = access;
    this.definition = definition;
  }

  /** With the entries that the policy wants for these slices. */
  Result around(List<Slice> slices) throws IOException {
    return audit(slices, false);
  }

  /** With all entries, of which those are probed that answer for the slices. */
  Result whole(List<Slice> slices) throws IOException {
    return audit(slices, true);
  }

  private Result audit(List<Slice> slices, boolean whole) throws IOException {
    Lifetimes lifetimes = table.inspect();
    History head = ledger.head();
    long now = access.now();
    JobRecord record = definition.stored().after(head.definition(), now);
    Result found =
        new Result(head, record, table.anyCell(record.allColumns()).isEmpty(), lifetimes);
    if (Redefinition.hasOtherLayout(head.definition(), record, job)) {
      head = startOver(found);
    } else if (found.empty() && head.state().filled()) {
      head = recordEmptyTable(found);
    }
    LatePuts latePuts = new LatePuts(ledger, policy, table, indexes);
    History history = latePuts.withWatched(whole ? ledger.withAll(head) : window(head, slices));
    History after = probe(found.with(history), slices);
    if (!after.equals(history) && policy.holdsWholeJob()) {
      history = ledger.withAll(history);
      after = probe(found.with(history), slices);
    }
    return found.with(access.record(history, latePuts.after(after, slices, found.columns(), now)));
  }

  private History window(History head, List<Slice> slices) throws IOException {
    Slice first = slices.get(0);
    AuditPolicy.Window window = policy.window(head.state(), first, slices.get(slices.size() - 1));
    History history = ledger.withRange(head, window.from(), window.to());
    Slice current = head.state().current();
    if (current != null && history.current() == null) {
      history = ledger.withIds(history, List.of(current.toString()));
    }
    return policy.needsWholeHistory(history, first) ? ledger.withAll(history) : history;
  }

  private History startOver(Result found) throws IOException {
    if (!found.empty()) {
      throw Redefinition.layoutChanged(job);
    }
    if (!access.widen()) {
      throw new Failure(
          ErrorCode.LEASE_HELD,
          "The job's row key has changed, and a run with the old one is still going.",
          "Try again when it has ended.");
    }
    History history = ledger.whole();
    if (Redefinition.hasOtherLayout(history.definition(), found.record(), job)) {
      if (table.anyCell(found.columns()).isPresent()) {
        throw Redefinition.layoutChanged(job);
      }
      history =
          access.record(history, Redefinition.startOver(history, definition.stored(), policy));
    }
    access.narrow();
    return history;
  }

  /** If other runs are at work, their slices are left to be probed when they are next needed. */
  private History recordEmptyTable(Result found) throws IOException {
    if (!access.widen()) {
      return found.history();
    }
    History history = ledger.whole();
    if (table.anyCell(found.columns()).isEmpty()) {
      History after = probe(found.with(history), List.copyOf(history.entries().keySet()));
      history = access.record(history, after.with(after.state().withFilled(false)));
    }
    access.narrow();
    return history;
  }

  private History probe(Result found, List<Slice> slices) throws IOException {
    return indexes.afterProbing(
        policy.afterProbing(found.history(), slices, evidence(found, slices)), slices, access);
  }

  TableEvidence evidence(Result found, List<Slice> slices) throws IOException {
    List<Probe> probes =
        slices.stream()
            .filter(any -> !found.empty())
            .map(policy::scopeOf)
            .distinct()
            .flatMap(scope -> found.history().trail(scope).probes().all().stream())
            .toList();
    return new TableEvidence(
        found.empty(),
        table.look(probes, found.columns()),
        found.lifetimes(),
        found.columns(),
        access.now(),
        files.readable(),
        new TableLooks(table, found.columns()));
  }

  /** Fails if the table has lost any of these slices since {@code earlier} was found. */
  void requireNoLossSince(Result earlier, List<Slice> slices) throws IOException {
    Result again =
        new Result(earlier.history(), earlier.record(), earlier.empty(), table.inspect());
    if (!probe(again, slices).equals(earlier.history())) {
      throw new Failure(
          ErrorCode.TABLE_CHANGED,
          "The table %s was truncated or restored while this command ran."
              .formatted(job.target().table()),
          "Run the same command again.");
    }
  }
}
