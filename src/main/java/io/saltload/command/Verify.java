package io.saltload.command;

import io.saltload.hbase.Differences;
import io.saltload.hbase.Territory;
import io.saltload.job.Slice;
import io.saltload.ledger.Claim;
import io.saltload.ledger.History;
import io.saltload.ledger.JobRecord;
import io.saltload.ledger.State;
import io.saltload.merge.PriorLoad;
import io.saltload.merge.Tally;
import io.saltload.plan.AuditPolicy;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.JobDefinition;
import io.saltload.plan.LoadPolicy;
import io.saltload.plan.Request;
import io.saltload.plan.SliceChecks;
import io.saltload.plan.SliceResult;
import io.saltload.plan.SliceState;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import io.saltload.problem.SampledCount;
import io.saltload.rowkey.KeyShape;
import io.saltload.source.SourceSlice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Compares every cell of a slice with HBase, by working out what a load would write now. */
public final class Verify {

  private Verify() {}

  /** {@code leftOut} counts the rows whose keys later slices wrote again. */
  public record Result(
      SliceResult slice, long leftOut, Differences differences, List<Problem> problems) {}

  public static Result slice(JobServices services, Slice slice, Request request)
      throws IOException {
    JobDefinition definition = Run.open(services, slice, request);
    List<SourceSlice> batch = Run.ready(services.source(), List.of(slice));
    StoredFiles files = new StoredFiles(services.folders(), request, false);
    TableAudit.Result audit =
        new TableAudit(services, services.readOnly(), definition, files).whole(List.of(slice));
    History history = audit.history();
    AuditPolicy policy = services.policy().audit();
    SliceResult stored = policy.stateOf(history, batch.get(0), definition.mapping(), 0);
    if (stored.state() == SliceState.SUPERSEDED) {
      services
          .log()
          .note("A later snapshot has replaced all of this one, so nothing was compared.");
      return new Result(
          SliceResult.unloaded(slice, SliceState.SUPERSEDED, ""), 0, new Differences(), List.of());
    }
    CellTagCheck.admit(services, audit, request);
    boolean neverLoaded =
        history.entries().values().stream().allMatch(entry -> entry.is(State.Is.ADOPTED));
    boolean hasIndexed = history.definition() != null && !history.definition().indexes().isEmpty();
    BatchPlan plan =
        services
            .policy()
            .loads()
            .comparison(history, batch.get(0), services.clock().millis())
            .excluding(new Exclusions(services, request).read(definition.stored()))
            .with(
                new BatchPlan.Recheck(
                    neverLoaded && !hasIndexed ? List.of() : List.of(slice), null));
    long age = ageOfLoad(services, audit, stored);
    DataPath.Comparison found =
        files.reading(
            () ->
                switch (policy.attribution()) {
                  case ONE_SLICE, BY_KEY ->
                      compareWithTable(services, definition, audit.record(), plan, age, files);
                  case BY_TIMESTAMP -> compareWithLists(services, audit, plan, age, files);
                  case NONE -> services.data().compare(plan, age, null);
                });
    boolean scans = policy.attribution() != AuditPolicy.Attribution.BY_TIMESTAMP;
    Tally tally = found.tallies().of(0);
    List<Problem> problems =
        new ArrayList<>(new SliceChecks(services.job(), slice, tally).rowProblems("", true));
    String rerun =
        services.job().target().writesChanged() || !services.indexes().isEmpty()
            ? "Write all of its rows again: "
                + request.suggest().writing("run", slice)
                + " --rewrite"
            : "Run the slice again. What then remains comes from another writer.";
    String erase =
        tally.counts().rowsExcluded() > 0
            ? "Rows that source.exclude lists go with `"
                + request.suggest().command("erase")
                + "`. "
            : "";
    problems.addAll(problems(found.differences(), neverLoaded, scans, rerun, erase, request));
    Differences all = new Differences().add(found.differences());
    found
        .indexes()
        .forEach(
            (table, own) -> {
              all.add(own);
              add(problems, own.missing(), "missing from the index " + table, "", rerun);
              add(problems, own.different(), "with other values in the index " + table, "", rerun);
              add(
                  problems,
                  own.leftOver(),
                  "in the index " + table + " but not in the source",
                  "",
                  rerun);
            });
    return new Result(
        new SliceResult(slice, SliceState.CHECKED, tally.counts(), 0, ""),
        tally.leftOut(),
        all,
        problems);
  }

