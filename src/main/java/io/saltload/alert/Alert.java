package io.saltload.alert;

import java.util.List;
import java.util.Locale;

/**
 * Slices of one job that need attention for the same reason.
 *
 * @param explanation what is wrong, and what to do besides the commands, in whole sentences
 * @param commands the command lines that fix it, in order
 */
public record Alert(
    Reason reason, List<SliceSpan> spans, String explanation, List<String> commands) {

  /** The most serious comes first. */
  public enum Reason {
    LOST,
    PARTLY_LOADED,
    NEEDS_REPLAY,
    NOT_ERASED,
    FAR_FUTURE,
    LATE,
    MISSING,
    STALE,
    SOURCE_GONE,
    WITHDRAWN,
    NOT_RETIRED;

    /** The name in reports and metrics. */
    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
      return id().replace('_', ' ');
    }
  }

  public long sliceCount() {
    return spans.stream().mapToLong(SliceSpan::count).sum();
  }
}
