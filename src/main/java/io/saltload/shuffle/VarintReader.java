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
    int start = position;
    int value = varint();
    position = start;
    return value;
  }

  public int position() {
    return position;
  }

  public int varint() {
    byte first = bytes[position];
    if (first >= 0) {
      position++;
      return first;
    }
    return longVarint();
  }

  private int longVarint() {
    int value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7F) << shift;
      if (next >= 0) {
        return value;
      }
    }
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