  /** Only cells that were loaded as the source has them now can have expired. */
  private static long ageOfLoad(JobServices services, TableAudit.Result audit, SliceResult stored) {
    // A retired slice has no timestamp any more, and so is as old as can be.
    long age =
        Set.of(SliceState.LOADED, SliceState.UNKNOWN, SliceState.RETIRED).contains(stored.state())
            ? Math.max(0, services.clock().millis() - stored.timestamp())
            : 0;
    if (age > 0 && audit.lifetimes().shortest(audit.record().columns()) <= age) {
      services
          .log()
          .note("Cells of this load have reached their TTL, and do not count as missing.");
    }
    return age;
  }

  /** The job's own key lists play no part, so none can hide a row. */
  private static DataPath.Comparison compareWithTable(
      JobServices services,
      JobDefinition definition,
      JobRecord record,
      BatchPlan plan,
      long age,
      StoredFiles files)
      throws IOException {
    Neighbours neighbours = new Neighbours(services, record);
    List<BatchPlan.PriorKeys> ofOthers = new ArrayList<>();
    if (!services.indexes().isEmpty()) {
      files
          .onlyReadable(plan.priorKeys())
          .forEach(own -> ofOthers.add(own.in(PriorLoad.Role.INDEXED)));
    }
    List<KeyShape> unlisted = new ArrayList<>();
    for (Neighbours.Lists other : neighbours.ofAll(PriorLoad.Role.OWNER)) {
      Optional<Map.Entry<BatchPlan.PriorKeys, String>> lost = files.damageTo(other.lists());
      if (lost.isPresent()) {
        unlisted.add(other.keys());
        services
            .log()
            .note(
                "verify did not look for left-over rows among the keys that the job %s could have: %s."
                    .formatted(other.job(), lost.get().getValue()));
      } else if (!other.lists().isEmpty()) {
        ofOthers.addAll(other.lists());
        services
            .log()
            .note(
                "verify did not count the rows of the job %s as left over.".formatted(other.job()));
      }
    }
    return services
        .data()
        .compare(
            plan.with(ofOthers),
            age,
            new Territory(
                record.claim().keys(),
                unlisted,
                definition.sliceOfKey(),
                neighbours.formerColumns()));
  }

  private static DataPath.Comparison compareWithLists(
      JobServices services, TableAudit.Result audit, BatchPlan plan, long age, StoredFiles files)
      throws IOException {
    services
        .log()
        .note(
            "A key does not tell its slice, so verify looked for left-over rows only in the slice's key list.");
    Claim claim = audit.record().claim();
    // What a slice owns is left over whoever has written it since.
    boolean owns =
        !claim.laysOver()
            && claim.sharedWith().isEmpty()
            && new Neighbours(services, audit.record()).ofAll(PriorLoad.Role.OWNER).isEmpty();
    BatchPlan all =
        plan.with(
                plan.priorKeys().stream()
                    .map(list -> owns ? list.reachingTo(LoadPolicy.END_OF_TIME - 1) : list)
                    .toList())
            .plus(services.policy().audit().laterKeys(audit.history(), plan.first()));
    files.require(all.priorKeys());
    return services.data().compare(all, age, null);
  }

  /** Before a first load the table is the old job's, and so it is the job file that is in doubt. */
  private static List<Problem> problems(
      Differences found,
      boolean neverLoaded,
      boolean adopts,
      String rerun,
      String erase,
      Request request) {
    String byColumn =
        found.byColumn().entrySet().stream()
            .map(
                column ->
                    "%s in %s"
                        .formatted(column.getKey(), Printable.count(column.getValue(), "row")))
            .collect(Collectors.joining(", ", "\nThe columns that differ: ", "."));
    String leftOver =
        erase
            + (neverLoaded
                ? "If rows are missing too, correct the job file's rowkey."
                : "Run the slice again.");
    List<Problem> problems = new ArrayList<>();
    add(
        problems,
        found.missing(),
        "missing from HBase",
        "",
        neverLoaded
            ? "saltload has not loaded this table. If the old job has loaded this slice, the keys"
                + " differ from its keys: correct the job file's rowkey."
            : rerun);
    add(
        problems,
        found.different(),
        "with other values in HBase",
        byColumn,
        neverLoaded
            ? "saltload has not loaded this table. Correct the job file: a column that differs in"
                + " most rows has another name, encoding or if_null in the old job."
            : rerun);
    add(
        problems,
        found.leftOver(),
        "in HBase but not in the source",
        "",
        adopts
            ? leftOver
                + " Rows that another program left go with the next load after this: "
                + request.suggest().command("adopt")
            : leftOver);
    return problems;
  }

  private static void add(
      List<Problem> problems, SampledCount rows, String what, String more, String advice) {
    if (rows.count() > 0) {
      String message =
          "%s %s:%s%s".formatted(Printable.count(rows.count(), "row"), what, rows.listed(), more);
      problems.add(new Problem(ErrorCode.DIFFERENCES, message, advice));
    }
  }
}
