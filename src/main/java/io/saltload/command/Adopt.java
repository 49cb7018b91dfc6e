package io.saltload.command;

import io.saltload.hbase.RowSurvey;
import io.saltload.hbase.SurveySink;
import io.saltload.hbase.Territory;
import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.JobRecord;
import io.saltload.ledger.JobState;
import io.saltload.ledger.Lease;
import io.saltload.ledger.LedgerAccess;
import io.saltload.ledger.RunFiles;
import io.saltload.ledger.State;
import io.saltload.ledger.UnknownRows;
import io.saltload.merge.ColumnName;
import io.saltload.merge.Probe;
import io.saltload.merge.VisibleCells;
import io.saltload.plan.AdoptedSlice;
import io.saltload.plan.Adoptions;
import io.saltload.plan.AuditPolicy;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.JobDefinition;
import io.saltload.plan.Request;
import io.saltload.plan.SliceResult;
import io.saltload.plan.SliceState;
import io.saltload.plan.TableEvidence;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.problem.SampledCount;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records the rows that the table has as the job's own. It touches no data. */
public final class Adopt {
  private final JobServices services;
  private final AuditPolicy policy;
  private final JobDefinition definition;
  private final @Nullable Lease lease;
  private final LedgerAccess access;
  private final Request request;
  private final StoredFiles files;
  private final TableAudit audit;

  /**
   * @param slices those with rows in the table, as the ledger now has them
   * @param unfit the keys that do not fit the layout, and are left alone
   */
  public record Result(List<SliceResult> slices, long rows, SampledCount unfit, long ofOtherJobs) {}

  /** A scan, and the folder of its key lists, which is empty in a dry run. */
  private record Scanned(SurveySink.Found found, String folder) {}

  private Adopt(
      JobServices services, JobDefinition definition, Request request, @Nullable Lease lease) {
    this.services = services;
    this.policy = services.policy().audit();
    this.definition = definition;
    this.lease = lease;
    this.request = request;
    access = lease == null ? services.readOnly() : lease;
    files = new StoredFiles(services.folders(), request, true);
    audit = new TableAudit(services, access, definition, files);
  }

  /** With {@code wholeRows}, the rows that a load then removes lose their unmapped columns too. */
  public static Result table(
      JobServices services, Request request, boolean wholeRows, boolean dryRun) throws IOException {
    if (services.policy().audit().attribution() == AuditPolicy.Attribution.NONE) {
      throw new Failure(
          ErrorCode.CANNOT_ADOPT,
          "A job of events has nothing to adopt: it never removes a cell, and the latest time wins whoever wrote it.",
          "Load its slices with `run` or `backfill`.");
    }
    JobDefinition definition = Run.open(services, services.present(), request);
    return dryRun
        ? new Adopt(services, definition, request, null).run(wholeRows)
        : services
            .leases()
            .holding(
                Slice.WHOLE,
                Slice.WHOLE,
                true,
                lease -> new Adopt(services, definition, request, lease).run(wholeRows));
  }

  private Result run(boolean wholeRows) throws IOException {
    TableAudit.Result found =
        audit.whole(List.copyOf(services.ledger().whole().entries().keySet()));
    // A slice for which the scan finds no row has none, whatever other rows its probes may name.
    TableEvidence noRows =
        audit.evidence(
            new TableAudit.Result(found.history(), found.record(), true, found.lifetimes()),
            List.of());
    return policy.attribution() == AuditPolicy.Attribution.BY_TIMESTAMP
        ? rebuildLostLists(found, noRows)
        : takeRows(found, noRows, wholeRows);
  }

  private Result takeRows(TableAudit.Result found, TableEvidence noRows, boolean wholeRows)
      throws IOException {
    if (wholeRows) {
      requireFamiliesToItself(found.record());
    }
    JobRecord record = CellTagCheck.admit(services, found, request);
    boolean hasOwnLoads = found.history().entries().values().stream().anyMatch(Entry::isWhole);
    Scanned scanned =
        new TableSurvey(services, definition, found.record(), files)
            .run(wholeRows, hasOwnLoads, Adopt::refuseWithout, this::scan);
    Probe newest = scanned.found().newest();
    if (newest != null) {
      requireNotFromTheFuture(newest, access.reserve(0, 1));
    }
    List<AdoptedSlice> slices = new ArrayList<>();
    scanned
        .found()
        .rows()
        .forEach(
            (id, rows) ->
                slices.add(
                    new AdoptedSlice(
                        Slice.ofId(id, found.record().grain()),
                        new RunFiles(
                            id, Objects.requireNonNull(newest).timestamp(), scanned.folder(), true),
                        rows.count(),
                        rows.oldest(),
                        rows.newest(),
                        rows.probes())));
    History adopted =
        accountedFor(Adoptions.ofRows(found.history(), policy, slices, noRows), found.columns());
    // The next load scans again, in case an old job or a restore has changed the rows meanwhile.
    JobState state = adopted.state().with(UnknownRows.UNCHECKED).withFilled(newest != null);
    History after =
        access.record(
            found.history(), adopted.with(state.with(state.erasure().inDoubt())).definedAs(record));
    return result(
        after.entries().values().stream().filter(entry -> entry.is(State.Is.ADOPTED)),
        scanned.found());
  }

