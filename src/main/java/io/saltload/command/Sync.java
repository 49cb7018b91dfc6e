package io.saltload.command;

import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.ledger.History;
import io.saltload.ledger.Lease;
import io.saltload.ledger.LedgerAccess;
import io.saltload.plan.AuditPolicy;
import io.saltload.plan.BackfillRange;
import io.saltload.plan.CatchUp;
import io.saltload.plan.Departures;
import io.saltload.plan.JobDefinition;
import io.saltload.plan.Policy;
import io.saltload.plan.Refusals;
import io.saltload.plan.Request;
import io.saltload.plan.Suggestions;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.ExitStatus;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import io.saltload.source.SourceSlice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;
import org.jspecify.annotations.Nullable;

/** Brings one job up to date, with no range given and no waiver. */
public final class Sync {
  /** How far back a job with no history looks for a slice to start at, in growing steps. */
  private static final List<Integer> LOOKS_BACK = List.of(2, 100, 10_000);

  private final JobServices services;
  private final Job job;
  private final JobDefinition definition;
  private final Request request;
  private final int mostAgain;

  /**
   * What it loaded is in the log.
   *
   * @param wouldLoad only in a dry run
   * @param waiting a sentence on what the job waits for, or empty
   */
  public record Result(
      List<Slice> wouldLoad, List<Slice> gaps, String waiting, List<Problem> problems) {
    static Result waitingFor(String what) {
      return new Result(List.of(), List.of(), what, List.of());
    }
  }

  private Sync(JobServices services, JobDefinition definition, Request request, int mostAgain) {
    this.services = services;
    this.job = services.job();
    this.definition = definition;
    this.request = request;
    this.mostAgain = mostAgain;
  }

  /** It fails rather than load more than {@code mostAgain} slices that were loaded before. */
  public static Result job(JobServices services, Suggestions suggest, int mostAgain, boolean dryRun)
      throws IOException {
    Request request = Request.accepting(Set.of(), suggest);
    Sync sync =
        new Sync(services, Run.open(services, services.present(), request), request, mostAgain);
    List<Slice> slices = sync.scope();
    if (slices.isEmpty()) {
      return Result.waitingFor("the source has no slice that has ended.");
    } else if (dryRun) {
      return sync.run(slices, null);
    }
    try {
      return services
          .leases()
          .holding(
              slices.get(0),
              slices.get(slices.size() - 1),
              services.policy().audit().holdsWholeJob(),
              lease -> sync.run(slices, lease));
    } catch (Failure failure) {
      if (failure.code() != ErrorCode.LEASE_HELD) {
        throw failure;
      }
      return Result.waitingFor(StringUtils.uncapitalize(failure.problems().get(0).message()));
    }
  }

  /**
   * From the job's first slice to the last that has ended, and any that a person has loaded ahead.
   */
  private List<Slice> scope() throws IOException {
    Slice present = services.present();
    if (present.equals(Slice.WHOLE)) {
      return List.of(Slice.WHOLE);
    }
    History history = services.ledger().whole();
    NavigableSet<Slice> slices =
        history.entries().keySet().stream()
            .filter(slice -> slice.grain() == present.grain())
            .collect(Collectors.toCollection(TreeSet::new));
    Slice mark = history.state().retiredBefore();
    Slice current = history.state().current();
    Slice first;
    if (slices.isEmpty()) {
      first = mark != null && mark.grain() == present.grain() ? mark : start(present);
    } else {
      // Nothing is left of the snapshots before the one that the table shows.
      boolean showsOne =
          services.policy().audit().attribution() == AuditPolicy.Attribution.ONE_SLICE;
      first = showsOne && current != null && slices.contains(current) ? current : slices.first();
      slices.headSet(first).clear();
    }
    for (Slice slice = first;
        slice != null && slice.compareTo(present) < 0;
        slice = slice.next(job.zone())) {
      slices.add(slice);
    }
    return List.copyOf(slices);
  }

