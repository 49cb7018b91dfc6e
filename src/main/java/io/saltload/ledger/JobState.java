package io.saltload.ledger;

import io.saltload.job.Slice;
import org.jspecify.annotations.Nullable;

/**
 * The few facts about a job's history that let a run do without reading all of it.
 *
 * @param newest the latest slice that has, or should have, rows in the table
 * @param current the slice that was written last
 * @param retiredBefore earlier slices have expired or may be retired, and may have no entry
 * @param filled whether a load has begun since the job's columns were last found empty
 */
public record JobState(
    @Nullable Slice newest,
    @Nullable Slice current,
    @Nullable Slice retiredBefore,
    UnknownRows unknownRows,
    boolean filled,
    @Nullable Reload reload,
    Erasure erasure) {
  public static final JobState NEW =
      new JobState(null, null, null, UnknownRows.UNCHECKED, false, null, Erasure.NONE);

  /**
   * A {@code backfill --reload} that has not finished. Loads after {@code since} are part of it.
   */
  public record Reload(String from, String to, long since) {}

  public JobState withPosition(@Nullable Slice newNewest, @Nullable Slice newCurrent) {
    return new JobState(newNewest, newCurrent, retiredBefore, unknownRows, filled, reload, erasure);
  }

  public JobState retiringBefore(Slice mark) {
    return new JobState(newest, current, mark, unknownRows, filled, reload, erasure);
  }

  public JobState with(UnknownRows known) {
    return new JobState(newest, current, retiredBefore, known, filled, reload, erasure);
  }

  public JobState withFilled(boolean value) {
    return new JobState(newest, current, retiredBefore, unknownRows, value, reload, erasure);
  }

  public JobState withReload(@Nullable Reload value) {
    return new JobState(newest, current, retiredBefore, unknownRows, filled, value, erasure);
  }

  public JobState with(Erasure other) {
    return new JobState(newest, current, retiredBefore, unknownRows, filled, reload, other);
  }
}
