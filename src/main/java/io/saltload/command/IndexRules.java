package io.saltload.command;

import io.saltload.job.Slice;
import io.saltload.job.Target;
import io.saltload.ledger.Claim;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.JobRecord;
import io.saltload.ledger.Load;
import io.saltload.ledger.RunFiles;
import io.saltload.merge.ColumnName;
import io.saltload.merge.Lifetimes;
import io.saltload.merge.Probe;
import io.saltload.merge.Tally;
import io.saltload.plan.AuditPolicy;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.Request;
import io.saltload.plan.Retention;
import io.saltload.plan.SliceResult;
import io.saltload.plan.SliceState;
import io.saltload.plan.Waiver;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Decides whether a write may go to a job's index tables, and how it finds their earlier rows. */
record IndexRules(JobServices services) {
  /** The plan, which scans the indexes for those slices whose key lists may not know all rows. */
  BatchPlan admit(BatchPlan plan, TableAudit.Result found, Request request) throws IOException {
    if (services.indexes().isEmpty()) {
      return plan;
    }
    requireOneRowForEachKey(found.record(), request);
    for (Map.Entry<String, TargetReads> index : services.indexes().entrySet()) {
      requireSameLife(index.getKey(), index.getValue().inspect(), found);
    }
    History history = found.history();
    requireNewOnesEmpty(history);
    Slice mark = history.state().retiredBefore();
    Slice firstKept =
        Retention.firstKept(services.job(), history.state().newest(), plan.firstTimestamp());
    return plan.with(
        new BatchPlan.Recheck(
            plan.slices().stream()
                .filter(
                    slice ->
                        request.rewrites()
                            || isInDoubt(history, slice)
                            || isUnprobed(history, slice))
                .toList(),
            mark == null || firstKept == null ? null : Collections.min(List.of(mark, firstKept))));
  }

  /** An index that the job had once before may have been restored with that slice's rows. */
  private boolean isUnprobed(History history, Slice slice) {
    AuditPolicy policy = services.policy().audit();
    return policy.holderOf(history, slice) != null
        && !history
            .trail(policy.scopeOf(slice))
            .indexes()
            .keySet()
            .containsAll(services.indexes().keySet());
  }

