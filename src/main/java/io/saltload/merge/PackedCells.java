package io.saltload.merge;

import io.saltload.cell.ByteSink;
import io.saltload.shuffle.Varint;
import io.saltload.shuffle.VarintReader;
import java.util.ArrayList;
import java.util.List;

/**
 * A row's values in one family, as they lie in its record, and if need be a marker for each NULL.
 * Most rows go from here into a block without ever becoming cells.
 */
public final class PackedCells implements CellRun {
  private final byte[] key;
  private final FamilyColumns columns;
  private final long timestamp;
  private final boolean marksNulls;
  private final byte[] record;
  private final int from;
  private final int to;
  private final int values;
  private final int valueBytes;
  private final int sharedBytes;
  private final int largestBytes;
  private final long bytes;

  /** Reads past the columns' values in {@code body}, and adds their numbers to {@code numbers}. */
  PackedCells(
      byte[] key,
      FamilyColumns columns,
      long timestamp,
      boolean marksNulls,
      VarintReader body,
      ByteSink numbers) {
    this.key = key;
    this.columns = columns;
    this.timestamp = timestamp;
    this.marksNulls = marksNulls;
    record = body.array();
    from = body.position();
    int found = 0;
    int ofValues = 0;
    int ofQualifiers = 0;
    int largest = marksNulls ? columns.longestQualifier() : 0;
    while (body.hasMore() && body.peek() < columns.firstNumber() + columns.count()) {
      int number = body.varint();
      Varint.put(numbers, number);
      int ofQualifier = columns.qualifier(number - columns.firstNumber()).length;
      int start = body.skipField();
      int ofValue = body.position() - start;
      ofQualifiers += ofQualifier;
      ofValues += ofValue;
      largest = Math.max(largest, ofQualifier + ofValue);
      found++;
    }
    to = body.position();
    values = found;
    valueBytes = ofValues;
    sharedBytes = RowCell.FIXED_BYTES + key.length + columns.address(0).family().length;
    largestBytes = sharedBytes + largest;
    bytes =
        (long) count() * sharedBytes
            + (marksNulls ? columns.qualifierBytes() : ofQualifiers)
            + ofValues;
  }

  public FamilyColumns columns() {
    return columns;
  }

  public byte[] record() {
    return record;
  }

  /** The size of each of the cells, apart from its qualifier and its value. */
  public int sharedBytes() {
    return sharedBytes;
  }

  @Override
  public byte[] getRowArray() {
    return key;
  }

  @Override
  public int familyIndex() {
    return columns.address(0).familyIndex();
  }

  @Override
  public long getTimestamp() {
    return timestamp;
  }

  @Override
  public int count() {
    return marksNulls ? columns.count() : values;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public int largestBytes() {
    return largestBytes;
  }

  @Override
  public RowCell first() {
    return new Cursor().cell();
  }

  @Override
  public long valueBytes() {
    return valueBytes;
  }

  @Override
  public int values() {
    return values;
  }

  @Override
  public List<RowCell> cells() {
    List<RowCell> cells = new ArrayList<>(count());
    for (Cursor at = new Cursor(); at.hasCell(); at.advance()) {
      cells.add(at.cell());
    }
    return cells;
  }

  @Override
  public RowCell last() {
    return cells().get(count() - 1);
  }

  RowCell firstValue() {
    Cursor at = new Cursor();
    if (at.valueLength() == Cursor.MARKER) {
      at.moveTo(at.nextValue());
    }
    return at.cell();
  }

  public Cursor cursor() {
    return new Cursor();
  }

  /** The cell of a column, with a {@link Cursor#valueLength}. */
  public RowCell cell(int position, int valueFrom, int valueLength) {
    return valueLength == Cursor.MARKER
        ? RowCell.marker(key, columns.address(position), timestamp)
        : new RowCell(key, columns.address(position), timestamp, record, valueFrom, valueLength);
  }

  /** Stands on each cell in turn. */
  public final class Cursor {
    /** In place of a value's length. */
    public static final int MARKER = -1;

    private int unread = from;
    private int position = -1;
    private int nextValue = readPosition();
    private int valueFrom;
    private int valueLength;

    private Cursor() {
      advance();
    }

    private int readPosition() {
      if (unread == to) {
        return columns.count();
      }
      int number = Varint.get(record, unread);
      unread += Varint.size(number);
      return number - columns.firstNumber();
    }

    public boolean hasCell() {
      return position < columns.count();
    }

    public void advance() {
      moveTo(marksNulls ? position + 1 : nextValue);
    }

    /** No further than {@link #nextValue}. */
    public void moveTo(int goal) {
      position = goal;
      valueLength = MARKER;
      if (goal == nextValue && hasCell()) {
        valueLength = Varint.get(record, unread);
        valueFrom = unread + Varint.size(valueLength);
        unread = valueFrom + valueLength;
        nextValue = readPosition();
      }
    }

    /** Of the cell's column, in {@link #columns}. */
    public int position() {
      return position;
    }

    /** The position of the first value after this cell, or else the count of columns. */
    public int nextValue() {
      return nextValue;
    }

    /** Whether this cell is a marker, and so is the next. */
    public boolean markersFollow() {
      return valueLength == MARKER && nextValue > position + 1;
    }

    /** In {@link #record}. */
    public int valueFrom() {
      return valueFrom;
    }

    public int valueLength() {
      return valueLength;
    }

    public RowCell cell() {
      return PackedCells.this.cell(position, valueFrom, valueLength);
    }
  }
}
