package io.saltload.cell;

import java.util.Arrays;

/** A growing byte buffer that is reused from row to row and can be edited in place. */
public final class ByteSink {
  private byte[] bytes = new byte[256];
  private int length;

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
    length = Math.addExact(offset, count);
    if (length > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(length, bytes.length * 2));
    }
    return offset;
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

  /** A copy of everything from {@code from} on. */
  public byte[] copyFrom(int from) {
    return Arrays.copyOfRange(bytes, from, length);
  }
}
