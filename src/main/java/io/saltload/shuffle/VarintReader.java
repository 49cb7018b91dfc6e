package io.saltload.shuffle;

import java.util.Arrays;
import org.apache.hadoop.hbase.util.Bytes;

/** Reads what {@link Varint} wrote. */
public final class VarintReader {
  private final byte[] bytes;
  private final int end;
  private int position;

  public VarintReader(byte[] bytes, int position) {
    this(bytes, position, bytes.length);
  }

  public VarintReader(byte[] bytes, int position, int end) {
    this.bytes = bytes;
    this.position = position;
    this.end = end;
  }

  public byte[] array() {
    return bytes;
  }

  public boolean hasMore() {
    return position < end;
  }

  /** A copy of what has not been read. */
  public byte[] rest() {
    return Arrays.copyOfRange(bytes, position, end);
  }

  public boolean restEquals(byte[] other) {
    return Arrays.equals(bytes, position, end, other, 0, other.length);
  }

  /** The next number, which is then still to be read. */
  public int peek() {
    return Varint.get(bytes, position);
  }

  public int position() {
    return position;
  }

  public int varint() {
    int value = peek();
    position += Varint.size(value);
    return value;
  }

  /** Eight bytes, the most significant first. */
  public long fixedLong() {
    position += Long.BYTES;
    return Bytes.toLong(bytes, position - Long.BYTES);
  }

  /** Passes over a field, which then ends at {@link #position}, and returns where it starts. */
  public int skipField() {
    int length = varint();
    position += length;
    return position - length;
  }

  public byte[] field() {
    int start = skipField();
    return Arrays.copyOfRange(bytes, start, position);
  }
}
