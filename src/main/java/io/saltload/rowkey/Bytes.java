package io.saltload.rowkey;

import io.saltload.cell.ByteSink;
import java.util.Arrays;

/** Searches and joins the pieces of keys. */
final class Bytes {
  static final byte[] NONE = new byte[0];

  private Bytes() {}

  static byte[] join(byte[]... pieces) {
    ByteSink out = new ByteSink();
    for (byte[] piece : pieces) {
      out.put(piece);
    }
    return out.copyFrom(0);
  }

  static boolean matchAt(byte[] bytes, int at, byte[] piece) {
    int end = at + piece.length;
    return end <= bytes.length && Arrays.equals(bytes, at, end, piece, 0, piece.length);
  }

  /** Where a piece that is not empty first lies wholly in the span, or -1. */
  static int indexOf(byte[] bytes, int from, int to, byte[] piece) {
    for (int i = from; i <= to - piece.length; i++) {
      if (bytes[i] == piece[0] && matchAt(bytes, i, piece)) {
        return i;
      }
    }
    return -1;
  }
}
