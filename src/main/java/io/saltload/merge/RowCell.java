package io.saltload.merge;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.xbean.asm9.Type;

/**
 * A value or a delete marker that points into its row's bytes and copies nothing. A row's cells
 * share one key array, which HBase's comparisons recognise and skip.
 */
@SuppressWarnings("deprecation")
public final class RowCell implements Cell, CellRun {
  /** HBase's order within a row. */
  public static final Comparator<RowCell> ORDER =
      Comparator.comparingInt(RowCell::familyIndex)
          .thenComparing(RowCell::getQualifierArray, Arrays::compareUnsigned)
          .thenComparingLong(cell -> -cell.timestamp)
          .thenComparingInt(cell -> -cell.getTypeByte());

  private static final byte[] NO_VALUE = new byte[0];
  private static final byte[] WHOLE_FAMILY = new byte[0];
  private static final byte PUT = Type.Put.getCode();
  private static final byte DELETE_COLUMN = Type.DeleteColumn.getCode();
  private static final byte DELETE_FAMILY = Type.DeleteFamily.getCode();

  /** The lengths, timestamp and type in the size of every cell. */
  static final int FIXED_BYTES = 20;

  private final byte[] key;
  private final ColumnAddress place;
  private final long timestamp;
  private final byte[] value;
  private final int valueOffset;
  private final int valueLength;

  RowCell(byte[] key, ColumnAddress place, long timestamp, byte[] value, int offset, int length) {
    this.key = key;
    this.place = place;
    this.timestamp = timestamp;
    this.value = value;
    this.valueOffset = offset;
    this.valueLength = length;
  }

  /** Hides the column's values up to and including {@code timestamp}. */
  static RowCell marker(byte[] key, ColumnAddress place, long timestamp) {
    return new RowCell(key, place, timestamp, NO_VALUE, 0, 0);
  }

  /** Hides every value of the column's family up to and including {@code timestamp}. */
  static RowCell familyMarker(byte[] key, ColumnAddress place, long timestamp) {
    return new RowCell(key, place, timestamp, WHOLE_FAMILY, 0, 0);
  }

  public boolean clearsFamily() {
    return value == WHOLE_FAMILY;
  }

  public boolean isValue() {
    return value != NO_VALUE && value != WHOLE_FAMILY;
  }

  @Override
  public int count() {
    return 1;
  }

  @Override
  public long bytes() {
    return getSerializedSize();
  }

  @Override
  public long valueBytes() {
    return valueLength;
  }

  @Override
  public int largestBytes() {
    return getSerializedSize();
  }

  @Override
  public RowCell first() {
    return this;
  }

  @Override
  public RowCell last() {
    return this;
  }

  @Override
  public int values() {
    return isValue() ? 1 : 0;
  }

  @Override
  public List<RowCell> cells() {
    return List.of(this);
  }

  @Override
  public int familyIndex() {
    return place.familyIndex();
  }

  public boolean sameColumn(RowCell other) {
    return familyIndex() == other.familyIndex()
        && Arrays.equals(getQualifierArray(), other.getQualifierArray());
  }

  @Override
  public byte[] getRowArray() {
    return key;
  }

  @Override
  public int getRowOffset() {
    return 0;
  }

  @Override
  public short getRowLength() {
    return (short) key.length;
  }

  @Override
  public byte[] getFamilyArray() {
    return place.family();
  }

  @Override
  public int getFamilyOffset() {
    return 0;
  }

  @Override
  public byte getFamilyLength() {
    return (byte) place.family().length;
  }

  @Override
  public byte[] getQualifierArray() {
    return place.qualifier();
  }

  @Override
  public int getQualifierOffset() {
    return 0;
  }

  @Override
  public int getQualifierLength() {
    return place.qualifier().length;
  }

  @Override
  public long getTimestamp() {
    return timestamp;
  }

  @Override
  public Type getType() {
    if (isValue()) {
      return Type.Put;
    }
    return clearsFamily() ? Type.DeleteFamily : Type.DeleteColumn;
  }

  @Override
  public byte getTypeByte() {
    if (isValue()) {
      return PUT;
    }
    return clearsFamily() ? DELETE_FAMILY : DELETE_COLUMN;
  }

  @Override
  public long getSequenceId() {
    return 0;
  }

  @Override
  public byte[] getValueArray() {
    return value;
  }

  @Override
  public int getValueOffset() {
    return valueOffset;
  }

  @Override
  public int getValueLength() {
    return valueLength;
  }

  @Override
  public byte[] getTagsArray() {
    return HConstants.EMPTY_BYTE_ARRAY;
  }

  @Override
  public int getTagsOffset() {
    return 0;
  }

  @Override
  public int getTagsLength() {
    return 0;
  }

  @Override
  public int getSerializedSize() {
    return FIXED_BYTES + key.length + getFamilyLength() + getQualifierLength() + valueLength;
  }

  @Override
  public long heapSize() {
    return getSerializedSize();
  }
}
