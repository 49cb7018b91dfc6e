package io.saltload.java8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The later comparisons of bytes. */
public final class Arrays8 {
  private Arrays8() {}

  @StandIn(Arrays.class)
  public static int compareUnsigned(byte @Nullable [] a, byte @Nullable [] b) {
    return a == null || b == null
        ? Boolean.compare(a != null, b != null)
        : compareUnsigned(a, 0, a.length, b, 0, b.length);
  }

  @StandIn(Arrays.class)
  public static int compareUnsigned(byte[] a, int aFrom, int aTo, byte[] b, int bFrom, int bTo) {
    int common = Math.min(length(a, aFrom, aTo), length(b, bFrom, bTo));
    for (int at = 0; at < common; at++) {
      if (a[aFrom + at] != b[bFrom + at]) {
        return (a[aFrom + at] & 0xFF) - (b[bFrom + at] & 0xFF);
      }
    }
    return (aTo - aFrom) - (bTo - bFrom);
  }

  @StandIn(Arrays.class)
  public static boolean equals(byte[] a, int aFrom, int aTo, byte[] b, int bFrom, int bTo) {
    return length(a, aFrom, aTo) == length(b, bFrom, bTo)
        && compareUnsigned(a, aFrom, aTo, b, bFrom, bTo) == 0;
  }

  @StandIn(Arrays.class)
  public static int mismatch(byte[] a, byte[] b) {
    int common = Math.min(a.length, b.length);
    for (int at = 0; at < common; at++) {
      if (a[at] != b[at]) {
        return at;
      }
    }
    return a.length == b.length ? -1 : common;
  }

  private static int length(byte[] bytes, int from, int to) {
    if (from > to) {
      throw new IllegalArgumentException(from + " > " + to);
    }
    if (from < 0 || to > bytes.length) {
      throw new ArrayIndexOutOfBoundsException(from < 0 ? from : to);
    }
    return to - from;
  }
}
