package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.RunFiles;
import io.saltload.ledger.State;
import io.saltload.merge.PriorLoad;
import io.saltload.merge.Tallies;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import io.saltload.problem.SampledCount;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A correction of changes that removes keys. Its markers also hide what earlier slices wrote there,
 * so it has to be part of a replay that starts at the first of those.
 *
 * @param positions of the slices that drop keys, or may
 */
public record DroppedKeys(BatchPlan plan, List<Integer> positions) {

  static Optional<DroppedKeys> of(History history, BatchPlan plan, Tallies tallies) {
    List<Integer> positions =
        IntStream.range(0, plan.slices().size())
            .filter(
                at -> tallies.of(at).dropped().count() > 0 || isBlind(history, plan, at, tallies))
            .boxed()
            .toList();
    return positions.isEmpty() ? Optional.empty() : Optional.of(new DroppedKeys(plan, positions));
  }

  /** A key list that was rebuilt from the table lacks the deletes, and the keys written since. */
  private static boolean isBlind(History history, BatchPlan plan, int at, Tallies tallies) {
    Entry entry = history.get(plan.slices().get(at));
    return entry != null
        && entry.keyLists().stream().anyMatch(RunFiles::adopted)
        && !(entry.isLoaded()
            && entry.load().counts().checksum() == tallies.of(at).counts().checksum());
  }

  /** The key lists that show which slices have the dropped keys too. */
  public List<BatchPlan.PriorKeys> earlierKeys(History whole) {
    return BatchPlan.PriorKeys.of(earlier(whole).toList(), PriorLoad.Role.HISTORY);
  }

  private Stream<Entry> earlier(History whole) {
    return whole.entries().headMap(plan.last()).values().stream()
        .filter(entry -> !plan.slices().contains(entry.slice()));
  }

  /** {@code tallies} were counted with the {@link #earlierKeys}. It is about the first position. */
  public Optional<Problem> refusal(History whole, Tallies tallies, Request request) {
    Slice from =
        Stream.concat(
                IntStream.range(0, plan.slices().size())
                    .mapToObj(at -> tallies.of(at).earliestHidden())
                    .filter(Objects::nonNull),
                earlier(whole)
                    .filter(entry -> mayBeHidden(entry, whole, tallies))
                    .map(Entry::slice))
            .reduce(plan.first(), (a, b) -> a.compareTo(b) < 0 ? a : b);
    boolean asked =
        request.reloadFrom() != null
            || positions.stream()
                .allMatch(at -> whole.require(plan.slices().get(at)).is(State.Is.LOST));
    if (asked && from.equals(plan.first())) {
      return Optional.empty();
    }
    Slice slice = plan.slices().get(positions.get(0));
    SampledCount dropped = tallies.of(positions.get(0)).dropped();
    return Optional.of(
        new Problem(
            ErrorCode.DROPPED_KEYS,
            dropped.count() == 0
                ? "Slice %s has changed, and its rebuilt key list cannot tell which keys it no longer has."
                    .formatted(slice)
                : "Slice %s no longer has %s, or some of their map entries or patched values. Removing these also removes what earlier slices wrote there:%s"
                    .formatted(slice, Printable.count(dropped.count(), "key"), dropped.listed()),
            "Remove them and replay their history: "
                + request.suggest().replay(from, ChangeLoads.last(whole, plan.last()))));
  }

  /** Where a rebuilt list is on either side, any key may be on both. */
  private boolean mayBeHidden(Entry earlier, History whole, Tallies tallies) {
    return earlier.keyLists().stream().anyMatch(RunFiles::adopted)
        || positions.stream()
            .filter(at -> isBlind(whole, plan, at, tallies))
            .flatMap(at -> whole.require(plan.slices().get(at)).keyLists().stream())
            .anyMatch(
                blind ->
                    earlier.keyLists().stream()
                        .anyMatch(list -> list.timestamp() <= blind.timestamp()));
  }
}
