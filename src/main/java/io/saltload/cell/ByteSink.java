package io.saltload.cell;

import java.util.Arrays;

/** A growing byte buffer that is reused from row to row and can be edited in place. */
public final class ByteSink {
  private byte[] bytes;
  private int length;

  public ByteSink() {
    this(256);
  }

  public ByteSink(int capacity) {
    bytes = new byte[capacity];
  }

  /** The backing array. It is replaced when the sink grows. */
  public byte[] array() {
    return bytes;
  }

  public int length() {
    return length;
  }

  public void truncate(int newLength) {
    length = newLength;
  }

  /**
   * Adds {@code count} bytes for the caller to fill in {@link #array}, and returns their offset.
   */
  public int extend(int count) {
    int offset = length;
    if (count > bytes.length - offset) {
      grow(count);
    }
    length = offset + count;
    return offset;
  }

  /** Rare, and kept apart so that Java compiles less into each caller of {@link #extend}. */
  private void grow(int count) {
    int needed = Math.addExact(length, count);
    byte[] larger = new byte[Math.max(needed, bytes.length * 2)];
    System.arraycopy(bytes, 0, larger, 0, bytes.length);
    bytes = larger;
  }

  public void put(int oneByte) {
    int offset = extend(1);
    bytes[offset] = (byte) oneByte;
  }

  public void put(byte[] source) {
    put(source, 0, source.length);
  }

  public void put(byte[] source, int from, int count) {
    int offset = extend(count);
    System.arraycopy(source, from, bytes, offset, count);
  }

  /** Appends the low {@code count} bytes of {@code bits}, the most significant first. */
  public void putBits(long bits, int count) {
    int offset = extend(count);
    for (int i = 0; i < count; i++) {
      bytes[offset + i] = (byte) (bits >>> (8 * (count - 1 - i)));
    }
  }

  /** Inserts {@code count} copies of a byte at {@code at}. */
  public void insert(int at, int oneByte, int count) {
    int end = extend(count);
    System.arraycopy(bytes, at, bytes, at + count, end - at);
    Arrays.fill(bytes, at, at + count, (byte) oneByte);
  }

  /** Whether the byte occurs from {@code from} on. */
  public boolean holds(int from, byte oneByte) {
    for (int i = from; i < length; i++) {
      if (bytes[i] == oneByte) {
        return true;
      }
    }
    return false;
  }

  /** Drops copies of a byte from the end, but nothing before {@code from}. */
  public void trimEnd(int from, int oneByte) {
    while (length > from && bytes[length - 1] == (byte) oneByte) {
      length--;
    }
  }

  /** A copy of everything from {@code from} on. */
  public byte[] copyFrom(int from) {
    return Arrays.copyOfRange(bytes, from, length);
  }
}
