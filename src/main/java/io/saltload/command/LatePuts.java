package io.saltload.command;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.Erasure;
import io.saltload.ledger.History;
import io.saltload.ledger.JobList;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.Load;
import io.saltload.ledger.RunFiles;
import io.saltload.ledger.State;
import io.saltload.ledger.Trail;
import io.saltload.merge.ColumnName;
import io.saltload.merge.PriorLoad;
import io.saltload.plan.AuditPolicy;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.Request;
import io.saltload.plan.StagedSlice;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Problem;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/**
 * Looks for the Puts of a stalled run that arrived after its load had been replaced. They show if a
 * compaction had dropped the successor's markers by then.
 */
record LatePuts(Ledger ledger, AuditPolicy policy, TargetReads table, IndexProbes indexes) {
  /** A task asks for the lease before each batch, so only the batch in hand can come late. */
  private static final Duration LONGEST_WATCH = Duration.ofDays(2);

  /** For a write by Puts that begins. One that lists no key of an entry brings no row back. */
  static History watch(History history, List<StagedSlice> slices, AuditPolicy policy) {
    Set<RunFiles> listed =
        history.entries().values().stream()
            .flatMap(entry -> entry.keyLists().stream())
            .collect(Collectors.toSet());
    History.Draft draft = history.edit();
    slices.stream()
        .map(StagedSlice::files)
        .filter(files -> listed.contains(files) || areUnseen(policy))
        .map(files -> areUnseen(policy) ? nowhere(files) : files)
        .forEach(files -> draft.add(new JobList(JobList.Kind.UNFINISHED_PUTS, files)));
    return draft.done();
  }

  /** Late events are right, unless they were erased meanwhile. No timestamp shows them. */
  private static boolean areUnseen(AuditPolicy policy) {
    return policy.attribution() == AuditPolicy.Attribution.NONE;
  }

  /** What keeps an erase under a new list from being proof. */
  static Optional<Problem> stillToCome(History history, AuditPolicy policy, Request request) {
    return history.listsOf(JobList.Kind.UNFINISHED_PUTS).stream()
        .filter(any -> areUnseen(policy))
        .max(Comparator.comparingLong(RunFiles::timestamp))
        .map(
            last ->
                new Problem(
                    ErrorCode.CANNOT_ERASE,
                    "A load of slice %s by Puts was interrupted. If it has only stalled, it can still deliver listed rows, and nothing would show them."
                        .formatted(last.slice()),
                    "After %s, run this again: %s"
                        .formatted(
                            Instant.ofEpochMilli(last.timestamp()).plus(LONGEST_WATCH),
                            request.suggest().command("erase"))));
  }

  private static RunFiles nowhere(RunFiles list) {
    String folder = StringUtils.substringBeforeLast(list.folder(), "/") + "/erased";
    return RunFiles.written(list.slice(), list.timestamp(), folder);
  }

  /** For a write that has finished. Rejected rows keep cells, which must not pass for late ones. */
  static History unwatch(History history, BatchPlan plan, List<StagedSlice> slices) {
    Set<Long> done = new HashSet<>();
    slices.forEach(slice -> done.add(slice.files().timestamp()));
    for (BatchPlan.PriorKeys list : plan.priorKeys()) {
      if (list.role() == PriorLoad.Role.REPLACED
          && slices.get(list.replacedBy()).load().origin() == Load.Origin.SOURCE_AND_EARLIER_LOAD) {
        done.add(list.files().timestamp());
      }
    }
    List<RunFiles> lists =
        history.listsOf(JobList.Kind.UNFINISHED_PUTS).stream()
            .filter(list -> done.contains(list.timestamp()))
            .toList();
    return history.edit().remove(JobList.Kind.UNFINISHED_PUTS, lists).done();
  }

  /**
   * For an erase, which can neither keep a watched list nor leave it short of a row that may still
   * arrive. The list moves to a folder that never exists, so late Puts then take an {@code adopt}.
   */
  static History withoutKeyLists(History history) {
    List<RunFiles> watched = history.listsOf(JobList.Kind.UNFINISHED_PUTS);
    History.Draft draft = history.edit().remove(JobList.Kind.UNFINISHED_PUTS, watched);
    watched.forEach(list -> draft.add(new JobList(JobList.Kind.UNFINISHED_PUTS, nowhere(list))));
    return draft.done();
  }

  /** With the entries that {@link #after} needs. */
  History withWatched(History history) throws IOException {
    return ledger.withIds(
        history,
        history.listsOf(JobList.Kind.UNFINISHED_PUTS).stream().map(RunFiles::slice).toList());
  }

  /**
   * The history in which those of the slices are partly loaded again that such Puts have reached.
   */
  History after(History history, List<Slice> slices, List<ColumnName> columns, long now)
      throws IOException {
    Erasure erasure = history.erasure();
    History.Draft draft = history.edit();
    for (RunFiles list : history.listsOf(JobList.Kind.UNFINISHED_PUTS)) {
      boolean isOver = now - list.timestamp() > LONGEST_WATCH.toMillis();
      if (areUnseen(policy)) {
        if (isOver) {
          draft.remove(JobList.Kind.UNFINISHED_PUTS, List.of(list));
        }
        continue;
      }
      Slice slice = Slice.ofId(list.slice(), Objects.requireNonNull(history.definition()).grain());
      Entry holder = policy.ownsKeys() ? policy.holderOf(history, slice) : history.get(slice);
      Trail trail = history.trail(policy.scopeOf(slice));
      if (holder != null
          && (trail.suspect()
              || holder.keyLists().stream().anyMatch(known -> covers(known, list)))) {
        continue;
      }
      boolean arrived =
          holder != null
              && (table.anyCellAt(columns, list.timestamp()).isPresent()
                  || indexes.showAnyAt(history, list.timestamp()));
      erasure = arrived ? erasure.inDoubt() : erasure;
      if (holder != null && arrived && (policy.holdsWholeJob() || slices.contains(slice))) {
        Entry reopened =
            Objects.requireNonNull(draft.get(holder.slice())).plusKeyLists(List.of(list));
        draft
            .put(holder.isUnfinished() ? reopened : reopened.in(State.Is.LOADING))
            .put(policy.scopeOf(slice), holder.isUnfinished() ? trail : trail.withoutUndo())
            .remove(JobList.Kind.UNFINISHED_PUTS, List.of(list));
      } else if (holder == null || (!arrived && isOver)) {
        draft.remove(JobList.Kind.UNFINISHED_PUTS, List.of(list));
      }
    }
    return draft.done().with(erasure);
  }

  private static boolean covers(RunFiles known, RunFiles watched) {
    return known.timestamp() == watched.timestamp()
        || (known.adopted() && known.timestamp() > watched.timestamp());
  }
}
