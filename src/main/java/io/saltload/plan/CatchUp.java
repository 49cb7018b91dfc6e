package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import io.saltload.source.SourceSlice;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses what {@code sync} loads for one job: what a backfill would, as far as that needs no
 * waiver.
 */
public final class CatchUp {
  private static final Set<SliceState> BROKEN =
      EnumSet.of(SliceState.LOST, SliceState.PARTLY_LOADED, SliceState.NEEDS_REPLAY);

  private final Policy policy;
  private final History history;
  private final Request request;

  /** Without the slices at the end that are still to come. */
  private final BackfillRange range;

  private final List<Slice> gaps = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();

  /**
   * @param gaps slices that the source lacks, and that it goes on without
   * @param awaited the first slice that has ended and is newer than all that the source has
   * @param problems what a person has to see to. The other slices are loaded all the same
   */
  public record Choice(
      List<SourceSlice> todo, List<Slice> gaps, @Nullable Slice awaited, List<Problem> problems) {}

  private CatchUp(Policy policy, History history, Request request, BackfillRange range) {
    this.policy = policy;
    this.history = history;
    this.request = request;
    this.range = range;
  }

  /**
   * {@code all} runs from the job's first slice. {@code hasLater} is true if the source has a slice
   * after it.
   */
  public static Choice of(
      Policy policy,
      History history,
      BackfillRange all,
      boolean hasLater,
      int mostAgain,
      Request request,
      long now) {
    int end =
        IntStream.range(0, all.size())
                .filter(
                    at ->
                        hasLater
                            || all.sources().get(at).ready()
                            || history.get(all.slice(at)) != null)
                .max()
                .orElse(-1)
            + 1;
    CatchUp job = new CatchUp(policy, history, request, all.only(at -> at < end));
    BackfillRange open = policy.loads().isOrdered() ? job.upToAGap() : job.aroundGaps();
    List<SourceSlice> todo =
        open.size() == 0 ? List.of() : policy.loads().select(history, open, request, now);
    return new Choice(
        job.within(mostAgain, todo),
        job.gaps,
        end < all.size() && all.wants(end) ? all.slice(end) : null,
        job.problems);
  }

  private boolean isAbsent(int at) {
    return range.wants(at) && !range.sources().get(at).ready();
  }

  private BackfillRange upToAGap() {
    Slice newest = history.state().newest();
    IntPredicate isGap = at -> isAbsent(at) && history.get(range.slice(at)) == null;
    // A person has gone on past the gaps that lie before the newest slice.
    int gap =
        IntStream.range(0, range.size())
            .filter(
                at -> isGap.test(at) && (newest == null || range.slice(at).compareTo(newest) > 0))
            .findFirst()
            .orElse(range.size());
    if (gap < range.size()) {
      lack(
          List.of(range.sources().get(gap)),
          "Later changes wait for it. To go on without it, backfill them with --accept gaps.");
    }
    // A stale slice that has aged out of the source starts no replay, but it stops one.
    int first =
        IntStream.range(0, gap)
            .filter(at -> range.wants(at) && (!isAbsent(at) || BROKEN.contains(range.state(at))))
            .findFirst()
            .orElse(gap);
    return range.only(
        at -> at < gap && (first < gap ? at >= first && !isGap.test(at) : !range.wants(at)));
  }

  private BackfillRange aroundGaps() {
    int lastReady =
        IntStream.range(0, range.size())
            .filter(at -> range.sources().get(at).ready() && !range.isWithdrawn(at))
            .max()
            .orElse(-1);
    // A later snapshot takes the place of those that are absent.
    boolean showsOne = policy.audit().attribution() == AuditPolicy.Attribution.ONE_SLICE;
    BackfillRange absent = range.only(at -> isAbsent(at) && !(showsOne && at < lastReady));
    List<SourceSlice> broken = absent.only(at -> BROKEN.contains(absent.state(at))).sources();
    if (!broken.isEmpty()) {
      lack(
          broken,
          "The table lacks a part of its last load, so bring it back into the source, or `unload` it.");
    }
    absent
        .only(at -> !BROKEN.contains(absent.state(at)))
        .sources()
        .forEach(gap -> gaps.add(gap.slice()));
    return range.only(at -> !isAbsent(at));
  }

  private void lack(List<SourceSlice> slices, String advice) {
    problems.add(new Problem(ErrorCode.NO_PARTITION, BackfillRange.describeGaps(slices), advice));
  }

  /** If too many would be loaded again, only the new slices that do not depend on those. */
  private List<SourceSlice> within(int most, List<SourceSlice> todo) {
    List<Entry> again = history.entriesOf(todo.stream().map(SourceSlice::slice).toList());
    if (again.size() <= most) {
      return todo;
    }
    problems.add(
        0,
        new Problem(
            ErrorCode.TOO_MANY_SLICES,
            "%s would be loaded again, and --max-slices is %,d."
                .formatted(Printable.count(again.size(), "slice"), most),
            "`status` says why. If that is meant: "
                + request.suggest().backfill(todo.get(0).slice(), todo.get(todo.size() - 1).slice())
                + (gaps.isEmpty() ? "" : " --accept gaps")));
    if (!policy.loads().isOrdered()) {
      return todo.stream().filter(source -> history.get(source.slice()) == null).toList();
    }
    Slice last = again.get(again.size() - 1).slice();
    return again.stream().allMatch(Entry::isLoaded)
        ? todo.stream().filter(source -> source.slice().compareTo(last) > 0).toList()
        : List.of();
  }
}
