package io.saltload.command;

import io.saltload.exclusion.ListedRows;
import io.saltload.job.Slice;
import io.saltload.ledger.History;
import io.saltload.ledger.JobRecord;
import io.saltload.ledger.Lease;
import io.saltload.ledger.LedgerAccess;
import io.saltload.ledger.Load;
import io.saltload.ledger.RunFiles;
import io.saltload.merge.ChangeRule;
import io.saltload.merge.Counts;
import io.saltload.merge.Tallies;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.JobDefinition;
import io.saltload.plan.Redefinition;
import io.saltload.plan.Request;
import io.saltload.plan.Rollback;
import io.saltload.plan.RollbackPolicy;
import io.saltload.plan.SliceResult;
import io.saltload.plan.SliceState;
import io.saltload.plan.StagedSlice;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.ExitStatus;
import io.saltload.problem.Failure;
import io.saltload.source.SourceSlice;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;
import org.jspecify.annotations.Nullable;

/** Unloads and undos: loads whose rows are none, or those that an earlier load left behind. */
public final class Rollbacks {
  static final int LARGEST_BATCH = 1000;

  private final JobServices services;
  private final RunLog log;
  private final @Nullable Lease lease;
  private final LedgerAccess access;
  private final JobDefinition definition;
  private final Request request;
  private final StoredFiles files;
  private final TableAudit audit;
  private final Exclusions exclusions;

  /** With no lease, it is a dry run. */
  Rollbacks(
      JobServices services, @Nullable Lease lease, JobDefinition definition, Request request) {
    this.services = services;
    this.log = services.log();
    this.lease = lease;
    this.access = lease == null ? services.readOnly() : lease;
    this.definition = definition;
    this.request = request;
    files = new StoredFiles(services.folders(), request, false);
    exclusions = new Exclusions(services, request);
    audit = new TableAudit(services, access, definition, files);
  }

  /** Removes what the slices wrote. It opens no source. */
  public static RollbackResult unload(
      JobServices services, List<Slice> slices, Request request, boolean dryRun)
      throws IOException {
    RollbackPolicy policy = services.policy().rollbacks();
    return perform(
        services,
        slices,
        request,
        dryRun,
        rollbacks -> {
          RollbackResult result = RollbackResult.NOTHING;
          for (List<Slice> some : Lists.partition(slices, LARGEST_BATCH)) {
            result =
                result.plus(
                    rollbacks.apply(
                        some,
                        true,
                        SliceState.WITHDRAWN,
                        history -> policy.unload(history, some, request)));
          }
          return result;
        });
  }

  /** Takes back the last load, or with an id, that load and all since. */
  public static RollbackResult undo(
      JobServices services, @Nullable Slice slice, long load, Request request, boolean dryRun)
      throws IOException {
    List<Slice> slices = List.of(slice == null ? Slice.WHOLE : slice);
    return perform(
        services,
        slices,
        request,
        dryRun,
        rollbacks ->
            rollbacks.apply(
                slices,
                true,
                SliceState.WITHDRAWN,
                history -> services.policy().rollbacks().undo(history, slice, load, request)));
  }

  private interface Steps {
    RollbackResult take(Rollbacks rollbacks) throws IOException;
  }

  private static RollbackResult perform(
      JobServices services, List<Slice> slices, Request request, boolean dryRun, Steps steps)
      throws IOException {
    services.policy().rollbacks().admit();
    services.log().prepared("job");
    services.table().inspect();
    JobRecord stored = services.ledger().definition();
    if (stored == null) {
      throw new Failure(
          ErrorCode.CANNOT_UNDO,
          "The ledger has no load of the job %s in %s."
              .formatted(services.job().name(), services.job().target().table()),
          "Check the job file and its --set options. saltload removes only rows that it knows.");
    }
    if (Redefinition.hasOtherSlices(stored, services.job())) {
      throw Redefinition.layoutChanged(services.job());
    }
    Redefinition.requireSameVariables(stored, services.job(), request);
    services.log().prepared("hbase");
    services.data().start();
    services.log().prepared("spark");
    JobDefinition definition = JobDefinition.recorded(stored);
    return dryRun
        ? steps.take(new Rollbacks(services, null, definition, request))
        : services
            .leases()
            .holding(
                slices.get(0),
                slices.get(slices.size() - 1),
                services.policy().audit().holdsWholeJob(),
                lease -> steps.take(new Rollbacks(services, lease, definition, request)));
  }

  /** {@code becomes} is the state in which the report shows the slices that are taken back. */
  RollbackResult apply(
      List<Slice> slices,
      boolean wholeHistory,
      SliceState becomes,
      Function<History, Optional<Rollback>> decide)
      throws IOException {
    TableAudit.Result found = wholeHistory ? audit.whole(slices) : audit.around(slices);
    Rollback rollback = decide.apply(found.history()).orElse(null);
    if (rollback == null) {
      return RollbackResult.NOTHING;
    }
    // What can be refused at once is, before the ledger says that the undo has begun.
    files.require(rollback.replaced());
    rows(rollback);
    if (becomes != SliceState.RETIRED) {
      new UnknownRowSearch(services, definition, audit, files, request)
          .requireNoErasedRows(found, slices);
    }
    ListedRows listed = rollback.putsRowsBack() ? exclusions.readFor(found.record()) : null;
    History admitted =
        rollback.putsRowsBack() ? exclusions.admit(found.history()) : found.history();
    if (lease != null && rollback.putsRowsBack()) {
      Neighbours.claim(services, lease, found.record());
    }
    History intended = access.record(found.history(), rollback.transition().intend(admitted));
    Prepared prepared;
    try {
      prepared = files.reading(() -> stage(rollback, listed, found.with(admitted), becomes));
    } catch (Failure refused) {
      if (refused.code().exitStatus() == ExitStatus.INVALID) {
        access.record(intended, found.history());
      }
      throw refused;
    }
    BatchPlan plan = prepared.plan();
    Tallies tallies = prepared.tallies();
    if (lease != null && prepared.staged() != null) {
      List<StagedSlice> staged =
          StagedSlice.of(plan, tallies, prepared.staged().folder(), definition, request);
      new Commit(services, lease, audit)
          .apply(prepared.staged(), staged, rollback.transition(), found.with(intended));
    }
    Counts counts =
        IntStream.range(0, plan.slices().size())
            .mapToObj(at -> tallies.of(at).counts())
            .reduce(Counts.NONE, Counts::plus);
    Slice restored = rollback.putsRowsBack() ? plan.first() : null;
    if (lease != null) {
      rollback.withdrawn().forEach(slice -> log.slice(SliceResult.unloaded(slice, becomes, "")));
      if (restored != null && !rollback.withdrawn().contains(restored)) {
        log.slice(
            new SliceResult(
                restored, SliceState.LOADED, counts, plan.firstTimestamp(), "put back"));
      }
    }
    return new RollbackResult(
        rollback.withdrawn(), restored, counts.rowsLoaded(), counts.rowsRemoved());
  }

