package io.saltload.hfile;

import io.saltload.cell.ByteSink;
import io.saltload.merge.PackedCells;
import io.saltload.merge.RowCell;
import io.saltload.shuffle.Varint;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The encoding FAST_DIFF, in which a cell leaves out what it shares with the one before it.
 *
 * <pre>
 * flags, [key length], [value length], bytes shared of the name, rest of the name,
 * rest of the timestamp, [type], [value]
 * </pre>
 *
 * Brackets mean a part that is left out if a flag says that it is the same.
 */
final class FastDiff {
  private static final int SAME_KEY_LENGTH = 1 << 3;
  private static final int SAME_VALUE_LENGTH = 1 << 4;
  private static final int SAME_TYPE = 1 << 5;
  private static final int SAME_VALUE = 1 << 6;
  private static final int MOST_SHARED_TIMESTAMP_BYTES = 7;
  private static final int MARKER = PackedCells.Cursor.MARKER;
  private static final byte VALUE_TYPE = Cell.Type.Put.getCode();
  private static final byte MARKER_TYPE = Cell.Type.DeleteColumn.getCode();

  /** What flags and lengths can add to a cell's plain size. */
  static final int MOST_GROWTH = 1 + 3 * 5;

  private FastDiff() {}

  static void putFirst(ByteSink out, RowCell cell) {
    out.put(0);
    Varint.put(out, PlainBlock.keyLength(cell));
    Varint.put(out, cell.getValueLength());
    out.put(0);
    PlainBlock.putKeyAndValue(out, cell);
  }

  static void putDifference(ByteSink block, RowCell cell, RowCell before) {
    int keyLength = PlainBlock.keyLength(cell);
    int valueLength = cell.getValueLength();
    long timestamp = cell.getTimestamp();
    int start = block.extend(MOST_GROWTH + keyLength + valueLength);
    byte[] out = block.array();
    int at = start + 1;
    int sharedTime =
        Math.min(
            MOST_SHARED_TIMESTAMP_BYTES,
            Long.numberOfLeadingZeros(timestamp ^ before.getTimestamp()) / Byte.SIZE);
    int flags = sharedTime;
    if (keyLength == PlainBlock.keyLength(before)) {
      flags |= SAME_KEY_LENGTH;
    } else {
      at = Varint.put(out, at, keyLength);
    }
    if (valueLength == before.getValueLength()) {
      boolean same =
          isSame(
              cell.getValueArray(),
              cell.getValueOffset(),
              before.getValueArray(),
              before.getValueOffset(),
              valueLength);
      flags |= SAME_VALUE_LENGTH | (same ? SAME_VALUE : 0);
    } else {
      at = Varint.put(out, at, valueLength);
    }
    at = putNewPartOfName(out, at, cell, before);
    for (int left = MOST_SHARED_TIMESTAMP_BYTES - sharedTime; left > 0; left--) {
      out[at++] = (byte) (timestamp >>> (Byte.SIZE * left));
    }
    out[at++] = (byte) timestamp;
    if (cell.getTypeByte() == before.getTypeByte()) {
      flags |= SAME_TYPE;
    } else {
      out[at++] = cell.getTypeByte();
    }
    if ((flags & SAME_VALUE) == 0) {
      at = copy(cell.getValueArray(), cell.getValueOffset(), valueLength, out, at);
    }
    out[start] = (byte) flags;
    block.truncate(at);
  }

  /**
   * The same for the cursor's cell after an earlier one of its run, so with the same row and time.
   * It writes into an array that has room, and returns where the cell ends.
   */
  static int putNext(
      byte[] out,
      int start,
      PackedCells run,
      PackedCells.Cursor cell,
      int positionBefore,
      int fromBefore,
      int lengthBefore) {
    byte[] qualifier = run.columns().qualifier(cell.position());
    byte[] qualifierBefore = run.columns().qualifier(positionBefore);
    int valueLength = Math.max(0, cell.valueLength());
    int keyLength = run.sharedBytes() - KeyValue.KEYVALUE_INFRASTRUCTURE_SIZE + qualifier.length;
    int at = start + 1;
    int flags = MOST_SHARED_TIMESTAMP_BYTES;
    if (qualifier.length == qualifierBefore.length) {
      flags |= SAME_KEY_LENGTH;
    } else {
      at = Varint.put(out, at, keyLength);
    }
    if (valueLength == Math.max(0, lengthBefore)) {
      boolean same = isSame(run.record(), cell.valueFrom(), run.record(), fromBefore, valueLength);
      flags |= SAME_VALUE_LENGTH | (same ? SAME_VALUE : 0);
    } else {
      at = Varint.put(out, at, valueLength);
    }
    int shared = run.columns().shared(positionBefore, cell.position());
    at = Varint.put(out, at, keyLength - KeyValue.TIMESTAMP_TYPE_SIZE - qualifier.length + shared);
    at = copy(qualifier, shared, qualifier.length - shared, out, at);
    out[at++] = (byte) run.getTimestamp();
    if ((cell.valueLength() == MARKER) == (lengthBefore == MARKER)) {
      flags |= SAME_TYPE;
    } else {
      out[at++] = lengthBefore == MARKER ? VALUE_TYPE : MARKER_TYPE;
    }
    if ((flags & SAME_VALUE) == 0) {
      at = copy(run.record(), cell.valueFrom(), valueLength, out, at);
    }
    out[start] = (byte) flags;
    return at;
  }

  /** How much of row length, row, family and qualifier is shared, then the rest but the family. */
  private static int putNewPartOfName(byte[] out, int start, RowCell cell, RowCell before) {
    byte[] row = cell.getRowArray();
    byte[] qualifier = cell.getQualifierArray();
    int sharedQualifier = 0;
    int at;
    if (row == before.getRowArray()) {
      sharedQualifier = shared(qualifier, before.getQualifierArray());
      at =
          Varint.put(
              out, start, Short.BYTES + row.length + 1 + cell.getFamilyLength() + sharedQualifier);
    } else {
      at = putNewPartOfRow(out, start, row, before.getRowArray());
    }
    return copy(qualifier, sharedQualifier, qualifier.length - sharedQualifier, out, at);
  }

  private static int putNewPartOfRow(byte[] out, int start, byte[] row, byte[] before) {
    int at = start;
    int sharedRow = 0;
    if (row.length == before.length) {
      sharedRow = Bytes.findCommonPrefix(row, before, row.length, row.length, 0, 0);
      at = Varint.put(out, at, Short.BYTES + sharedRow);
    } else if (row.length >>> Byte.SIZE == before.length >>> Byte.SIZE) {
      out[at++] = 1;
      out[at++] = (byte) row.length;
    } else {
      out[at++] = 0;
      at = Bytes.putShort(out, at, (short) row.length);
    }
    return copy(row, sharedRow, row.length - sharedRow, out, at);
  }

  private static int shared(byte[] a, byte[] b) {
    int most = Math.min(a.length, b.length);
    int shared = 0;
    while (shared < most && a[shared] == b[shared]) {
      shared++;
    }
    return shared;
  }

  private static int copy(byte[] source, int from, int count, byte[] out, int at) {
    System.arraycopy(source, from, out, at, count);
    return at + count;
  }

  private static boolean isSame(byte[] a, int aFrom, byte[] b, int bFrom, int length) {
    int same = 0;
    while (same < length && a[aFrom + same] == b[bFrom + same]) {
      same++;
    }
    return same == length;
  }
}
