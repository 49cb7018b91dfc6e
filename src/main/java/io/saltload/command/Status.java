package io.saltload.command;

import io.saltload.alert.Alert;
import io.saltload.alert.AlertRules;
import io.saltload.alert.JobStatus;
import io.saltload.alert.SliceSpan;
import io.saltload.alert.StatusScope;
import io.saltload.job.Grain;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.LeaseHolder;
import io.saltload.ledger.Runs;
import io.saltload.plan.JobDefinition;
import io.saltload.plan.Redefinition;
import io.saltload.plan.Request;
import io.saltload.plan.SliceResult;
import io.saltload.plan.SliceState;
import io.saltload.plan.Suggestions;
import io.saltload.problem.Printable;
import io.saltload.source.SourceSlice;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells where a job's slices stand, and which of them need attention. */
public final class Status {
  private Status() {}

  /** With no {@code range}, it looks at the slices that {@link StatusScope#around} gives. */
  public static JobStatus of(JobServices services, List<Slice> range, Suggestions suggest)
      throws IOException {
    Job job = services.job();
    String file = suggest.job().get(0);
    Instant now = services.clock().instant();
    History stored = services.ledger().whole();
    Runs runs = services.ledger().runs();
    StatusScope scope =
        range.isEmpty()
            ? StatusScope.around(job, known(job, stored, runs.running()), now)
            : new StatusScope(range, List.of());
    if (scope.slices().isEmpty()
        && stored.entries().isEmpty()
        && (stored.definition() == null || job.source().exclude() == null)) {
      return JobStatus.of(file, job, now, List.of(), List.of());
    }
    services.table().inspect();
    Slice present = services.present();
    JobDefinition definition =
        services.source().open(scope.slices().stream().findFirst().orElse(present));
    Request request = Request.accepting(Set.of(), suggest);
    StoredFiles files = new StoredFiles(services.folders(), request, false);
    TableAudit audit = new TableAudit(services, services.readOnly(), definition, files);
    boolean otherLayout =
        Redefinition.hasOtherLayout(stored.definition(), definition.stored(), job);
    // Leases are read before and after, so that a load under way never looks partly loaded.
    List<LeaseHolder> running = new ArrayList<>(services.ledger().runs().running());
    History history = otherLayout ? stored : audit.whole(scope.slices()).history();
    running.addAll(services.ledger().runs().running());

    List<SliceResult> results = new ArrayList<>();
    Set<Slice> absent = new HashSet<>();
    List<SourceSlice> sources = services.source().survey(scope.slices());
    // Only a load retires slices, so none has fallen due since the last.
    List<SliceResult> states =
        SliceStates.of(services, history, sources, definition.mapping(), runs.lastTimestamp());
    for (SourceSlice source : sources) {
      SliceResult slice = states.get(results.size());
      LeaseHolder run =
          running.stream()
              .filter(
                  r ->
                      r.worksOn(source.slice())
                          || states.get(results.size()).state() == SliceState.NOT_RETIRED)
              .findFirst()
              .orElse(null);
      if (run != null) {
        slice = slice.in(SliceState.RUNNING, run.describe());
      } else if (otherLayout && history.get(source.slice()) != null) {
        slice = slice.in(SliceState.STALE, "the row key has changed");
      }
      results.add(slice);
      if (!source.ready()) {
        absent.add(source.slice());
      }
    }
    if (otherLayout && !stored.entries().isEmpty()) {
      return JobStatus.of(
          file, job, now, results, List.of(otherLayout(job, stored, present, suggest)));
    }
    noteAdoption(services, history);
    List<Alert> alerts =
        new ArrayList<>(
            new AlertRules(job, history, now).alerts(results, absent, scope.skipped(), suggest));
    new Exclusions(services, request).alert(history, definition.stored()).ifPresent(alerts::add);
    return JobStatus.of(file, job, now, results, alerts);
  }

  private static Alert otherLayout(Job job, History stored, Slice present, Suggestions suggest) {
    Slice first = stored.entries().firstKey();
    Slice last = stored.entries().lastKey();
    Grain grain = job.source().grain();
    return new Alert(
        Alert.Reason.STALE,
        List.of(new SliceSpan(first, last, stored.entries().size())),
        "The row key or the kind of slices has changed in the job file. Take that change back, or"
            + " truncate the table before you run the fix.",
        grain == Grain.WHOLE || first.grain() == Grain.WHOLE
            ? List.of(
                suggest.command(
                    "run", grain == Grain.WHOLE ? present : present.previous(job.zone())))
            : List.of(
                suggest.backfill(
                    grain.sliceAt(first.start()), grain.sliceAt(last.end().minusMinutes(1)))));
  }

  private static void noteAdoption(JobServices services, History history) {
    Entry current = history.current();
    if (current != null && current.slice().grain() != services.job().source().grain()) {
      services
          .log()
          .note(
              "The job %s adopted %s, and has not loaded a slice since."
                  .formatted(
                      services.job().name(),
                      Printable.count(current.footprint().wholeRows(), "row")));
    }
  }

  private static NavigableSet<Slice> known(Job job, History history, List<LeaseHolder> running) {
    Grain grain = job.source().grain();
    Stream<Slice> held =
        running.stream()
            .flatMap(run -> Stream.of(run.from(), run.to()))
            .filter(id -> grain.isMinutes() || !id.contains(":"))
            .map(id -> Slice.ofId(id, grain));
    return Stream.concat(history.entries().keySet().stream(), held)
        .filter(slice -> slice.grain() == grain)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