  /** {@code staged} is null in a dry run. */
  private record Prepared(BatchPlan plan, Tallies tallies, Commit.@Nullable Staged staged) {}

  private Prepared stage(
      Rollback rollback, @Nullable ListedRows listed, TableAudit.Result found, SliceState becomes)
      throws IOException {
    files.require(rollback.replaced());
    BatchPlan.Rows rows = rows(rollback);
    BatchPlan plan =
        new IndexRules(services)
            .admit(
                rollback.plan(rows, access.reserve(0, rollback.slices().size())).excluding(listed),
                found,
                request);
    if (rollback.restores() != null && services.job().target().writesChanged()) {
      // The next load writes every row, but checks.max_changed needs their digests.
      plan = plan.with(ChangeRule.writingAll(0));
    }
    if (rollback.putsRowsBack()) {
      // Lists that cannot be read must not stop an undo, and it spares newer cells in any case.
      plan =
          plan.plus(
              KeyOwners.of(
                      services,
                      found,
                      new Neighbours(services, found.record()),
                      plan.slices(),
                      files)
                  .lists());
    }
    log.say(intent(rollback, rows, becomes));
    if (lease == null) {
      return new Prepared(plan, services.data().count(plan), null);
    }
    Commit.Staged staged = new Commit(services, lease, audit).stage(plan);
    Load restores = rollback.restores();
    Counts counts = staged.batch().tallies().of(0).counts();
    if (restores != null && !isAsBefore(counts, restores.counts(), rows, found.history())) {
      throw cannotRestore(plan.first(), "they now come to other counts than they had");
    }
    return new Prepared(plan, staged.batch().tallies(), staged);
  }

  /** A list takes rows out of the saved ones, and out of those that the source gives. */
  private static boolean isAsBefore(
      Counts now, Counts before, BatchPlan.Rows rows, History history) {
    if (history.erasure().listed() < 0) {
      return now.rowsLoaded() == before.rowsLoaded() && now.cells() == before.cells();
    }
    return rows instanceof BatchPlan.SourceRows
        ? now.rowsRead() == before.rowsRead()
        : now.rowsRead() <= before.rowsLoaded();
  }

  /** The saved rows if they are whole, else the source if it is provably what it was. */
  private BatchPlan.Rows rows(Rollback rollback) throws IOException {
    Load restores = rollback.restores();
    String lack = restores != null && rollback.savedRows().isEmpty() ? "they were not saved" : null;
    for (RunFiles saved : rollback.savedRows()) {
      Optional<String> damage = files.damageToSavedRows(saved);
      lack = damage.isPresent() ? "their copy is lost (" + damage.get() + ")" : lack;
    }
    Slice slice = rollback.slices().get(0);
    if (lack == null) {
      return new BatchPlan.SavedRows(rollback.savedRows());
    }
    if (restores == null) {
      throw cannotRestore(slice, lack);
    }
    if (!services.source().open(slice).mapping().equals(restores.digests().mapping())) {
      throw cannotRestore(slice, lack + ", and the job's source or mapping has changed since");
    }
    SourceSlice source = services.source().survey(List.of(slice)).get(0);
    if (!source.ready() || !restores.digests().matches(source)) {
      throw cannotRestore(slice, lack + ", and the source no longer has that version of them");
    }
    return new BatchPlan.SourceRows(List.of(source));
  }

  private static Failure cannotRestore(Slice slice, String why) {
    return new Failure(
        ErrorCode.CANNOT_UNDO,
        "The earlier rows of slice %s cannot be put back: %s.".formatted(slice, why),
        "Load the right rows with `run`. With target.keep_loads, later loads keep a copy for this.");
  }

  private static String intent(Rollback rollback, BatchPlan.Rows rows, SliceState becomes) {
    List<Slice> slices = rollback.withdrawn().stream().sorted().toList();
    String which =
        slices.size() == 1
            ? "slice " + slices.get(0)
            : "%d slices from %s to %s"
                .formatted(slices.size(), slices.get(0), slices.get(slices.size() - 1));
    if (!rollback.putsRowsBack()) {
      return (becomes == SliceState.RETIRED ? "Retiring " : "Removing the rows of ") + which;
    }
    return "Taking back the load of %s, and putting back %s from %s"
        .formatted(
            which,
            rollback.restores() == null
                ? "the cells that it overwrote"
                : "the earlier load of slice " + rollback.slices().get(0),
            rows instanceof BatchPlan.SourceRows ? "the source" : "saved rows");
  }
}
