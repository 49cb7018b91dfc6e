package io.saltload.command;

import io.saltload.hbase.SurveySink;
import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.Load;
import io.saltload.ledger.Probes;
import io.saltload.ledger.RunFiles;
import io.saltload.ledger.State;
import io.saltload.ledger.Trail;
import io.saltload.ledger.UnknownRows;
import io.saltload.merge.PriorLoad;
import io.saltload.merge.Probe;
import io.saltload.merge.Tallies;
import io.saltload.merge.VisibleCells;
import io.saltload.plan.AuditPolicy;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.JobDefinition;
import io.saltload.plan.Refusals;
import io.saltload.plan.Request;
import io.saltload.plan.TableEvidence;
import io.saltload.plan.Waiver;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a load from leaving rows that no key list knows. It scans the table before a job's first
 * load, after an adoption and after a loss, and the ledger keeps for which slices it found any.
 */
final class UnknownRowSearch {
  private static final int NEARBY_SLICES = 100;

  private final JobServices services;
  private final AuditPolicy policy;
  private final JobDefinition definition;
  private final TableAudit audit;
  private final StoredFiles files;
  private final Request request;

  /** A key from each slice with such rows, once the table has been scanned. */
  private @Nullable Map<Slice, byte[]> scanned;

  private @Nullable UnknownRows learned;

  UnknownRowSearch(
      JobServices services,
      JobDefinition definition,
      TableAudit audit,
      StoredFiles files,
      Request request) {
    this.services = services;
    this.policy = services.policy().audit();
    this.definition = definition;
    this.audit = audit;
    this.files = files;
    this.request = request;
  }

  /** The history with what the search has learned. */
  History remembering(History history) {
    return learned == null || history.state().unknownRows().accepted()
        ? history
        : history.with(history.state().with(learned));
  }

  /** One scan answers for all of a command's batches. */
  void beforeStaging(TableAudit.Result found, List<Slice> batch) throws IOException {
    History history = found.history();
    if (!policy.ownsKeys()) {
      return;
    }
    if (found.empty()) {
      learned = UnknownRows.NONE;
      return;
    }
    if (scanned == null && hasGoneBack(found, batch)) {
      learned = UnknownRows.UNCHECKED;
    }
    UnknownRows known = remembering(history).state().unknownRows();
    for (Slice slice : batch) {
      boolean doubted =
          switch (policy.attribution()) {
            case ONE_SLICE -> !known.suspected().isEmpty();
            case BY_KEY -> isUnlisted(history.get(slice)) && known.suspects(slice);
            case BY_TIMESTAMP, NONE -> false;
          };
      if (doubted || history.trail(policy.scopeOf(slice)).suspect()) {
        byte[] key = unknownIn(slice, found);
        if (key != null) {
          refuse(history, slice, key);
        }
      }
    }
    requireNoErasedRows(found, batch);
  }

  /** A write would leave their cells, even in a row that has since passed to someone else. */
  void requireNoErasedRows(TableAudit.Result found, List<Slice> slices) throws IOException {
    if (!policy.ownsKeys()
        || request.accepts(Waiver.UNKNOWN_ROWS)
        || remembering(found.history()).state().unknownRows().accepted()) {
      return;
    }
    for (Slice slice : restorable(found, found.history(), slices)) {
      if (unknownIn(slice, found) != null) {
        // A key might be a listed value.
        throw new Failure(
            ErrorCode.UNKNOWN_ROWS,
            "The table %s was disabled since slice %s was written, and has rows that the ledger does not know. A restore may have brought erased rows back."
                .formatted(services.job().target().table(), slice),
            "Run `erase`, and then the same command again. If such rows remain, they are not on the list. "
                + Refusals.adviceOnUnknownRows(policy, request));
      }
    }
  }

  /** Of the entries that answer for the slices, those that may have got erased rows back. */
  private List<Slice> restorable(TableAudit.Result found, History history, List<Slice> slices)
      throws IOException {
    // Evidence costs two calls to the ledger, which a job without a list need not make.
    if (!history.erasure().everHadAList()) {
      return List.of();
    }
    TableEvidence evidence = audit.evidence(found, List.of());
    return policy.holdersOf(history, slices).stream()
        .filter(
            entry -> evidence.mayHaveErasedRowsBack(history, entry, policy.scopeOf(entry.slice())))
        .map(Entry::slice)
        .toList();
  }

