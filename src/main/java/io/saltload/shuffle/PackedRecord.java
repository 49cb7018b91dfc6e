package io.saltload.shuffle;

import io.saltload.cell.ByteSink;
import java.util.Arrays;
import java.util.Comparator;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A record as it crosses the shuffle and is sorted, where it lies in {@code bytes}.
 *
 * <pre>
 * key length (2 bytes), slot (2 bytes), key, body
 *
 * slot 0, a known key:       load, columns
 * slot n, a row of slice n-1: [key part boundaries], [rank], cells, its rows in the indexes
 * a cell:                    column number, [qualifier] if of a map, [value]
 * </pre>
 *
 * Numbers in the body are varints, and brackets mean a field that starts with its length.
 */
public record PackedRecord(byte[] bytes, int from, int to) {
  public static final int KEY_OFFSET = 4;
  public static final int KNOWN_KEY_SLOT = 0;

  /** By key, then by slot. */
  public static final Comparator<PackedRecord> ORDER =
      (a, b) -> {
        int order =
            Bytes.compareTo(
                a.bytes, a.keyFrom(), a.keyLength(), b.bytes, b.keyFrom(), b.keyLength());
        return order != 0 ? order : a.slot() - b.slot();
      };

  public static void begin(ByteSink out, byte[] key, int slot) {
    out.truncate(0);
    out.putBits(key.length << Short.SIZE | slot, KEY_OFFSET);
    out.put(key);
  }

  static int keyLength(byte[] bytes, int from) {
    return (bytes[from] & 0xFF) << 8 | (bytes[from + 1] & 0xFF);
  }

  private int keyLength() {
    return keyLength(bytes, from);
  }

  static int slot(byte[] bytes, int from) {
    return (bytes[from + 2] & 0xFF) << 8 | (bytes[from + 3] & 0xFF);
  }

  public int slot() {
    return slot(bytes, from);
  }

  private int keyFrom() {
    return from + KEY_OFFSET;
  }

  public byte[] key() {
    return Arrays.copyOfRange(bytes, keyFrom(), keyFrom() + keyLength());
  }

  public boolean hasKey(byte[] key) {
    return Bytes.equals(key, 0, key.length, bytes, keyFrom(), keyLength());
  }

  public VarintReader body() {
    return new VarintReader(bytes, keyFrom() + keyLength(), to);
  }

  public byte[] rank() {
    VarintReader body = body();
    body.skipField();
    return body.field();
  }

  /** The body of a row, from its first cell on. */
  public VarintReader cells() {
    VarintReader body = body();
    body.skipField();
    body.skipField();
    return body;
  }
}
