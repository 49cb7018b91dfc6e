package io.saltload.ledger;

import io.saltload.merge.Counts;
import io.saltload.merge.ValueCounts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One write of a slice.
 *
 * @param timestamp that of its cells. Users know it as the load's id
 * @param rewriteMillis under {@code write: changed}, the age that none of its rows had reached. It
 *     is 0 if the next load cannot build on this one
 * @param accepted the checks that were waived
 * @param savedRows a copy of its rows, if the job keeps loads
 */
public record Load(
    long timestamp,
    Origin origin,
    Counts counts,
    ValueCounts values,
    long rewriteMillis,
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

  /** What an unload leaves. */
  public static Load ofNoRows(long timestamp) {
    return new Load(
        timestamp,
        Origin.ROLLBACK,
        Counts.NONE,
        ValueCounts.NONE,
        0,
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
        0,
        Digests.NONE,
        List.of(),
        null);
  }

  /** The same rows, as an undo wrote them again. */
  public Load restoredAt(long newTimestamp) {
    return new Load(newTimestamp, Origin.ROLLBACK, counts, values, 0, digests, accepted, savedRows);
  }

  /** The same load, after which the next has to write every row. */
  public Load asNoBasis() {
    return withRewriteMillis(0);
  }

  public Load withRewriteMillis(long millis) {
    return new Load(timestamp, origin, counts, values, millis, digests, accepted, savedRows);
  }

  public Load with(ValueCounts other) {
    return new Load(timestamp, origin, counts, other, rewriteMillis, digests, accepted, savedRows);
  }

  public Load withoutSavedRows() {
    return savedRows == null
        ? this
        : new Load(timestamp, origin, counts, values, rewriteMillis, digests, accepted, null);
  }
}
