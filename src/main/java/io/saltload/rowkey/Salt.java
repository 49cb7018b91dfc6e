package io.saltload.rowkey;

import io.saltload.cell.ByteSink;
import io.saltload.cell.Digits;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * The alphabet of a salt.
 *
 * @param size the hex digits of an MD5 salt, else the buckets
 */
record Salt(Kind kind, int size) {
  /** Splits look at no more hex digits than this, which is enough for any number of regions. */
  private static final int SPLIT_DIGITS = 8;

  enum Kind {
    MD5,
    BUCKET,
    PHOENIX
  }

  int width() {
    return switch (kind) {
      case MD5 -> size;
      case BUCKET -> Integer.toString(size - 1).length();
      case PHOENIX -> 1;
    };
  }

  /** How many values it can take, or Long.MAX_VALUE if there are more. */
  long count() {
    if (kind != Kind.MD5) {
      return size;
    }
    return size < 16 ? 1L << (4 * size) : Long.MAX_VALUE;
  }

  /** The value that has this rank among all, for a salt whose count fits a long. */
  byte[] value(long rank) {
    ByteSink out = new ByteSink(width());
    switch (kind) {
      case MD5 -> out.put(HexFormat.of().toHexDigits(rank, size).getBytes(StandardCharsets.UTF_8));
      case BUCKET -> Digits.padded(rank, width(), out);
      case PHOENIX -> out.put((int) rank);
    }
    return out.copyFrom(0);
  }

  /**
   * Phoenix scans bucket by bucket, so its salt always gets one region for each, as it does itself.
   */
  List<byte[]> splits(int regions) {
    Salt coarse = kind == Kind.MD5 ? new Salt(kind, Math.min(size, SPLIT_DIGITS)) : this;
    long shares = kind == Kind.PHOENIX ? size : Math.min(regions, coarse.count());
    List<byte[]> splits = new ArrayList<>();
    for (long share = 1; share < shares; share++) {
      ByteSink split = new ByteSink();
      split.put(coarse.value(share * coarse.count() / shares));
      if (kind == Kind.MD5) {
        split.trimEnd(1, '0');
      }
      splits.add(split.copyFrom(0));
    }
    return splits;
  }
}
