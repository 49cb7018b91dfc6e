package io.saltload.merge;

import java.util.List;

/** How long cells last in each of a table's families. */
public record Lifetimes(List<MergeSpec.Family> families) {
  public static final long FOREVER = Long.MAX_VALUE;

  /** Region servers' clocks may differ by this much before the master turns one away. */
  static final long CLOCK_SKEW_MILLIS = 30_000;

  /** Whether the table must still have the probe's cell, as far as its families go. */
  public boolean outlasts(Probe probe, List<ColumnName> columns, long now) {
    long life = probe.family() == null ? shortest(columns) : of(probe.family());
    return life > now - probe.timestamp() + CLOCK_SKEW_MILLIS;
  }

  /** Whether all cells of that time are gone from the columns. */
  public boolean expired(long timestamp, List<ColumnName> columns, long now) {
    return longest(columns) < now - timestamp - CLOCK_SKEW_MILLIS;
  }

  public long shortest(List<ColumnName> columns) {
    return columns.stream().mapToLong(column -> of(column.family())).min().orElse(0);
  }

  public long longest(List<ColumnName> columns) {
    return columns.stream().mapToLong(column -> of(column.family())).max().orElse(FOREVER);
  }

  private long of(String name) {
    return families.stream()
        .filter(family -> family.name().equals(name))
        .mapToLong(MergeSpec.Family::lifeMillis)
        .findAny()
        .orElse(0);
  }
}
