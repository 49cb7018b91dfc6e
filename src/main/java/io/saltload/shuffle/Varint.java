package io.saltload.shuffle;

import io.saltload.cell.ByteSink;

/** The numbers and lengths of packed rows, seven bits to a byte, lowest first. */
public final class Varint {
  private Varint() {}

  public static void put(ByteSink out, int value) {
    if (value < 0x80) {
      out.put(value);
    } else {
      int start = out.extend(5);
      out.truncate(put(out.array(), start, value));
    }
  }

  /** Writes into an array that has room for the number, and returns where it ends. */
  public static int put(byte[] out, int start, int value) {
    int at = start;
    int rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      out[at++] = (byte) (rest | 0x80);
    }
    out[at] = (byte) rest;
    return at + 1;
  }

  /** The number that starts at {@code start}. */
  public static int get(byte[] bytes, int start) {
    byte first = bytes[start];
    return first >= 0 ? first : getLong(bytes, start);
  }

  private static int getLong(byte[] bytes, int start) {
    int value = 0;
    for (int at = start, shift = 0; ; at++, shift += 7) {
      value |= (bytes[at] & 0x7F) << shift;
      if (bytes[at] >= 0) {
        return value;
      }
    }
  }

  /** How many bytes a number takes. */
  public static int size(int value) {
    return value < 0x80 ? 1 : 1 + (Integer.SIZE - 1 - Integer.numberOfLeadingZeros(value)) / 7;
  }

  /** The bytes after their length, as {@link VarintReader#field} reads them. */
  public static void putField(ByteSink out, byte[] bytes) {
    putField(out, bytes, 0, bytes.length);
  }

  public static void putField(ByteSink out, byte[] bytes, int from, int count) {
    put(out, count);
    out.put(bytes, from, count);
  }

  /** Leaves room for the length of what follows. Pass the result to {@link #endField}. */
  public static int beginField(ByteSink out) {
    return out.extend(1);
  }

  /** Fills in the length, moving the field up if that takes more than a byte, and returns it. */
  public static int endField(ByteSink out, int start) {
    int length = out.length() - start - 1;
    if (length < 0x80) {
      out.array()[start] = (byte) length;
    } else {
      out.insert(start, 0, size(length) - 1);
      put(out.array(), start, length);
    }
    return length;
  }
}