  private byte @Nullable [] unknownIn(Slice slice, TableAudit.Result found) throws IOException {
    Map<Slice, byte[]> unknown = scanned == null ? scan(found) : scanned;
    return unknown.get(definition.sliceOfKey() == null ? Slice.WHOLE : slice);
  }

  /** A restore that changes any slice takes the last load too, whichever slice that was of. */
  private boolean hasGoneBack(TableAudit.Result found, List<Slice> batch) throws IOException {
    History history = found.history();
    if (!history.state().filled()) {
      return true;
    }
    if (policy.attribution() != AuditPolicy.Attribution.BY_KEY) {
      // A snapshot of no rows leaves nothing by which to notice it.
      Probes probes = history.trail(Slice.WHOLE).probes();
      return policy.attribution() == AuditPolicy.Attribution.ONE_SLICE
          && probes.present().isEmpty()
          && probes.pending().isEmpty();
    }
    Entry last = history.current();
    Trail trail = last == null ? Trail.NONE : history.trail(last.slice());
    if (last == null || trail.probes().present().isEmpty()) {
      return trail.suspect()
          || history.entriesOf(batch).stream().anyMatch(entry -> entry.is(State.Is.ADOPTED))
          || hasLostALoadNear(last == null ? batch.get(0) : last.slice(), found);
    }
    return trail.suspect() || audit.evidence(found, List.of(last.slice())).showsLoss(last, trail);
  }

  /** If the last write left no rows, the latest load that did stands in for it. */
  private boolean hasLostALoadNear(Slice slice, TableAudit.Result found) throws IOException {
    Slice from = slice;
    Slice to = slice;
    for (int step = 0; step < NEARBY_SLICES; step++) {
      from = from.previous(services.job().zone());
      to = to.next(services.job().zone());
    }
    History near = services.ledger().withRange(found.history(), from, to);
    Entry latest =
        near.entries().values().stream()
            .filter(
                entry ->
                    near.trail(entry.slice()).suspect()
                        || !near.trail(entry.slice()).probes().present().isEmpty())
            .max(Comparator.comparingLong(entry -> entry.load().timestamp()))
            .orElse(null);
    if (latest == null) {
      // A job that has never had a row cannot notice a restore, and has to look.
      return services.ledger().withOldest(near, 1).entries().lowerKey(from) == null
          && near.entries().values().stream().allMatch(Entry::isWhole);
    }
    Trail trail = near.trail(latest.slice());
    return trail.suspect()
        || audit.evidence(found.with(near), List.of(latest.slice())).showsLoss(latest, trail);
  }

  /** A load of no rows counts too, since it has no probe that could show a restore. */
  private static boolean isUnlisted(@Nullable Entry entry) {
    return entry == null
        || entry.is(State.Is.ADOPTED)
        || entry.keyLists().isEmpty()
        || (entry.isWhole()
            && entry.load().counts().rowsLoaded() == 0
            && entry.load().origin() != Load.Origin.SOURCE_AND_EARLIER_LOAD);
  }

