package io.saltload.ledger;

import io.saltload.merge.Counts;
import io.saltload.merge.ValueCounts;
import io.saltload.merge.Watermark;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One write of a slice.
 *
 * @param timestamp that of its cells. Users know it as the load's id
 * @param basis null if the next load has to write every row
 * @param accepted the checks that were waived
 * @param savedRows a copy of its rows, if the job keeps loads
 */
public record Load(
    long timestamp,
    Origin origin,
    Counts counts,
    ValueCounts values,
    @Nullable Basis basis,
    Digests digests,
    List<String> accepted,
    @Nullable RunFiles savedRows) {

  /** Where the rows that the table shows for it came from. */
  public enum Origin {
    SOURCE,
    /** Also from the load before it, for keys whose new rows were rejected. */
    SOURCE_AND_EARLIER_LOAD,
    ADOPTION,
    /** An undo put them back, or an unload left none. */
    ROLLBACK
  }

  /**
   * What the next load builds on under {@code write: changed}.
   *
   * @param rewriteMillis the age that none of the rows had reached
   */
  public record Basis(long rewriteMillis, Watermark watermark) {}

  /** What an unload leaves. */
  public static Load ofNoRows(long timestamp) {
    return new Load(
        timestamp,
        Origin.ROLLBACK,
        Counts.NONE,
        ValueCounts.NONE,
        null,
        Digests.NONE,
        List.of(),
        null);
  }

  public static Load ofAdoptedRows(long highestTimestamp, long rows) {
    return new Load(
        highestTimestamp,
        Origin.ADOPTION,
        Counts.ofRows(rows),
        ValueCounts.NONE,
        null,
        Digests.NONE,
        List.of(),
        null);
  }

  /** The same rows, as an undo wrote them again. */
  public Load restoredAt(long newTimestamp) {
    return new Load(
        newTimestamp, Origin.ROLLBACK, counts, values, null, digests, accepted, savedRows);
  }

  public Load withBasis(@Nullable Basis other) {
    return new Load(timestamp, origin, counts, values, other, digests, accepted, savedRows);
  }

  public Load with(ValueCounts other) {
    return new Load(timestamp, origin, counts, other, basis, digests, accepted, savedRows);
  }

  public Load withoutSavedRows() {
    return savedRows == null
        ? this
        : new Load(timestamp, origin, counts, values, basis, digests, accepted, null);
  }
}
