package io.saltload.ledger;

import io.saltload.job.Slice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The few facts about a job's history that let a run do without reading all of it.
 *
 * @param newest the latest slice that has, or should have, rows in the table
 * @param current in a job whose slices have an order, the slice that was written last
 * @param retiredBefore earlier slices have expired or been retired, and may have no entry
 * @param adoptedAt the highest timestamp that an adoption saw, until the next load begins; else 0
 * @param undos in a job of changes, the key lists of the cells that undos put back, oldest first
 * @param filled whether a load has begun since the job's columns were last found empty
 */
public record JobState(
    @Nullable Slice newest,
    @Nullable Slice current,
    @Nullable Slice retiredBefore,
    UnknownRows unknownRows,
    long adoptedAt,
    List<RunFiles> undos,
    boolean filled,
    @Nullable Reload reload) {
  public static final JobState NEW =
      new JobState(null, null, null, UnknownRows.UNCHECKED, 0, List.of(), false, null);

  /** Whether the table has rows in the job's columns that no saltload job wrote. */
  public enum UnknownRows {
    UNCHECKED,
    NONE,
    ACCEPTED
  }

  /**
   * A {@code backfill --reload} that has not finished. Loads after {@code since} are part of it.
   */
  public record Reload(String from, String to, long since) {}

  public JobState withPosition(@Nullable Slice newNewest, @Nullable Slice newCurrent) {
    return new JobState(
        newNewest, newCurrent, retiredBefore, unknownRows, adoptedAt, undos, filled, reload);
  }

  /** Moves the mark on, never back. */
  public JobState retiringBefore(Slice slice) {
    Slice mark =
        retiredBefore != null && retiredBefore.compareTo(slice) > 0 ? retiredBefore : slice;
    return new JobState(newest, current, mark, unknownRows, adoptedAt, undos, filled, reload);
  }

  public JobState withUnknownRows(UnknownRows known, long newAdoptedAt) {
    return new JobState(newest, current, retiredBefore, known, newAdoptedAt, undos, filled, reload);
  }

  public JobState withUndos(List<RunFiles> value) {
    return new JobState(
        newest, current, retiredBefore, unknownRows, adoptedAt, value, filled, reload);
  }

  public JobState withFilled(boolean value) {
    return new JobState(
        newest, current, retiredBefore, unknownRows, adoptedAt, undos, value, reload);
  }

  public JobState withReload(@Nullable Reload value) {
    return new JobState(
        newest, current, retiredBefore, unknownRows, adoptedAt, undos, filled, value);
  }
}