  /** Where only timestamps tell whose a cell is, no more than the job's own can be found again. */
  private Result rebuildLostLists(TableAudit.Result found, TableEvidence evidence)
      throws IOException {
    Map<Long, String> lost = Adoptions.lostLists(found.history(), evidence);
    if (lost.isEmpty()) {
      throw new Failure(
          ErrorCode.CANNOT_ADOPT,
          policy.ownsKeys()
              ? "The job's slices are separate and its key does not have the slice in it, so nothing tells which slice a row belongs to."
              : "A job of changes has nothing to adopt: one slice says nothing about the other rows.",
          policy.ownsKeys()
              ? "Load with --accept unknown-rows to leave the rows as they are."
              : "Load its slices with `run`. They are laid over what the table has.");
    }
    JobRecord record = found.record();
    Map<ColumnName, Long> former = new LinkedHashMap<>(record.formerColumns());
    former.replaceAll((column, until) -> Long.MAX_VALUE);
    Territory territory = new Territory(record.claim().keys(), List.of(), null, former);
    Scanned scanned =
        scan(new RowSurvey(territory, record.columns(), false, true, lost), List.of());
    access.record(
        found.history(),
        Adoptions.ofLostLists(found.history(), policy, lost, scanned.folder())
            .with(found.history().erasure().inDoubt()));
    services
        .log()
        .note(
            "Only the lost key lists were rebuilt, from the cells that have their loads' timestamps.");
    return result(Stream.empty(), scanned.found());
  }

  private Scanned scan(RowSurvey survey, List<BatchPlan.PriorKeys> ofOtherJobs) throws IOException {
    if (lease == null) {
      return new Scanned(services.data().survey(survey, ofOtherJobs, null), "");
    }
    String folder = new Commit(services, lease, audit).newFolder(lease.reserve(0, 1));
    SurveySink.Found found = services.data().survey(survey, ofOtherJobs, folder);
    // A successor may have swept before the lists were there, so this run has to clear them away.
    lease.renew();
    return new Scanned(found, folder);
  }

  private static Result result(Stream<Entry> adopted, SurveySink.Found found) {
    return new Result(
        adopted.map(entry -> SliceResult.of(entry, SliceState.ADOPTED, "")).toList(),
        found.rows().values().stream().mapToLong(SurveySink.Rows::count).sum(),
        found.unfit(),
        found.ofOtherJobs());
  }

  /**
   * A removed cell that shows now has been adopted or is another job's, and is no sign of a loss.
   */
  private History accountedFor(History history, List<ColumnName> columns) throws IOException {
    long enabledAt = services.table().enabledAt();
    VisibleCells cells =
        services
            .table()
            .look(
                history.trails().values().stream()
                    .flatMap(trail -> trail.probes().absent().stream())
                    .toList(),
                columns);
    History.Draft draft = history.edit();
    history
        .trails()
        .forEach(
            (scope, trail) ->
                draft.put(
                    scope,
                    trail.with(trail.probes().stillAbsent(cells).inTableEnabledAt(enabledAt))));
    return draft.done();
  }

  private void requireFamiliesToItself(JobRecord own) throws IOException {
    List<ColumnName> families =
        own.columns().stream().map(ColumnName::wholeFamily).distinct().toList();
    Set<String> others =
        new Neighbours(services, own)
            .namesOf(
                theirs ->
                    !own.claim().keys().excludes(theirs.claim().keys())
                        && ColumnName.overlap(theirs.allColumns(), families)
                        && !ColumnName.overlap(theirs.allColumns(), own.columns()));
    if (!others.isEmpty()) {
      throw new Failure(
          ErrorCode.CANNOT_ADOPT,
          "The job %s has columns in the same family, which --whole-rows would remove."
              .formatted(others.iterator().next()),
          "Leave out --whole-rows.");
    }
  }

  private static void refuseWithout(String job, String damage) {
    throw new Failure(
        ErrorCode.CANNOT_ADOPT,
        "The job %s writes the same columns, and without its key lists its rows would be adopted too: %s."
            .formatted(job, damage),
        "Run as a user who may read that job's work_dir. If its key lists are gone, `forget` that"
            + " job, and load it again after this one.");
  }

  /** Markers with such a timestamp would hide the loads to come. */
  private static void requireNotFromTheFuture(Probe newest, long now) {
    if (newest.timestamp() > now) {
      throw new Failure(
          ErrorCode.CANNOT_ADOPT,
          "The row %s has a cell with the timestamp %d, and it is only %d now. No load could replace it."
              .formatted(
                  Printable.shortened(Printable.bytes(newest.key())), newest.timestamp(), now),
          "Wait until that time has passed, or delete such cells and run a major compaction.");
    }
  }
}
