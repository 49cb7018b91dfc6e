package io.saltload.command;

import io.saltload.job.Slice;
import io.saltload.job.Target;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.LedgerAccess;
import io.saltload.ledger.Load;
import io.saltload.ledger.State;
import io.saltload.merge.ChangeRule;
import io.saltload.merge.ColumnName;
import io.saltload.merge.Lifetimes;
import io.saltload.merge.Watermark;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.Request;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides whether a load of a job with {@code write: changed} may rely on what the table has. */
final class ChangeRules {
  private ChangeRules() {}

  /** Null for a job that writes all of its rows. */
  static @Nullable ChangeRule of(
      JobServices services,
      String mapping,
      TableAudit.Result found,
      Neighbours neighbours,
      Request request)
      throws IOException {
    Duration wanted = services.job().target().rewriteAfter();
    if (wanted == null) {
      return null;
    }
    long period = period(wanted, found);
    Entry last = found.history().current();
    if (last == null || last.keyLists().isEmpty() || request.rewrites()) {
      return ChangeRule.writingAll(period);
    }
    Optional<String> doubt = doubtAbout(last, found.history(), mapping, period);
    if (doubt.isEmpty() && neighbours.areWritingSameColumns()) {
      doubt = Optional.of("another job is loading the same columns");
    }
    doubt.ifPresent(why -> services.log().note("Every row is written, because " + why + "."));
    if (doubt.isPresent()) {
      return ChangeRule.writingAll(period);
    }
    long since = last.load().timestamp();
    return new ChangeRule(
        since,
        period,
        emptyFamilies(services.table(), found.columns(), since),
        Objects.requireNonNull(last.load().basis()).watermark());
  }

  /**
   * Once even a slow clock has passed the load's time, no more cells can slip in before it. If none
   * has, the next load need not look back, which can read all files that have been compacted with
   * this one's.
   */
  static BatchPlan afterStaging(
      BatchPlan plan, TargetReads table, List<ColumnName> columns, LedgerAccess ledger)
      throws IOException {
    ChangeRule rule = plan.changes();
    long load = plan.firstTimestamp();
    long earliest = load - Watermark.CLOCK_LEEWAY_MILLIS;
    return rule != null
            && ledger.now() > load + Watermark.CLOCK_LEEWAY_MILLIS
            && !table.storesAnyIn(columns, earliest + 1, load)
        ? plan.with(rule.with(Watermark.at(load)))
        : plan;
  }

  /** Probes can miss a family that was dropped and added again, since that disables no table. */
  private static Set<String> emptyFamilies(TargetReads table, List<ColumnName> columns, long since)
      throws IOException {
    Set<String> empty = new HashSet<>();
    for (var family :
        columns.stream().collect(Collectors.groupingBy(ColumnName::family)).entrySet()) {
      if (!table.hasAnyUpTo(family.getValue(), since)) {
        empty.add(family.getKey());
      }
    }
    return empty;
  }

  /** At half of the TTL, a row outlasts any pause between loads that does not make all rows due. */
  private static long period(Duration wanted, TableAudit.Result found) {
    long life = found.lifetimes().shortest(found.record().columns());
    if (life == Lifetimes.FOREVER) {
      return wanted.toMillis();
    }
    if (wanted.equals(Target.NEVER)) {
      throw new Failure(
          ErrorCode.UNFIT_FAMILY,
          "target.rewrite_after is `never`, but a family of the job has a TTL of %,d seconds, so unchanged rows would expire."
              .formatted(life / 1000),
          "Remove rewrite_after, or take the TTL off the family.");
    }
    return Math.min(wanted.toMillis(), life / 2);
  }

  private static Optional<String> doubtAbout(
      Entry last, History history, String mapping, long period) {
    Load.Basis basis = last.load().basis();
    if (last.is(State.Is.LOST) || history.trail(Slice.WHOLE).suspect()) {
      return Optional.of("the table has lost the last load");
    } else if (last.is(State.Is.ADOPTED) || !history.state().unknownRows().suspected().isEmpty()) {
      return Optional.of("the table's rows were adopted");
    } else if (!last.isWhole() || last.keyLists().size() > 1) {
      return Optional.of("the last write did not finish");
    } else if (basis == null) {
      return Optional.of("the last write was an undo, had `write: all`, or left no probe");
    } else if (basis.rewriteMillis() != period) {
      return Optional.of("rewrite_after or a TTL has changed");
    }
    return last.load().digests().mapping().equals(mapping)
        ? Optional.empty()
        : Optional.of("the job's source or mapping has changed");
  }
}
