package io.saltload.ledger;

import io.saltload.merge.Probe;
import io.saltload.merge.VisibleCells;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A few cells by which a truncated or restored table is noticed.
 *
 * @param present cells of the last whole load. It is lost if none of them shows
 * @param pending cells of loads that have not finished, which may or may not show
 * @param absent cells that a load removed or overwrote. It is lost if one of them is back
 * @param enabledAt when the table had last been enabled as these were seen, or 0 if that is unknown
 */
public record Probes(List<Probe> present, List<Probe> pending, List<Probe> absent, long enabledAt) {
  public static final Probes NONE = new Probes(List.of(), List.of(), List.of());

  /** How many cells of a load are kept. */
  public static final int PER_LOAD = 4;

  private static final int MOST_ABSENT = 12;
  private static final int MOST_PENDING = 24;

  public Probes(List<Probe> present, List<Probe> pending, List<Probe> absent) {
    this(present, pending, absent, 0);
  }

  /** No cell, so that any later time counts as a loss. */
  public static Probes ofTime(long enabledAt) {
    return new Probes(List.of(), List.of(), List.of(), enabledAt);
  }

  public Probes inTableEnabledAt(long time) {
    return all().isEmpty() ? NONE : new Probes(present, pending, absent, time);
  }

  public List<Probe> all() {
    return Stream.of(pending, present, absent).flatMap(List::stream).toList();
  }

  /** For a load that begins. */
  public Probes expecting(List<Probe> cells) {
    return new Probes(
        present,
        Stream.concat(cells.stream(), pending.stream()).limit(MOST_PENDING).toList(),
        absent,
        enabledAt);
  }

  /** For a table that was found empty: whatever comes back was restored. */
  public Probes afterTruncation() {
    return new Probes(
        List.of(), List.of(), fewOfEachLoad(Stream.concat(present.stream(), absent.stream())));
  }

  /**
   * Without those of erased rows. If the last write has no witness left, it keeps only {@code now},
   * the time at which the table was last enabled.
   *
   * @param mayBeErased asked of cells that the table need not have
   */
  public Probes without(Predicate<Probe> erased, Predicate<Probe> mayBeErased, long now) {
    List<Probe> showing = present.stream().filter(erased.negate()).toList();
    long newest = showing.stream().mapToLong(Probe::timestamp).max().orElse(-1);
    if ((showing.isEmpty() && !present.isEmpty())
        || absent.stream()
            .anyMatch(probe -> probe.timestamp() >= newest && mayBeErased.test(probe))) {
      return ofTime(now);
    }
    return new Probes(
        showing,
        pending.stream().filter(mayBeErased.negate()).toList(),
        absent.stream().filter(mayBeErased.negate()).toList(),
        enabledAt);
  }

  public boolean haveOnlyATime() {
    return present.isEmpty() && absent.isEmpty() && enabledAt != 0;
  }

  public Probes stillAbsent(VisibleCells table) {
    return new Probes(
        present, pending, absent.stream().filter(p -> !table.showsOrOlder(p)).toList());
  }

  /** For a load that has finished, given what the table shows. It began at {@code timestamp}. */
  public Probes settle(long timestamp, VisibleCells table) {
    List<Probe> showing =
        pending.stream().filter(p -> p.timestamp() >= timestamp && table.shows(p)).toList();
    if (showing.isEmpty()) {
      showing = present.stream().filter(table::showsUnchanged).toList();
    }
    return new Probes(
        showing.stream().limit(PER_LOAD).toList(),
        List.of(),
        fewOfEachLoad(
            all().stream().filter(p -> p.timestamp() < timestamp && !table.showsOrOlder(p))));
  }

  /** A restore can go back to any earlier load, so each gets a probe before any gets a second. */
  private static List<Probe> fewOfEachLoad(Stream<Probe> probes) {
    Map<Long, Integer> seen = new HashMap<>();
    NavigableMap<Integer, List<Probe>> byRank = new TreeMap<>();
    probes.forEachOrdered(
        probe ->
            byRank
                .computeIfAbsent(
                    seen.merge(probe.timestamp(), 1, Integer::sum), r -> new ArrayList<>())
                .add(probe));
    return byRank.values().stream().flatMap(List::stream).limit(MOST_ABSENT).toList();
  }
}