  /** The newest slice that has ended and is in the source. */
  private @Nullable Slice start(Slice present) {
    if (services.policy().loads().isOrdered()) {
      throw new Failure(
          ErrorCode.NOT_STARTED,
          "The job has loaded nothing, and only a person can tell at which slice its changes begin.",
          "Load them once with `%s --from FIRST --to LAST`. sync goes on from there."
              .formatted(request.suggest().command("backfill")));
    }
    Slice last = present;
    for (int count : LOOKS_BACK) {
      List<Slice> some =
          Stream.iterate(last.previous(job.zone()), slice -> slice.previous(job.zone()))
              .limit(count)
              .sorted()
              .toList();
      Optional<SourceSlice> newest =
          Lists.reverse(services.source().survey(some)).stream()
              .filter(SourceSlice::ready)
              .findFirst();
      if (newest.isPresent()) {
        return newest.get().slice();
      }
      last = some.get(0);
    }
    return null;
  }

  /** With no lease, it is a dry run. */
  private Result run(List<Slice> slices, @Nullable Lease lease) throws IOException {
    LedgerAccess access = lease == null ? services.readOnly() : lease;
    Policy policy = services.policy();
    List<SourceSlice> sources = services.source().survey(slices);
    History history =
        new TableAudit(
                services, access, definition, new StoredFiles(services.folders(), request, false))
            .around(slices)
            .history();
    long now = access.now();
    BackfillRange range = Backfill.standing(services, history, sources, definition, now);
    Refusals.requireFinished(history, policy.audit(), slices, slices, request);
    Slice present = services.present();
    boolean hasLater =
        policy.loads().isOrdered()
            && !sources.get(sources.size() - 1).ready()
            && !slices.contains(present)
            && services.source().survey(List.of(present)).get(0).ready();
    List<Slice> known =
        sources.stream()
            .filter(source -> source.ready() || history.get(source.slice()) != null)
            .map(SourceSlice::slice)
            .toList();
    CatchUp.Choice plan;
    try {
      plan = CatchUp.of(policy, history, range, hasLater, mostAgain, request, now);
    } catch (Failure refusal) {
      return failed(refusal, known, List.of());
    }
    List<Slice> loading = plan.todo().stream().map(SourceSlice::slice).toList();
    Refusals.requireFinished(history, policy.audit(), slices, loading, request);
    List<Problem> problems = new ArrayList<>(plan.problems());
    try {
      Departures.keep(history, policy.audit(), range.states(), loading, request);
    } catch (Failure gone) {
      problems.addAll(failed(gone, known, List.of()).problems());
    }
    if (lease != null) {
      if (!loading.isEmpty()) {
        services.log().say(Printable.count(loading.size(), "slice") + " to load");
      }
      try {
        new Backfill(services, lease, definition, request, Backfill.Options.DEFAULT)
            .load(plan.todo(), null);
      } catch (Failure refusal) {
        return failed(refusal, loading.isEmpty() ? known : loading, problems);
      }
    }
    Slice awaited = plan.awaited();
    return new Result(
        lease == null ? loading : List.of(),
        plan.gaps(),
        awaited == null
            ? ""
            : "the source does not have %s yet."
                .formatted(awaited.equals(Slice.WHOLE) ? "its rows" : "slice " + awaited),
        problems);
  }

  /** A refusal may offer a waiver, which only another command can take. */
  private Result failed(Failure refusal, List<Slice> slices, List<Problem> others) {
    if (refusal.code().exitStatus().code() > ExitStatus.NOT_READY.code() || slices.isEmpty()) {
      throw refusal;
    }
    Slice first = slices.get(0);
    String command =
        first.equals(Slice.WHOLE)
            ? request.suggest().writing("run", first)
            : request.suggest().backfill(first, Iterables.getLast(slices));
    Stream<Problem> own =
        refusal.problems().stream()
            .map(
                problem ->
                    problem.advice().contains("--accept")
                        ? new Problem(
                            problem.code(),
                            problem.message(),
                            "sync takes no waiver, so add any to `%s`. %s"
                                .formatted(command, problem.advice()))
                        : problem);
    return new Result(List.of(), List.of(), "", Stream.concat(own, others.stream()).toList());
  }
}
