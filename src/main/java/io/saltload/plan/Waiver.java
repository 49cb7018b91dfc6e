package io.saltload.plan;

import java.util.Locale;

/** A check that {@code --accept} waives. */
public enum Waiver {
  SHRINK,
  NULLS,
  CHANGES,
  OLDER,
  GAPS,
  UNKNOWN_ROWS,
  VARS,
  SHARED,
  WITHDRAWN,
  DROPPED,
  TAGS,
  UNERASE;

  /** As it is typed and stored. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
