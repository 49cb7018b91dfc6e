package io.saltload.command;

import io.saltload.exclusion.ListedRows;
import io.saltload.job.Slice;
import io.saltload.ledger.Claim;
import io.saltload.ledger.History;
import io.saltload.ledger.JobRecord;
import io.saltload.ledger.LedgerAccess;
import io.saltload.merge.ChangeRule;
import io.saltload.merge.Tallies;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.ContentChecks;
import io.saltload.plan.DroppedKeys;
import io.saltload.plan.JobDefinition;
import io.saltload.plan.Policy;
import io.saltload.plan.Refusals;
import io.saltload.plan.Request;
import io.saltload.plan.SliceChecks;
import io.saltload.plan.SliceResult;
import io.saltload.plan.SliceState;
import io.saltload.plan.Waiver;
import io.saltload.problem.Failure;
import io.saltload.problem.Problem;
import io.saltload.source.SourceSlice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes a batch of slices to its plan, and judges its rows. {@code run} and {@code plan} share it.
 */
final class BatchPlanner {
  private final JobServices services;
  private final Policy policy;
  private final LedgerAccess access;
  private final Request request;
  private final JobRecord own;
  private final String mapping;
  private final StoredFiles files;
  private final TableAudit audit;
  private final UnknownRowSearch unknownRows;
  private final Exclusions exclusions;
  private final Set<String> sharedWith = new TreeSet<>();
  private final Set<String> noted = new HashSet<>();

  /** Null until the table's cells have been looked at for tags, which one batch does for all. */
  private @Nullable Boolean dropsTags;

  /**
   * A plan, with the ledger and the table as they were when it was made.
   *
   * @param leavesNothingToErase whether it is the first write of a job with a list
   */
  record Planned(
      BatchPlan plan,
      TableAudit.Result audit,
      Neighbours neighbours,
      boolean leavesNothingToErase) {
    History history() {
      return audit.history();
    }
  }

  /**
   * A slice that a check turned down.
   *
   * @param passed how many of the batch's slices, from the first, could be loaded without it
   */
  record Refusal(SliceResult slice, int passed, List<Problem> problems) {}

  BatchPlanner(
      JobServices services, LedgerAccess access, JobDefinition definition, Request request) {
    this.services = services;
    this.policy = services.policy();
    this.access = access;
    this.request = request;
    files = new StoredFiles(services.folders(), request, false);
    audit = new TableAudit(services, access, definition, files);
    unknownRows = new UnknownRowSearch(services, definition, audit, files, request);
    exclusions = new Exclusions(services, request);
    own = definition.stored();
    mapping = definition.mapping();
  }

  /** {@code goal} is the last slice that the command is going to load. */
  Planned plan(List<SourceSlice> batch, Slice goal) throws IOException {
    List<Slice> slices = batch.stream().map(SourceSlice::slice).toList();
    // In this order, any run with a lower timestamp is either still listed or shows in the table.
    long firstTimestamp = access.reserve(0, slices.size());
    Neighbours neighbours = new Neighbours(services, own.after(services.ledger().definition(), 0));
    boolean alone = neighbours.areIdle() && !services.ledger().runs().anyBut(access.id());
    neighbours.admit(
        request, note -> Optional.of(note).filter(noted::add).ifPresent(services.log()::note));
    TableAudit.Result found = audit.around(slices);
    if (dropsTags == null) {
      dropsTags = CellTagCheck.admit(services, found, request).dropsTags();
    }
    ListedRows listed = exclusions.read(own);
    found = found.with(access.record(found.history(), exclusions.admit(found.history())));
    History history = found.history();
    Refusals.requireFinished(history, policy.audit(), slices, slices, request);
    policy.loads().admit(history, slices, goal, request, access.now());
    BatchPlan plan = policy.loads().plan(history, batch, firstTimestamp, !found.empty() || !alone);
    plan = new IndexRules(services).admit(withKeyLists(plan), found, request);
    KeyOwners.Owners owners = KeyOwners.of(services, found, neighbours, slices, files);
    owners
        .unreadable()
        .forEach((job, why) -> share(job, () -> KeyOwners.cannotTell(job, why, request)));
    unknownRows.beforeStaging(found, slices);
    ChangeRule changes = ChangeRules.of(services, mapping, found, neighbours, request);
    return new Planned(
        plan.plus(owners.lists()).with(changes).excluding(listed),
        found,
        neighbours,
        alone && exclusions.startsClean(found));
  }

  private BatchPlan withKeyLists(BatchPlan plan) throws IOException {
    if (policy.loads().needsKeyLists()) {
      files.require(plan.priorKeys());
      return plan;
    }
    List<BatchPlan.PriorKeys> readable = files.onlyReadable(plan.priorKeys());
    if (readable.size() < plan.priorKeys().size()) {
      services
          .log()
          .note("A key list is lost, so cells that the source no longer has go unnoticed.");
    }
    return plan.with(readable);
  }

