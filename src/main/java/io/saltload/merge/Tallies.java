package io.saltload.merge;

import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;

/**
 * A tally for each slice of a batch. Of several, each is made when first needed, so that task
 * results stay small.
 */
public final class Tallies implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int SAMPLED_ROWS = 1024;
  private static final int FEWEST_SAMPLED_ROWS = 16;

  private final Tally[] bySlice;

  /** Filled on the driver. */
  private final Map<String, Tallies> indexes = new TreeMap<>();

  public Tallies(int slices) {
    bySlice = new Tally[slices];
    if (slices == 1) {
      of(0);
    }
  }

  public Tally of(int slice) {
    if (bySlice[slice] == null) {
      bySlice[slice] = new Tally(Math.max(FEWEST_SAMPLED_ROWS, SAMPLED_ROWS / bySlice.length));
    }
    return bySlice[slice];
  }

  /** Those of the same batch in each index, by its table. */
  public Map<String, Tallies> indexes() {
    return indexes;
  }

  void add(Tallies other) {
    for (int slice = 0; slice < bySlice.length; slice++) {
      if (other.bySlice[slice] != null) {
        of(slice).add(other.bySlice[slice]);
      }
    }
  }

  /** Fails unless the rows that were sorted are those that were read, by count and by checksum. */
  public void requireWhole() {
    for (int slice = 0; slice < bySlice.length; slice++) {
      Tally tally = of(slice);
      if (!tally.counts().addsUp() || tally.checksumRead != tally.checksumSorted) {
        throw new Failure(
            ErrorCode.SOURCE_CHANGED,
            "The rows that came out of the shuffle are not those that were read: %s."
                .formatted(tally.counts().byName()),
            "Run the same command again. This happens when Spark repeats a task and the source"
                + " gives other rows the second time.");
      }
    }
  }
}
