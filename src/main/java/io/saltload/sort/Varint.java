package io.saltload.sort;

import io.saltload.cell.ByteSink;

/** Writes the numbers and lengths of packed rows, seven bits to a byte, lowest first. */
public final class Varint {
  private Varint() {}

  public static void put(ByteSink out, int value) {
    int rest = value;
    while (rest >= 0x80) {
      out.put(rest | 0x80);
      rest >>>= 7;
    }
    out.put(rest);
  }

  /** Leaves room for the length of what follows. Pass the result to {@link #endField}. */
  static int beginField(ByteSink out) {
    return out.extend(1);
  }

  /** Fills in the length, moving the field up if that takes more than a byte, and returns it. */
  static int endField(ByteSink out, int start) {
    int length = out.length() - start - 1;
    if (length < 0x80) {
      out.array()[start] = (byte) length;
    } else {
      byte[] field = out.copyFrom(start + 1);
      out.truncate(start);
      put(out, length);
      out.put(field);
    }
    return length;
  }
}
