package io.saltload.command;

import io.saltload.job.Grain;
import io.saltload.job.Slice;
import io.saltload.ledger.History;
import io.saltload.plan.AuditPolicy;
import io.saltload.plan.Departures;
import io.saltload.plan.SliceResult;
import io.saltload.source.SourceSlice;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells where slices stand, given the ledger and the source. */
final class SliceStates {
  /** If the source has lost this many slices in a row, they have aged out. */
  private static final int MOST_OLDER_SLICES = 1000;

  private SliceStates() {}

  static List<SliceResult> of(
      JobServices services, History history, List<SourceSlice> sources, String mapping, long now)
      throws IOException {
    AuditPolicy policy = services.policy().audit();
    IndexRules indexes = new IndexRules(services);
    indexes.requireNewOnesEmpty(history);
    List<SliceResult> states =
        sources.stream()
            .map(source -> policy.stateOf(history, source, mapping, now))
            .map(slice -> indexes.stateOf(history, slice, mapping))
            .toList();
    boolean dependsOnOlder =
        IntStream.range(0, sources.size())
            .takeWhile(at -> !sources.get(at).ready())
            .anyMatch(at -> Departures.hasLeft(history, policy, states.get(at), sources.get(at)));
    return Departures.mark(
        history,
        policy,
        states,
        sources,
        dependsOnOlder && hasOlder(services, sources.get(0).slice()));
  }

  private static boolean hasOlder(JobServices services, Slice first) throws IOException {
    if (first.grain() == Grain.WHOLE) {
      return false;
    }
    Slice previous = first.previous(services.job().zone());
    List<Slice> older =
        Stream.concat(
                Stream.of(previous),
                services
                    .ledger()
                    .whole()
                    .entries()
                    .headMap(previous, false)
                    .descendingKeySet()
                    .stream())
            .filter(slice -> slice.grain() == first.grain())
            .limit(MOST_OLDER_SLICES)
            .sorted()
            .toList();
    return services.source().survey(older).stream().anyMatch(SourceSlice::ready);
  }
}