  private Map<Slice, byte[]> scan(TableAudit.Result found) throws IOException {
    services
        .log()
        .note(
            "saltload scanned the whole table for rows that it does not know. Later loads do not repeat that.");
    History history = services.ledger().withAll(found.history());
    boolean byKey = definition.sliceOfKey() != null;
    Set<Slice> restorable =
        Set.copyOf(restorable(found, history, List.copyOf(history.entries().keySet())));
    Predicate<Slice> inDoubt =
        slice ->
            !byKey
                || isUnlisted(history.get(slice))
                || history.trail(slice).suspect()
                || restorable.contains(slice);
    Predicate<RunFiles> readable = files.readable();
    List<BatchPlan.PriorKeys> own =
        BatchPlan.PriorKeys.of(history.entries().values(), PriorLoad.Role.REPLACED).stream()
            .filter(list -> inDoubt.test(list.slice()) && readable.test(list.files()))
            .toList();
    SurveySink.Found rows =
        new TableSurvey(services, definition, found.record(), files)
            .run(
                false,
                !own.isEmpty(),
                (job, why) -> {},
                (survey, others) ->
                    services
                        .data()
                        .survey(
                            survey, Stream.concat(own.stream(), others.stream()).toList(), null));
    NavigableMap<Slice, byte[]> unknown = new TreeMap<>();
    rows.rows()
        .forEach(
            (id, some) ->
                unknown.put(Slice.ofId(id, found.record().grain()), some.probes().get(0).key()));
    unknown.keySet().removeIf(inDoubt.negate());
    scanned = unknown;
    learned =
        UnknownRows.ACCEPTED.equals(learned)
            ? learned
            : byKey ? UnknownRows.in(unknown.navigableKeySet()) : UnknownRows.NONE;
    return unknown;
  }

  /** An old job may have gone on after the scan. A sample of each new slice's keys shows that. */
  void afterStaging(TableAudit.Result found, BatchPlan plan, Tallies tallies) throws IOException {
    History history = found.history();
    if (found.empty()
        || !policy.ownsKeys()
        || policy.attribution() == AuditPolicy.Attribution.ONE_SLICE
        || (scanned != null && definition.sliceOfKey() != null)
        || remembering(history).state().unknownRows().accepted()) {
      return;
    }
    Map<Probe, Slice> rows = new LinkedHashMap<>();
    for (int at = 0; at < plan.slices().size(); at++) {
      Slice slice = plan.slices().get(at);
      if (isUnlisted(history.get(slice))) {
        tallies.of(at).sample().forEach(row -> rows.put(row, slice));
      }
    }
    VisibleCells cells =
        services.table().look(List.copyOf(rows.keySet()), found.record().columns());
    List<RunFiles> known = null;
    for (Map.Entry<Probe, Slice> row : rows.entrySet()) {
      for (Probe cell : cells.inRow(row.getKey().key())) {
        known = known == null ? knownLists(found, plan) : known;
        if (known.stream()
            .noneMatch(
                list ->
                    list.adopted()
                        ? cell.timestamp() <= list.timestamp()
                        : cell.timestamp() == list.timestamp())) {
          refuse(history, row.getValue(), cell.key());
          return;
        }
      }
    }
  }

  private List<RunFiles> knownLists(TableAudit.Result found, BatchPlan plan) throws IOException {
    Stream<BatchPlan.PriorKeys> ofOthers =
        new Neighbours(services, found.record())
            .ofAll(PriorLoad.Role.LEFT_OUT).stream().flatMap(job -> job.lists().stream());
    return Stream.concat(plan.priorKeys().stream(), ofOthers)
        .map(BatchPlan.PriorKeys::files)
        .toList();
  }

  private void refuse(History history, Slice slice, byte[] key) {
    if (request.accepts(Waiver.UNKNOWN_ROWS)) {
      learned = UnknownRows.ACCEPTED;
      return;
    }
    Entry holder = policy.holderOf(history, slice);
    boolean lost = history.trail(policy.scopeOf(slice)).suspect();
    String found =
        "The table %s has rows in this job's columns that no saltload job wrote, such as %s.";
    if (lost) {
      found =
          "The table %s no longer has what this job last loaded, and has rows that the ledger"
              + " does not know, such as %s. It may have been restored from a snapshot.";
    } else if (holder != null && holder.is(State.Is.ADOPTED)) {
      found =
          "This job's columns of %s have changed since they were adopted, for example in the row"
              + " %s. If the old job still runs, stop it first.";
    }
    throw new Failure(
        lost ? ErrorCode.LOAD_LOST : ErrorCode.UNKNOWN_ROWS,
        found.formatted(services.job().target().table(), Printable.shortened(Printable.bytes(key))),
        "A load would leave those that the source lacks. "
            + Refusals.adviceOnUnknownRows(policy, request));
  }
}