  private void requireOneRowForEachKey(JobRecord record, Request request) {
    if (services.policy().audit().attribution() == AuditPolicy.Attribution.BY_TIMESTAMP
        && (request.accepts(Waiver.SHARED)
            || record.claim().sharedWith().contains(Claim.OWN_SLICES))) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "With --accept shared, two slices of this job may have one key, which would then be in an index twice.",
          "Put the slice into the row key, or do without the waiver or the indexes.");
    }
  }

  private void requireSameLife(String table, Lifetimes lifetimes, TableAudit.Result found) {
    long wanted = found.lifetimes().longest(found.record().columns());
    for (Target.Family family : services.job().forReaders(table).target().families()) {
      if (lifetimes.longest(List.of(new ColumnName(family.name(), null))) != wanted) {
        String ttl = wanted == Lifetimes.FOREVER ? "FOREVER" : String.valueOf(wanted / 1000);
        throw new Failure(
            ErrorCode.UNFIT_FAMILY,
            "The rows of the index %s would not expire when those of %s do."
                .formatted(table, services.job().target().table()),
            "Give its family %s the TTL %s, in the HBase shell or in the index's `create`."
                .formatted(family.name(), ttl));
      }
    }
  }

  void requireNewOnesEmpty(History history) throws IOException {
    for (Map.Entry<String, TargetReads> index : services.indexes().entrySet()) {
      if (!since(history).containsKey(index.getKey())) {
        TargetReads table = index.getValue();
        requireEmpty(
            index.getKey(), table.anyCell(IndexProbes.allColumns(table.inspect())), history);
      }
    }
  }

  /** A run of another slice may have begun to fill it since the history was read. */
  private void requireEmpty(String table, Optional<Probe> cell, History history)
      throws IOException {
    JobRecord now = cell.isEmpty() ? null : services.ledger().definition();
    if (cell.isPresent()
        && (now == null
            || !now.indexes().containsKey(table)
            || !now.layout()
                .equals(Objects.requireNonNullElse(history.definition(), now).layout()))) {
      throw new Failure(
          ErrorCode.UNKNOWN_ROWS,
          "The index table %s has rows that this job does not know, such as %s."
              .formatted(table, Printable.shortened(Printable.bytes(cell.get().key()))),
          "An index must be empty when a job first uses it. Name a new table, or truncate this one.");
    }
  }

  private boolean isInDoubt(History history, Slice slice) {
    AuditPolicy policy = services.policy().audit();
    Entry holder = policy.holderOf(history, slice);
    return holder != null
        && (!holder.isWhole()
            || history.trail(policy.scopeOf(slice)).suspect()
            || holder.keyLists().stream().anyMatch(RunFiles::adopted)
            || (holder.keyLists().isEmpty() && holder.load().origin() != Load.Origin.ROLLBACK)
            || (holder.keyLists().isEmpty() && holder.load().counts().rowsLoaded() > 0));
  }

  /**
   * A rejected row keeps its index rows, which takes a complete load of the same indexes before.
   */
  Optional<Problem> keptRowsProblem(
      History history, Slice slice, Tally tally, String mapping, String savedIn) {
    Entry holder = services.policy().audit().holderOf(history, slice);
    if (services.indexes().isEmpty()
        || tally.kept() == 0
        || holder == null
        || (!isInDoubt(history, slice)
            && !predatesAnIndex(history, holder.load().timestamp())
            && holder.load().digests().mapping().equals(mapping))) {
      return Optional.empty();
    }
    return Optional.of(
        new Problem(
            ErrorCode.REJECTED_ROWS,
            "Slice %s has %s that would stay as they are in the table. Their last load was unfinished, adopted or of another mapping, so their index rows cannot be made."
                .formatted(slice, Printable.count(tally.kept(), "rejected row")),
            "Correct the rows, or leave them out with source.where, which removes them."
                + savedIn));
  }

  /** Where a slice stands, given that an index may lack its rows. */
  SliceResult stateOf(History history, SliceResult slice, String mapping) {
    boolean predates = predatesAnIndex(history, slice.timestamp());
    if (slice.state() == SliceState.LOADED && predates) {
      return slice.in(SliceState.STALE, SliceResult.NOT_INDEXED);
    }
    if (slice.state() == SliceState.ADOPTED && !services.indexes().isEmpty()) {
      return slice.in(SliceState.ADOPTED, SliceResult.NOT_INDEXED);
    }
    boolean hasRestoredRows =
        slice.state() == SliceState.WITHDRAWN && slice.counts().rowsLoaded() > 0;
    return hasRestoredRows
            && !services.indexes().isEmpty()
            && (predates
                || !history.require(slice.slice()).load().digests().mapping().equals(mapping))
        ? slice.in(SliceState.WITHDRAWN, SliceResult.NOT_INDEXED)
        : slice;
  }

  /**
   * Whether the job has an index that a load of that time did not write, or that was emptied since.
   */
  private boolean predatesAnIndex(History history, long load) {
    return services.indexes().keySet().stream()
        .anyMatch(table -> load < since(history).getOrDefault(table, Long.MAX_VALUE));
  }

  /** {@code begun} with the indexes that a write of that time keeps, and no others. */
  History recorded(History before, History begun, long timestamp) {
    JobRecord record = begun.definition();
    Map<String, Long> indexes = new TreeMap<>();
    services
        .indexes()
        .keySet()
        .forEach(table -> indexes.put(table, since(before).getOrDefault(table, timestamp)));
    return record == null ? begun : begun.definedAs(record.withIndexes(indexes));
  }

  private static Map<String, Long> since(History history) {
    return history.definition() == null ? Map.of() : history.definition().indexes();
  }
}
