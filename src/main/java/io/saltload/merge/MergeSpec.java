package io.saltload.merge;

import io.saltload.job.Slice;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The slices that share one Spark job, and all that tasks need to turn their records into cells.
 *
 * @param firstTimestamp of the first slice's cells; each further slice is a millisecond later
 * @param columns what the column numbers in the records stand for
 * @param families all of the table's families, in HBase's order
 * @param marksNulls whether a NULL has to hide a value that HBase may have
 * @param changes null unless the job writes only what has changed
 * @param indexes those whose rows follow the cells in each record
 */
public record MergeSpec(
    List<Slice> slices,
    long firstTimestamp,
    List<ColumnName> columns,
    List<Family> families,
    KeyRule keyRule,
    boolean marksNulls,
    List<PriorLoad> priorLoads,
    @Nullable ChangeRule changes,
    List<IndexColumns> indexes)
    implements Serializable {

  /** {@code lifeMillis} is how long its cells last. */
  public record Family(String name, long lifeMillis) implements Serializable {}

  /** What it means that a key is in several slices, or no longer in one. */
  public enum KeyRule {
    /** A key belongs to one slice. */
    ONE_SLICE,
    /** Slices are laid over each other, so removing a key also hides what earlier ones wrote. */
    LAYERED,
    /** The same, and a NULL leaves its column as it is. */
    PATCHED,
    /** Each row has a time of its own, and is a version of its key. Nothing is ever removed. */
    EVENTS,
    /** The rows are put back as they were, so a rejected one has no claim on its key. */
    RESTORED;

    public boolean isLayered() {
      return this == LAYERED || this == PATCHED;
    }
  }

  /** For each prior load, whether its column numbers stand for the same columns as the batch's. */
  boolean[] sameColumnsAsPriorLoads() {
    boolean[] same = new boolean[priorLoads.size()];
    for (int load = 0; load < same.length; load++) {
      same[load] = priorLoads.get(load).columns().equals(columns);
    }
    return same;
  }

  public long timestamp(int slice) {
    return firstTimestamp + slice;
  }

  /** In place of a record's cells, and in key lists: the row deletes its key. */
  static int deleteNumber(List<ColumnName> columns) {
    return columns.size();
  }

  /** In place of a record's cells: the row was rejected, though it has a key. */
  static int rejectNumber(List<ColumnName> columns) {
    return columns.size() + 1;
  }

  /** After the saved cells that a load overwrote: their names and timestamps follow. */
  static int originalsNumber(List<ColumnName> columns) {
    return columns.size() + 2;
  }

  /** At the start of a key list's entry: the digest of the row's cells follows. */
  static int digestNumber(List<ColumnName> columns) {
    return columns.size() + 3;
  }

  /**
   * After a record's cells, its rows in the indexes. In a key list, before the columns, their keys.
   */
  static int indexNumber(List<ColumnName> columns) {
    return columns.size() + 4;
  }

  /** In a key list of events: a timestamp follows, and then the columns that have it. */
  static int timeNumber(List<ColumnName> columns) {
    return columns.size() + 5;
  }

  /**
   * In place of a record's cells: the row is on the list of {@code source.exclude}. No file has it.
   */
  static int excludeNumber(List<ColumnName> columns) {
    return columns.size() + 6;
  }

  /**
   * Whether HBase may have dropped the family's cells of that time. {@code now} is after the load.
   */
  public boolean mayHaveExpired(int family, long timestamp, long now) {
    return families.get(family).lifeMillis() <= now - timestamp + Lifetimes.CLOCK_SKEW_MILLIS;
  }
}
