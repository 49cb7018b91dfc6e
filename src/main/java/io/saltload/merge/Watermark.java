package io.saltload.merge;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where a load that skips rows has to start looking for other programs' cells. That is before the
 * last load, since a server with a slow clock dates its next writes earlier.
 *
 * @param seenUpTo no cell of another program up to this time shows in the job's rows
 * @param laterLoads the timestamps of the job's own loads after it
 */
public record Watermark(long seenUpTo, List<Long> laterLoads) implements Serializable {
  /** Servers' clocks may differ by this much before HBase itself warns of it. */
  public static final long CLOCK_LEEWAY_MILLIS = 10_000;

  public static Watermark at(long load) {
    return new Watermark(load, List.of());
  }

  /** After one more load that has looked from here. */
  public Watermark after(long load) {
    long seen = Math.max(seenUpTo, load - CLOCK_LEEWAY_MILLIS);
    return new Watermark(
        seen,
        Stream.concat(laterLoads.stream(), Stream.of(load)).filter(own -> own > seen).toList());
  }
}
