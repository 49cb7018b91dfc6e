package io.saltload.command;

import io.saltload.hbase.Tables;
import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.JobState;
import io.saltload.ledger.Lease;
import io.saltload.plan.BackfillRange;
import io.saltload.plan.Departures;
import io.saltload.plan.JobDefinition;
import io.saltload.plan.Policy;
import io.saltload.plan.Refusals;
import io.saltload.plan.Request;
import io.saltload.plan.SliceResult;
import io.saltload.plan.SliceState;
import io.saltload.plan.Waiver;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.source.SourceSlice;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Loads what a range of slices lacks, many slices to a Spark job, under one lease. */
public final class Backfill {
  private static final long BATCH_SOURCE_BYTES = 16L << 30;

  /** {@code compactionWait} is the longest wait between two batches for crowded regions. */
  public record Options(int batchSlices, Duration compactionWait) {
    public static final Options DEFAULT = new Options(168, Duration.ofMinutes(30));
  }

  private final JobServices services;
  private final Policy policy;
  private final BatchLoader loader;
  private final RunLog log;
  private final Lease lease;
  private final JobDefinition definition;
  private final Request request;
  private final Options options;

  Backfill(
      JobServices services,
      Lease lease,
      JobDefinition definition,
      Request request,
      Options options) {
    this.services = services;
    this.policy = services.policy();
    this.log = services.log();
    this.lease = lease;
    this.definition = definition;
    this.request = request;
    this.options = options;
    loader = new BatchLoader(services, lease, definition, request);
  }

  /** Returns the slices that it loaded. */
  public static List<SliceResult> range(
      JobServices services, List<Slice> range, Request request, Options options)
      throws IOException {
    JobDefinition definition = Run.open(services, range.get(0), request);
    return services
        .leases()
        .holding(
            range.get(0),
            range.get(range.size() - 1),
            services.policy().audit().holdsWholeJob(),
            lease -> new Backfill(services, lease, definition, request, options).run(range));
  }

  private List<SliceResult> run(List<Slice> slices) throws IOException {
    List<SourceSlice> sources = services.source().survey(slices);
    History history = loader.audit().around(slices).history();
    long now = lease.now();
    BackfillRange range = standing(services, history, sources, definition, now);
    if (request.reloadFrom() != null) {
      range = range.reloading(history.state().reload(), services.ledger().runs().lastTimestamp());
      if (Objects.equals(range.reload(), history.state().reload())) {
        log.say("Going on with an interrupted reload of this range");
      }
    }
    range.states().forEach(this::showUnloaded);
    // An unfinished undo comes before any other reason to refuse.
    Refusals.requireFinished(history, policy.audit(), slices, slices, request);
    List<SourceSlice> todo = policy.loads().select(history, range, request, now);
    List<Slice> loading = todo.stream().map(SourceSlice::slice).toList();
    Refusals.requireFinished(history, policy.audit(), slices, loading, request);
    lease.record(
        history, Departures.keep(history, policy.audit(), range.states(), loading, request));
    explainOthers(range, todo);
    log.say("%d of %d slices to load".formatted(todo.size(), slices.size()));
    List<SliceResult> loaded = load(todo, range.reload());
    if (!todo.isEmpty()) {
      showPassedOver(range, todo);
    }
    return loaded;
  }

  static BackfillRange standing(
      JobServices services,
      History history,
      List<SourceSlice> sources,
      JobDefinition definition,
      long now)
      throws IOException {
    Set<Slice> withdrawn =
        history.entriesOf(sources.stream().map(SourceSlice::slice).toList()).stream()
            .filter(entry -> entry.withdrawal() != null)
            .map(Entry::slice)
            .collect(Collectors.toSet());
    return new BackfillRange(
        sources,
        SliceStates.of(services, history, sources, definition.mapping(), now),
        withdrawn,
        null);
  }

  private void showUnloaded(SliceResult slice) {
    log.slice(SliceResult.unloaded(slice.slice(), slice.state(), slice.detail()));
  }

