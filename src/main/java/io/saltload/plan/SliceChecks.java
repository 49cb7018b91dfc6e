package io.saltload.plan;

import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.ledger.Claim;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.Withdrawal;
import io.saltload.merge.Tally;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import io.saltload.problem.SampledCount;
import io.saltload.source.SourceSlice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The checks on one slice's rows, made before HBase changes. */
public record SliceChecks(Job job, Slice slice, Tally tally) {

  /** The problems that leave it open what HBase should have. */
  public List<Problem> rowProblems(String savedIn, boolean slicesMayOverlap) {
    List<Problem> problems = new ArrayList<>();
    if (tally.counts().rowsRejected() > job.checks().maxRejectedRows()) {
      StringBuilder reasons = new StringBuilder();
      tally
          .rejected()
          .forEach(
              (reason, rows) ->
                  reasons.append(
                      "\n%,d because %s:%s".formatted(rows.count(), reason, rows.listed())));
      problems.add(
          new Problem(
              ErrorCode.REJECTED_ROWS,
              rejectedRows() + reasons,
              "Do what the reason says, or correct the rows, leave them out with source.where, give NULL key parts an if_null,"
                  + " or raise the limit."
                  + savedIn));
    }
    refuseAny(
            tally.ambiguous(),
            ErrorCode.AMBIGUOUS_KEYS,
            "that come from different values, as abc comes from (ab, c) and (a, bc)",
            "Give the row key a separator, or pad its parts to a fixed width.")
        .ifPresent(problems::add);
    refuseAny(
            tally.conflicts(),
            ErrorCode.DUPLICATE_KEYS,
            job.keepHighest().isEmpty()
                ? "with rows that differ"
                : "with rows that differ and tie on " + String.join(", ", job.keepHighest()),
            "Add the column that tells them apart to the row key, or to duplicates.keep_highest to"
                + " keep one of them.")
        .ifPresent(problems::add);
    refuseAny(
            slicesMayOverlap ? new SampledCount() : tally.overlaps(),
            ErrorCode.SLICES_OVERLAP,
            "that an earlier slice has too, though the job's slices are separate",
            "Put the slice into the row key, or set target.slices_are to snapshots or changes.")
        .ifPresent(problems::add);
    return problems;
  }

  /** {@code own} is what became of the slice's rows in that index. */
  public Optional<Problem> indexProblem(String table, Tally own) {
    SampledCount shared = new SampledCount();
    shared.addAll(own.ambiguous());
    shared.addAll(own.conflicts());
    shared.addAll(own.overlaps());
    return refuseAny(
        shared,
        ErrorCode.AMBIGUOUS_KEYS,
        "in the index %s that different rows would share".formatted(table),
        "Give the index's key a separator, and the main key's columns as the main key has them.");
  }

  /**
   * Keys that belong to another slice or job. {@code renamed} are the jobs that it may once have
   * been.
   */
  public List<Problem> ownershipProblems(Set<String> renamed, Request request) {
    List<Problem> problems = new ArrayList<>();
    tally
        .taken()
        .forEach(
            (owner, keys) -> {
              boolean own = owner.equals(Claim.OWN_SLICES);
              String rename = renamed.contains(owner) ? request.suggest().rename(owner) : "";
              refuseAny(
                      keys,
                      own ? ErrorCode.DUPLICATE_KEYS : ErrorCode.OTHER_JOB,
                      own
                          ? "that other slices have, though the job's slices are separate"
                          : "that the job %s has in the same columns".formatted(owner),
                      (own
                              ? "If the keys have moved, load the other slice first, or both in one backfill. Otherwise put the slice into the row key."
                              : "If the keys have moved, load that job first. Otherwise give one job other keys or columns.")
                          + " Pass --accept shared to let the later load win."
                          + rename)
                  .ifPresent(problems::add);
            });
    return problems;
  }

  public Optional<Problem> withdrawalProblem(
      @Nullable Entry entry, SourceSlice source, Request request) {
    Withdrawal withdrawal = entry == null ? null : entry.withdrawal();
    if (withdrawal == null
        || request.accepts(Waiver.WITHDRAWN)
        || !withdrawal.bars(tally.counts().checksum(), source)) {
      return Optional.empty();
    }
    return Optional.of(
        new Problem(
            ErrorCode.WITHDRAWN,
            "Slice %s has the same rows as the load of it that was undone.".formatted(slice),
            "Correct its source. If the rows are right after all, pass --accept withdrawn."));
  }

  /** A remark on rejected rows that the job allows. */
  public Optional<String> note(String savedIn) {
    long rejected = tally.counts().rowsRejected();
    String kept =
        tally.kept() == 0
            ? ""
            : " Of these, %,d stay in HBase as they were.".formatted(tally.kept());
    return rejected == 0 || rejected > job.checks().maxRejectedRows()
        ? Optional.empty()
        : Optional.of(rejectedRows() + kept + savedIn);
  }

  private String rejectedRows() {
    return "Slice %s has %s, and checks.max_rejected_rows is %,d."
        .formatted(
            slice,
            Printable.count(tally.counts().rowsRejected(), "rejected row"),
            job.checks().maxRejectedRows());
  }

  private Optional<Problem> refuseAny(
      SampledCount keys, ErrorCode code, String which, String advice) {
    if (keys.count() == 0) {
      return Optional.empty();
    }
    String found =
        "Slice %s has %s %s:%s"
            .formatted(slice, Printable.count(keys.count(), "key"), which, keys.listed());
    return Optional.of(new Problem(code, found, advice));
  }

  public Optional<Problem> sizeProblem(LoadPolicy policy, History history, Request request) {
    long counted = policy.rowsCounted(tally.counts()) + tally.counts().rowsExcluded();
    if (counted < job.checks().minRows()) {
      return Optional.of(
          new Problem(
              ErrorCode.TOO_FEW_ROWS,
              "Slice %s has %s to load, and checks.min_rows is %,d."
                  .formatted(slice, Printable.count(counted, "row"), job.checks().minRows()),
              "Check the job that fills the source, or lower min_rows if that is normal."));
    }
    long rows = tally.counts().size();
    Entry before = policy.replaced(history, slice);
    long replaced = before == null ? 0 : before.footprint().wholeRows();
    double maxShrink = job.checks().maxShrinkPercent();
    if ((replaced - rows) * 100.0 <= maxShrink * replaced || request.accepts(Waiver.SHRINK)) {
      return Optional.empty();
    }
    return Optional.of(
        new Problem(
            ErrorCode.SHRUNK,
            ("Slice %s has %s and would replace a load of %,d, which is more than"
                    + " checks.max_shrink (%.0f%%) allows.")
                .formatted(slice, Printable.count(rows, "row"), replaced, maxShrink),
            "Check the source. If it is right, pass --accept shrink."));
  }
}
