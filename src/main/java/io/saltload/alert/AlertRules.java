package io.saltload.alert;

import io.saltload.alert.Alert.Reason;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.State;
import io.saltload.plan.Policy;
import io.saltload.plan.SliceResult;
import io.saltload.plan.SliceState;
import io.saltload.plan.Suggestions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Decides which of a job's slices need attention, and why. It does no I/O. */
public final class AlertRules {
  private final Policy policy;
  private final Job job;
  private final History history;
  private final NavigableSet<Slice> future;
  private final NavigableSet<Slice> entered = new TreeSet<>();
  private final @Nullable Slice lastDue;

  /** Slices with the same cause make one alert. */
  record Cause(Reason reason, String sentence, boolean inSource, Cure cure) {
    Cause(Reason reason, String sentence, boolean inSource) {
      this(reason, sentence, inSource, Cure.LOAD);
    }
  }

  /** What ends an alert. */
  enum Cure {
    LOAD,
    /** A load that names the slices, since a backfill leaves withdrawn ones out. */
    RELOAD,
    FINISH,
    UNLOAD,
    TAKE_OUT,
    RETIRE
  }

  public AlertRules(Job job, History history, Instant now) {
    policy = Policy.of(job);
    this.job = job;
    this.history = history;
    history.entries().keySet().stream()
        .filter(slice -> slice.grain() == job.source().grain())
        .forEach(entered::add);
    future = new TreeSet<>(StatusScope.farFuture(job, entered, now));
    entered.removeAll(future);
    lastDue = StatusScope.lastDue(job, now);
  }

  /** {@code absent} are those of the slices that the source does not have. */
  public List<Alert> alerts(
      List<SliceResult> slices, Set<Slice> absent, List<SliceSpan> skipped, Suggestions suggest) {
    Map<Cause, List<SliceSpan>> found = new LinkedHashMap<>();
    for (SliceResult slice : slices) {
      for (SliceSpan gap : skipped) {
        if (gap.last().next(job.zone()).equals(slice.slice()) && !slice.state().isSettled()) {
          add(found, ofSkipped(gap), gap);
        }
      }
      add(found, causeOf(slice, !absent.contains(slice.slice())), SliceSpan.of(slice.slice()));
    }
    Remedies remedies = new Remedies(policy, history, entered, absent, found, suggest);
    return found.keySet().stream()
        .sorted(Comparator.comparing(Cause::reason))
        .map(remedies::alert)
        .toList();
  }

  private void add(Map<Cause, List<SliceSpan>> found, @Nullable Cause cause, SliceSpan span) {
    if (cause == null) {
      return;
    }
    List<SliceSpan> spans = found.computeIfAbsent(cause, any -> new ArrayList<>());
    int end = spans.size() - 1;
    if (end >= 0 && spans.get(end).last().next(job.zone()).equals(span.first())) {
      spans.set(end, spans.get(end).joinedTo(span));
    } else {
      spans.add(span);
    }
  }

  private @Nullable Cause causeOf(SliceResult result, boolean inSource) {
    Slice slice = result.slice();
    Entry entry = history.get(slice);
    if (future.contains(slice) && result.state() != SliceState.WITHDRAWN) {
      return new Cause(
          Reason.FAR_FUTURE,
          "It lies far in the future, so its date is probably wrong.",
          true,
          Cure.TAKE_OUT);
    }
    boolean withdrawn = entry != null && entry.withdrawal() != null;
    Cure load = withdrawn ? Cure.RELOAD : Cure.LOAD;
    return switch (result.state()) {
      case LOST ->
          new Cause(
              Reason.LOST,
              "The table no longer has the load: it was truncated, recreated or restored.",
              inSource,
              load);
      case PARTLY_LOADED ->
          entry != null && withdrawn && !entry.is(State.Is.LOADING)
              ? new Cause(
                  Reason.PARTLY_LOADED,
                  "An %s began and did not finish."
                      .formatted(entry.isUndoing() ? "undo" : "unload"),
                  true,
                  Cure.FINISH)
              : new Cause(Reason.PARTLY_LOADED, "A load began and did not finish.", inSource, load);
      case NEEDS_REPLAY ->
          new Cause(Reason.NEEDS_REPLAY, "An earlier slice was loaded over it.", inSource, load);
      case STALE ->
          new Cause(Reason.STALE, "It is out of date: " + result.detail() + ".", inSource);
      case SOURCE_GONE ->
          new Cause(
              Reason.SOURCE_GONE,
              "It has left the source, and an older slice has not. To keep its rows, backfill it with --accept gaps.",
              true,
              Cure.UNLOAD);
      case NOT_RETIRED ->
          new Cause(
              Reason.NOT_RETIRED,
              "It is older than target.retain, and still has rows.",
              true,
              Cure.RETIRE);
      case WITHDRAWN ->
          result.detail().isEmpty()
              ? null
              : new Cause(
                  Reason.WITHDRAWN,
                  result.detail().equals(SliceResult.NOT_INDEXED)
                      ? "Its load was taken back, and an index may lack the rows that were put back."
                      : "Its source has changed since its load was taken back.",
                  true,
                  load);
      case ADOPTED ->
          withdrawn
              ? new Cause(
                  Reason.WITHDRAWN,
                  "Its load was taken back, and an adoption has since found rows of it.",
                  true,
                  Cure.UNLOAD)
              : result.detail().isEmpty()
                  ? null
                  : new Cause(
                      Reason.STALE, "It was adopted, and " + result.detail() + ".", inSource);
      case MISSING ->
          isGap(slice)
              ? new Cause(Reason.MISSING, "It was never loaded, although later slices were.", true)
              : ifLate(slice, "", true);
      case NO_PARTITION -> ifLate(slice, "", false);
      // A run that hangs must not hide that its slice is late. A reload is never late.
      case RUNNING ->
          entry == null || (entry.is(State.Is.LOADING) && entry.footprint().wholeRows() == 0)
              ? ifLate(slice, " A run is still at work: " + result.detail() + ".", inSource)
              : null;
      case LOADED, SUPERSEDED, RETIRED, UNKNOWN, REFUSED, CHECKED -> null;
    };
  }

  private @Nullable Cause ofSkipped(SliceSpan gap) {
    boolean between = isGap(gap.first());
    return between || isLate(gap.first())
        ? new Cause(
            between ? Reason.MISSING : Reason.LATE,
            "This gap is so long that saltload did not look it up in the source. Check its dates.",
            true)
        : null;
  }

  private boolean isGap(Slice slice) {
    return policy.advice().needsEverySlice()
        && entered.lower(slice) != null
        && entered.higher(slice) != null;
  }

  private @Nullable Cause ifLate(Slice slice, String more, boolean inSource) {
    return isLate(slice)
        ? new Cause(Reason.LATE, "It was not loaded within checks.late_after." + more, inSource)
        : null;
  }

  /** A job is not expected to load what came before its first slice. */
  private boolean isLate(Slice slice) {
    if (lastDue == null || slice.compareTo(lastDue) > 0) {
      return false;
    }
    return entered.isEmpty()
        || slice.compareTo(policy.advice().needsEverySlice() ? entered.first() : entered.last())
            >= 0;
  }
}