  private void explainOthers(BackfillRange range, List<SourceSlice> todo) {
    List<SourceSlice> gaps =
        IntStream.range(0, range.sources().size())
            .filter(
                at ->
                    !range.states().get(at).state().isSettled() && !range.sources().get(at).ready())
            .mapToObj(range.sources()::get)
            .toList();
    if (request.accepts(Waiver.GAPS) && !gaps.isEmpty()) {
      log.say("Leaving out: " + BackfillRange.describeGaps(gaps));
    }
    Set<Slice> chosen = todo.stream().map(SourceSlice::slice).collect(Collectors.toSet());
    for (SliceResult slice : range.states()) {
      if (range.withdrawn().contains(slice.slice())
          && slice.state() != SliceState.SUPERSEDED
          && !chosen.contains(slice.slice())) {
        log.note(
            "Slice %s was withdrawn, and stays out. `run` and --reload load it."
                .formatted(slice.slice()));
      }
    }
  }

  /** Slices that were not loaded may have been superseded or retired by those that were. */
  private void showPassedOver(BackfillRange range, List<SourceSlice> loaded) throws IOException {
    Slice first = loaded.get(0).slice();
    History head = services.ledger().head();
    long now = lease.now();
    for (int at = 0; range.sources().get(at).slice().compareTo(first) < 0; at++) {
      SliceResult slice =
          policy.audit().stateOf(head, range.sources().get(at), definition.mapping(), now);
      boolean wasSettled = range.states().get(at).state().isSettled();
      if (slice.state() == SliceState.SUPERSEDED
          || (slice.state() == SliceState.RETIRED && !wasSettled)) {
        showUnloaded(slice);
      }
    }
  }

  /** Loads the slices in batches, and then lets go of those that have had their time. */
  List<SliceResult> load(List<SourceSlice> todo, JobState.@Nullable Reload reload)
      throws IOException {
    List<SliceResult> loaded = new ArrayList<>();
    long start = services.clock().millis();
    while (loaded.size() < todo.size()) {
      Slice goal = todo.get(todo.size() - 1).slice();
      List<SourceSlice> batch = nextBatch(todo.subList(loaded.size(), todo.size()));
      lease.moveTo(batch.get(0).slice(), goal);
      if (!loaded.isEmpty()) {
        awaitCompactions();
        batch = Run.ready(services.source(), batch.stream().map(SourceSlice::slice).toList());
      }
      BatchLoader.Outcome outcome = loader.load(batch, goal, reload);
      if (outcome instanceof BatchLoader.Refused refused) {
        int passed = refused.refusal().passed();
        if (passed > 0
            && loader.load(batch.subList(0, passed), goal, reload)
                instanceof BatchLoader.Refused earlier) {
          Failure.throwIfAny(earlier.refusal().problems());
        }
        Failure.throwIfAny(refused.refusal().problems());
      }
      loaded.addAll(((BatchLoader.Done) outcome).slices());
      sayProgress(loaded.size(), todo.size(), services.clock().millis() - start);
    }
    loader.keepHouse();
    return loaded;
  }

  private List<SourceSlice> nextBatch(List<SourceSlice> left) {
    int most = Math.min(policy.loads().largestBatch(left.size()), options.batchSlices());
    int size = 1;
    long bytes = left.get(0).bytes();
    while (size < most && bytes + left.get(size).bytes() <= BATCH_SOURCE_BYTES) {
      bytes += left.get(size++).bytes();
    }
    return left.subList(0, size);
  }

  private void awaitCompactions() throws IOException {
    awaitCompactions(services.job().target().table(), services.table());
    for (Map.Entry<String, TargetReads> index : services.indexes().entrySet()) {
      awaitCompactions(index.getKey(), index.getValue());
    }
  }

  private void awaitCompactions(String name, TargetReads table) throws IOException {
    if (table.isCrowded()) {
      log.phase("wait", "for HBase to compact regions that have many files");
      if (!Tables.await(options.compactionWait(), () -> !table.isCrowded())) {
        throw new Failure(
            ErrorCode.REGIONS_CROWDED,
            "A region of %s is still near hbase.hstore.blockingStoreFiles, at which writes stall."
                .formatted(name),
            "Let HBase compact it, then run the same command: it goes on where it stopped.");
      }
    }
  }

  private void sayProgress(int done, int total, long millis) {
    long left = millis * (total - done) / done / 1000;
    String estimate = left < 120 ? left + " s" : left / 60 + " min";
    log.say(
        "%d of %d slices loaded%s"
            .formatted(done, total, done < total ? ", about " + estimate + " left" : ""));
  }
}
