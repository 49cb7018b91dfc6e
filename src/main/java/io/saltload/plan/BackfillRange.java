package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.JobState;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.source.SourceSlice;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The slices that a backfill was asked for, and where each stands.
 *
 * @param withdrawn those that only a reload may load
 * @param reload the reload that it begins or goes on with, if it is one
 */
public record BackfillRange(
    List<SourceSlice> sources,
    List<SliceResult> states,
    Set<Slice> withdrawn,
    JobState.@Nullable Reload reload) {
  private static final int GAPS_SHOWN = 24;

  /** Goes on with an interrupted reload of the same range, if it left anything to do. */
  public BackfillRange reloading(JobState.@Nullable Reload unfinished, long lastTimestamp) {
    String from = sources.get(0).slice().toString();
    String to = sources.get(sources.size() - 1).slice().toString();
    if (unfinished != null && unfinished.from().equals(from) && unfinished.to().equals(to)) {
      BackfillRange resumed = new BackfillRange(sources, states, withdrawn, unfinished);
      if (IntStream.range(0, size()).anyMatch(at -> resumed.wants(at) && sources.get(at).ready())) {
        return resumed;
      }
    }
    return new BackfillRange(
        sources, states, withdrawn, new JobState.Reload(from, to, lastTimestamp));
  }

  /** The slices at some of the positions. */
  BackfillRange only(IntPredicate wanted) {
    int[] kept = IntStream.range(0, size()).filter(wanted).toArray();
    return new BackfillRange(
        Arrays.stream(kept).mapToObj(sources::get).toList(),
        Arrays.stream(kept).mapToObj(states::get).toList(),
        withdrawn,
        reload);
  }

  Slice slice(int at) {
    return sources.get(at).slice();
  }

  int size() {
    return sources.size();
  }

  SliceState state(int at) {
    return states.get(at).state();
  }

  public boolean isWithdrawn(int at) {
    return withdrawn.contains(sources.get(at).slice());
  }

  /** Whether the slice at that position needs loading, taken by itself. */
  boolean wants(int at) {
    return !(state(at).isSettled() || isWithdrawn(at))
        || (reload != null && (isWithdrawn(at) || states.get(at).timestamp() <= reload.since()));
  }

  /** Those of the slices that the source has. Unless gaps are accepted, it must have all. */
  List<SourceSlice> ready(List<SourceSlice> wanted, Request request) {
    if (!request.accepts(Waiver.GAPS)) {

      requireReady(wanted, " Or pass --accept gaps to load the others.");
    }
    return wanted.stream().filter(SourceSlice::ready).toList();
  }

  /** No waiver lets a slice through this: a partition that is absent is not an empty one. */
  public static void requireReady(List<SourceSlice> slices, String otherwise) {
    List<SourceSlice> gaps = slices.stream().filter(slice -> !slice.ready()).toList();
    if (!gaps.isEmpty()) {
      throw new Failure(
          ErrorCode.NO_PARTITION, describeGaps(gaps), "Run again once it is there." + otherwise);
    }
  }

  public static String describeGaps(List<SourceSlice> gaps) {
    String lacking = String.join(", ", gaps.get(0).missing());
    if (gaps.size() == 1) {
      return "Slice %s is not ready. Missing: %s.".formatted(gaps.get(0).slice(), lacking);
    }
    return "%d slices are not ready: %s%s. Missing for the first: %s."
        .formatted(
            gaps.size(),
            gaps.stream()
                .limit(GAPS_SHOWN)
                .map(gap -> gap.slice().toString())
                .collect(Collectors.joining(", ")),
            gaps.size() > GAPS_SHOWN ? " and more" : "",
            lacking);
  }
}
