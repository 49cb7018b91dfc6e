package io.saltload.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads slices as people and schedulers type them. Mistakes are BAD_ARGUMENT failures. */
public final class SliceArguments {
  private SliceArguments() {}

  /** The value of {@code --slice}, which a job without slices must not have and others must. */
  public static Slice one(Job job, @Nullable String text) {
    throw new UnsupportedOperationException();
  }

  /** Every slice of an inclusive range, in order. */
  public static List<Slice> range(Job job, String from, String to) {
    throw new UnsupportedOperationException();
  }
}
