package io.saltload.infer;

import io.saltload.cell.JavaValues;
import io.saltload.job.Slice;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** What a scan of the source keeps: the best partners of each stored row, and rows for the test. */
public final class Matches implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int PARTNERS = 2;

  /**
   * A source row that may be the origin of a stored row.
   *
   * @param score higher for more and rarer shared values
   * @param cellShare how many of the stored row's values it has, from 0 to 1
   * @param cellBits how unlikely it is to have those values by chance
   */
  record Partner(SourceRow row, double score, double cellShare, double cellBits)
      implements Serializable {
    static final Comparator<Partner> BEST_FIRST =
        Comparator.comparingDouble(Partner::score).thenComparing(p -> p.row().slice()).reversed();
  }

  /** The rows with the lowest random tickets are a random sample, also across tasks. */
  private final Map<Slice, TreeMap<Long, SourceRow>> samples = new HashMap<>();

  private final Map<Integer, List<Partner>> partners = new HashMap<>();
  private final int sampleSize;

  Matches(int sampleSize) {
    this.sampleSize = sampleSize;
  }

  /** Adds what another part of the scan has kept. */
  public void add(Matches other) {
    other.partners.forEach((stored, found) -> found.forEach(partner -> offer(stored, partner)));
    other.samples.values().forEach(sample -> sample.forEach(this::offerForTest));
  }

  /** Whether a sampled timestamp has more than six digits after the second. */
  public boolean haveExtraDigits() {
    return samples.values().stream()
        .flatMap(sample -> sample.values().stream())
        .flatMap(row -> row.objects().stream())
        .anyMatch(value -> value != null && JavaValues.extraDigitsOf(value) != 0);
  }

  /** The score that a new partner of a stored row must reach. */
  double scoreToReach(int stored) {
    List<Partner> known = partnersOf(stored);
    return known.size() < PARTNERS ? 0 : known.get(PARTNERS - 1).score();
  }

  void offer(int stored, Partner partner) {
    List<Partner> known = partners.computeIfAbsent(stored, row -> new ArrayList<>());
    known.add(partner);
    known.sort(Partner.BEST_FIRST);
    if (known.size() > PARTNERS) {
      known.remove(PARTNERS);
    }
  }

  boolean wantsForTest(Slice slice, long ticket) {
    TreeMap<Long, SourceRow> sample = samples.get(slice);
    return sample == null || sample.size() < sampleSize || ticket < sample.lastKey();
  }

  void offerForTest(long ticket, SourceRow row) {
    TreeMap<Long, SourceRow> sample = samples.computeIfAbsent(row.slice(), s -> new TreeMap<>());
    sample.put(ticket, row);
    if (sample.size() > sampleSize) {
      sample.pollLastEntry();
    }
  }

  /** The best first. */
  List<Partner> partnersOf(int stored) {
    return partners.getOrDefault(stored, List.of());
  }

  SortedMap<Slice, List<SourceRow>> testRows() {
    SortedMap<Slice, List<SourceRow>> rows = new TreeMap<>();
    samples.forEach((slice, sample) -> rows.put(slice, List.copyOf(sample.values())));
    return rows;
  }
}
