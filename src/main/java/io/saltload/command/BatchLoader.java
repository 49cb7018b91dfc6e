package io.saltload.command;

import io.saltload.job.Slice;
import io.saltload.job.Target;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.JobState;
import io.saltload.ledger.Lease;
import io.saltload.merge.Tallies;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.JobDefinition;
import io.saltload.plan.Request;
import io.saltload.plan.Retention;
import io.saltload.plan.SliceResult;
import io.saltload.plan.SliceState;
import io.saltload.plan.StagedSlice;
import io.saltload.plan.Transition;
import io.saltload.problem.ErrorCode;
import io.saltload.source.SourceSlice;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Loads batches under one lease: one for {@code run}, one after another for {@code backfill}. */
final class BatchLoader {
  private final JobServices services;
  private final Lease lease;
  private final JobDefinition definition;
  private final Request request;
  private final BatchPlanner planner;
  private final Commit commit;
  private TableAudit.@Nullable Result lastLoaded;
  private List<Slice> lastSlices = List.of();
  private int added;

  /** What became of a batch. Either all of its slices were loaded, or none. */
  sealed interface Outcome {}

  record Done(List<SliceResult> slices) implements Outcome {}

  record Refused(BatchPlanner.Refusal refusal) implements Outcome {}

  BatchLoader(JobServices services, Lease lease, JobDefinition definition, Request request) {
    this.services = services;
    this.lease = lease;
    this.definition = definition;
    this.request = request;
    planner = new BatchPlanner(services, lease, definition, request);
    commit = new Commit(services, lease, planner.audit());
  }

  /** {@code goal} is the last slice that the command loads, as part of {@code reload} if any. */
  Outcome load(List<SourceSlice> batch, Slice goal, JobState.@Nullable Reload reload)
      throws IOException {
    if (lastLoaded == null) {
      Neighbours.claim(
          services, lease, definition.stored().after(services.ledger().definition(), 0));
      // What was written before this command must lose to it, unless rows bring their own times.
      if (services.job().target().slicesAre() != Target.SlicesAre.EVENTS) {
        services.table().outwaitFastClocks(definition.stored().columns(), lease);
      }
    } else {
      // A backfill would otherwise end well though the table had lost its first batches.
      planner.audit().requireNoLossSince(lastLoaded, lastSlices);
    }
    return planner.files().reading(() -> attempt(batch, goal, reload));
  }

  private Outcome attempt(List<SourceSlice> batch, Slice goal, JobState.@Nullable Reload reload)
      throws IOException {
    BatchPlanner.Planned planned = planner.plan(batch, goal);
    BatchPlan plan = planned.plan();
    Commit.Staged staged = commit.stage(plan);
    Tallies tallies = staged.batch().tallies();
    BatchPlanner.Refusal refusal = planner.judge(planned, tallies, this::savedIn).orElse(null);
    BatchPlan settled =
        ChangeRules.afterStaging(plan, services.table(), planned.audit().columns(), lease);
    List<StagedSlice> slices =
        StagedSlice.of(settled, tallies, staged.folder(), definition, request);
    if (refusal != null) {
      services.log().slice(refusal.slice());
      lease.record(
          planned.history(),
          afterRefusal(
              planned.history(),
              refusal,
              slices.get(plan.slices().indexOf(refusal.slice().slice()))));
      commit.sweep();
      return new Refused(refusal);
    }
    History after =
        commit.apply(
            staged,
            slices,
            withJobFacts(planned, reload, plan.last().equals(goal)),
            planned.audit());
    if (planned.leavesNothingToErase()) {
      after =
          lease.record(after, planner.exclusions().proven(after, Exclusions.enabledAt(services)));
    }
    added += Retention.added(planned.history(), plan.slices());
    lastLoaded =
        new TableAudit.Result(after, planned.audit().record(), false, planned.audit().lifetimes());
    lastSlices = plan.slices();
    List<SliceResult> loaded =
        after.entriesOf(plan.slices()).stream()
            .map(entry -> SliceResult.of(entry, SliceState.LOADED, ""))
            .toList();
    loaded.forEach(services.log()::slice);
    return new Done(loaded);
  }

  private static History afterRefusal(
      History history, BatchPlanner.Refusal refusal, StagedSlice slice) {
    ErrorCode code = refusal.problems().get(0).code();
    if (code == ErrorCode.WITHDRAWN) {
      // Its source is now known to have the same rows, which ends the alert that it has changed.
      Entry entry = history.require(slice.slice());
      return history.with(
          entry.withdrawnBy(
              Objects.requireNonNull(entry.withdrawal()).confirmedFor(slice.load().digests())));
    }
    // A replay has to start from its first slice, not where an earlier one stopped.
    return code == ErrorCode.DROPPED_KEYS
        ? history.with(history.state().withReload(null))
        : history;
  }

  /** Adds what every kind of slices records alike. */
  private Transition withJobFacts(
      BatchPlanner.Planned planned, JobState.@Nullable Reload reload, boolean isLast) {
    Transition load = services.policy().loads().load(planned.plan(), planned.audit().empty());
    return new Transition() {
      @Override
      public History begin(History history, List<StagedSlice> staged) {
        History begun = load.begin(planner.defining(history, planned), staged);
        return reload == null ? begun : begun.with(begun.state().withReload(reload));
      }

      @Override
      public History complete(History history, List<StagedSlice> staged) {
        History done = load.complete(history, staged);
        return reload != null && isLast ? done.with(done.state().withReload(null)) : done;
      }
    };
  }

  private String savedIn(Slice slice) {
    return " See them all with: " + services.folders().rejectedRowsQuery(slice);
  }

  TableAudit audit() {
    return planner.audit();
  }

  /** Lets go of the slices that have had their time. */
  void keepHouse() throws IOException {
    new Housekeeping(services, lease, definition, request).run(added);
  }
}
