package io.saltload.command;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.Lease;
import io.saltload.ledger.Probes;
import io.saltload.merge.ColumnName;
import io.saltload.merge.Probe;
import io.saltload.merge.VisibleCells;
import io.saltload.plan.AuditPolicy;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.SliceResult;
import io.saltload.plan.SliceState;
import io.saltload.plan.StagedSlice;
import io.saltload.plan.Transition;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.ExitStatus;
import io.saltload.problem.Failure;
import io.saltload.problem.Problem;
import io.saltload.source.SourceSlice;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Stages files and changes the table between the ledger's writes. Loads, rollbacks and adoptions
 * all go through here, and each write fails if the lease has run out.
 */
final class Commit {
  private final JobServices services;
  private final RunLog log;
  private final Lease lease;
  private final TableAudit audit;

  /** A plan whose files are written. */
  record Staged(BatchPlan plan, String folder, DataPath.StagedBatch batch) {}

  Commit(JobServices services, Lease lease, TableAudit audit) {
    this.services = services;
    this.log = services.log();
    this.lease = lease;
    this.audit = audit;
  }

  /** A new folder, which the ledger knows of before it exists. */
  String newFolder(long timestamp) throws IOException {
    String folder = services.folders().path(lease.id() + "-" + timestamp);
    lease.announce(folder);
    return folder;
  }

  Staged stage(BatchPlan plan) throws IOException {
    String folder = newFolder(plan.firstTimestamp());
    DataPath.StagedBatch batch = services.data().stage(plan, folder, lease);
    log.phase(
        "check",
        plan.rows() instanceof BatchPlan.SourceRows
            ? "rows, source and staged files"
            : "staged files");
    return new Staged(plan, folder, batch);
  }

  /** Clears away what the run's batches so far have left or replaced. */
  void sweep() {
    new Sweeper(services.ledger(), services.folders(), log, lease).sweep(lease.holder());
  }

  /** Returns the history after the change. {@code found} is what the plan was made from. */
  History apply(
      Staged staged, List<StagedSlice> slices, Transition transition, TableAudit.Result found)
      throws IOException {
    BatchPlan plan = staged.plan();
    DataPath.StagedBatch batch = staged.batch();
    // If the lease has run out, a successor may have removed the files.
    lease.renew();
    requireSourceUnchanged(plan);
    batch.seal();
    audit.requireNoLossSince(found, plan.slices());
    // Another job may have taken the same table for an index while the files were written.
    new IndexRules(services).requireNewOnesEmpty(found.history());
    batch.prepareTable();
    History next =
        new IndexRules(services)
            .recorded(
                found.history(), transition.begin(found.history(), slices), plan.firstTimestamp());
    History begun =
        lease.record(
            found.history(),
            batch.goesByPuts() ? LatePuts.watch(next, slices, services.policy().audit()) : next);
    log.tableChanging(true);
    History stored;
    try {
      for (StagedSlice slice : slices) {
        log.slice(
            new SliceResult(
                slice.slice(),
                SliceState.PARTLY_LOADED,
                slice.load().counts(),
                slice.load().timestamp(),
                ""));
      }
      batch.deliver();
      if (batch.goesByPuts()) {
        requireSourceUnchanged(plan);
      }
      batch.readBack();
      History done = LatePuts.unwatch(transition.complete(begun, slices), plan, slices);
      History probed = withSettledProbes(done, staged, found.columns());
      stored =
          lease.record(begun, new IndexProbes(services).settled(probed, plan, batch.tallies()));
      log.tableSettled();
    } catch (Throwable e) {
      // Whatever it was, the table may now have a part of the batch.
      throw interrupted("The write of " + plan, e);
    }
    sweep();
    return stored;
  }

  static Failure interrupted(String what, Throwable cause) {
    Failure failure = ExceptionUtils.throwableOfType(cause, Failure.class);
    if (failure != null && failure.code() == ErrorCode.READ_BACK_FAILED) {
      return failure;
    }
    Problem problem = ErrorClassifier.problems(cause).get(0);
    if (problem.code() == ErrorCode.CELL_TOO_LARGE) {
      return new Failure(problem.code(), problem.message(), problem.advice(), cause);
    }
    String advice =
        problem.code().exitStatus() == ExitStatus.INVALID
            ? problem.advice() + " Then run the same command again."
            : "Run the same command again. If HBase keeps refusing the files, the cause is in the"
                + " region servers' logs.";
    return new Failure(
        ErrorCode.LOAD_INTERRUPTED,
        "%s stopped part of the way: %s".formatted(what, ErrorClassifier.describe(cause)),
        advice,
        cause);
  }

  private void requireSourceUnchanged(BatchPlan plan) {
    if (plan.rows() instanceof BatchPlan.SourceRows read) {
      List<SourceSlice> now = services.source().survey(plan.slices());
      for (int at = 0; at < now.size(); at++) {
        if (!now.get(at).ready()
            || !Objects.equals(now.get(at).version(), read.slices().get(at).version())) {
          throw new Failure(
              ErrorCode.SOURCE_CHANGED,
              "The source of slice %s changed while it was read.".formatted(now.get(at).slice()),
              "Run again when the job that writes it has finished. source.wait_for can wait for"
                  + " its _SUCCESS file.");
        }
      }
    }
  }

  /** Only probes that the table bears out now are kept, so that none can raise a false alarm. */
  private History withSettledProbes(History history, Staged staged, List<ColumnName> columns)
      throws IOException {
    BatchPlan plan = staged.plan();
    AuditPolicy policy = services.policy().audit();
    List<Slice> scopes = plan.slices().stream().map(policy::scopeOf).distinct().toList();
    long enabledAt = services.table().enabledAt();
    VisibleCells cells =
        services
            .table()
            .look(
                scopes.stream()
                    .flatMap(scope -> history.trail(scope).probes().all().stream())
                    .toList(),
                columns);
    History.Draft settled = history.edit();
    for (Slice scope : scopes) {
      Probes probes = policy.settle(history.trail(scope).probes(), plan.firstTimestamp(), cells);
      // A later slice can remove the cells that an earlier one is probed by.
      if (probes.present().isEmpty() && !policy.ownsKeys() && scope.equals(Slice.WHOLE)) {
        probes =
            new Probes(
                services.table().anyCell(columns).stream().toList(), List.of(), probes.absent());
      } else if (probes.present().isEmpty() && plan.skipping().isPresent()) {
        // The probed rows are gone and none was written. Older rows show a truncation but not every
        // restore, so the next load does not build on this one.
        probes = new Probes(cellsOfSomeRows(staged, columns), List.of(), probes.absent());
        Entry entry = history.require(plan.first());
        settled.put(entry.with(entry.load().withBasis(null)));
      }
      settled.put(scope, history.trail(scope).with(probes.inTableEnabledAt(enabledAt)));
    }
    return settled.done();
  }

  private List<Probe> cellsOfSomeRows(Staged staged, List<ColumnName> columns) throws IOException {
    List<Probe> rows =
        staged.batch().tallies().of(0).sample().stream().limit(Probes.PER_LOAD).toList();
    VisibleCells cells = services.table().look(rows, columns);
    return rows.stream()
        .flatMap(row -> cells.inRow(row.key()).stream().filter(row::covers))
        .toList();
  }
}