  private void share(String job, Supplier<Failure> otherwise) {
    if (!request.accepts(Waiver.SHARED)) {
      throw otherwise.get();
    }
    sharedWith.add(job);
  }

  /** The first slice that may not be loaded. {@code savedIn} says where its rejected rows are. */
  Optional<Refusal> judge(Planned planned, Tallies tallies, Function<Slice, String> savedIn)
      throws IOException {
    BatchPlan plan = planned.plan();
    for (int position = 0; position < plan.slices().size(); position++) {
      Slice slice = plan.slices().get(position);
      SliceChecks checks = new SliceChecks(services.job(), slice, tallies.of(position));
      String where = tallies.of(position).rejected().isEmpty() ? "" : savedIn.apply(slice);
      List<Problem> problems = new ArrayList<>(problems(planned, position, checks, where));
      for (Map.Entry<String, Tallies> index : tallies.indexes().entrySet()) {
        checks
            .indexProblem(index.getKey(), index.getValue().of(position))
            .filter(any -> problems.isEmpty())
            .ifPresent(problems::add);
      }
      if (!problems.isEmpty()) {
        int passed = policy.loads().loadsPrefix(planned.history(), plan.first()) ? position : 0;
        return Optional.of(refusal(plan, tallies, position, passed, problems));
      }
      checks.note(where).ifPresent(services.log()::note);
    }
    unknownRows.afterStaging(planned.audit(), plan, tallies);
    return judgeDroppedKeys(planned, tallies);
  }

  private List<Problem> problems(
      Planned planned, int position, SliceChecks checks, String savedIn) {
    ContentChecks content =
        new ContentChecks(
            services.job().checks(),
            checks.slice(),
            checks.tally().counts(),
            checks.tally().values(own.schema()),
            policy.loads().replaced(planned.history(), checks.slice()));
    services.log().columns(checks.slice(), content.shares());
    boolean shares = request.accepts(Waiver.SHARED);
    List<Problem> problems =
        checks.rowProblems(
            savedIn,
            shares || planned.audit().record().claim().sharedWith().contains(Claim.OWN_SLICES));
    if (shares) {
      sharedWith.addAll(checks.tally().taken().keySet());
      if (checks.tally().overlaps().count() > 0) {
        sharedWith.add(Claim.OWN_SLICES);
      }
    } else {
      problems.addAll(checks.ownershipProblems(planned.neighbours().sameLayout(), request));
    }
    if (!problems.isEmpty()) {
      return problems;
    }
    SourceSlice source = ((BatchPlan.SourceRows) planned.plan().rows()).slices().get(position);
    return checks
        .withdrawalProblem(planned.history().get(source.slice()), source, request)
        .or(
            () ->
                new IndexRules(services)
                    .keptRowsProblem(
                        planned.history(), source.slice(), checks.tally(), mapping, savedIn))
        .or(() -> policy.loads().refusal(source.slice(), checks.tally(), request))
        .or(() -> checks.sizeProblem(policy.loads(), planned.history(), request))
        .map(List::of)
        .orElseGet(() -> content.problems(request));
  }

  /** It is rare, so the history's key lists are read in a pass of their own. */
  private Optional<Refusal> judgeDroppedKeys(Planned planned, Tallies tallies) throws IOException {
    BatchPlan plan = planned.plan();
    DroppedKeys dropped = policy.loads().droppedKeys(planned.history(), plan, tallies).orElse(null);
    if (dropped == null) {
      return Optional.empty();
    }
    History history = services.ledger().withAll(planned.history());
    List<BatchPlan.PriorKeys> earlier = dropped.earlierKeys(history);
    files.require(earlier);
    Tallies withHistory = tallies;
    if (!earlier.isEmpty()) {
      services.log().phase("history", "looking for earlier slices with the dropped keys");
      withHistory = services.data().count(plan.plus(earlier));
    }
    return dropped
        .refusal(history, withHistory, request)
        .map(problem -> refusal(plan, tallies, dropped.positions().get(0), 0, List.of(problem)));
  }

  private static Refusal refusal(
      BatchPlan plan, Tallies tallies, int position, int passed, List<Problem> problems) {
    SliceResult slice =
        new SliceResult(
            plan.slices().get(position),
            SliceState.REFUSED,
            tallies.of(position).counts(),
            0,
            problems.get(0).code().name());
    return new Refusal(slice, passed, problems);
  }

  /** The history with the job's claim, and with what the checks have learned or were told. */
  History defining(History history, Planned planned) {
    return unknownRows
        .remembering(history)
        .definedAs(
            planned
                .audit()
                .record()
                .sharing(sharedWith)
                .lasting(planned.audit().lifetimes())
                .droppingTags(Boolean.TRUE.equals(dropsTags)));
  }

  TableAudit audit() {
    return audit;
  }

  Exclusions exclusions() {
    return exclusions;
  }

  StoredFiles files() {
    return files;
  }
}
