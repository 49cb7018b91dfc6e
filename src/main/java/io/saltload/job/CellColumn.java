package io.saltload.job;

import io.saltload.cell.ByteSink;
import io.saltload.cell.Encoding;
import io.saltload.cell.ValueWriter;
import io.saltload.cell.Values;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * One mapped qualifier, or a family that a map column fills.
 *
 * @param qualifier empty for a map column
 * @param at the position in {@link BoundJob#columns}, or {@link #CONSTANT}
 * @param entryNames for a map column, the writer of its keys; {@code values} then writes its values
 * @param ifNull what is stored for a NULL value; null if that gives no cell
 */
public record CellColumn(
    String family,
    String qualifier,
    int at,
    Encoding encoding,
    ValueWriter values,
    @Nullable ValueWriter entryNames,
    @Nullable NullText ifNull)
    implements Serializable {

  /** The position of a cell that every row gets, such as Phoenix's marker. */
  public static final int CONSTANT = -1;

  /** The same for a cell that has the id of the row's slice. */
  public static final int SLICE = -2;

  /** The qualifier of the cell that every row of an index has. */
  public static final String INDEX_MARKER = "_slice";

  /** It tells which slice's load may remove the row: its own, or any. */
  static CellColumn indexMarker(String family, boolean slicesAreSeparate) {
    byte[] whole = Slice.WHOLE.toString().getBytes(StandardCharsets.UTF_8);
    return new CellColumn(
        family,
        INDEX_MARKER,
        slicesAreSeparate ? SLICE : CONSTANT,
        Encoding.TEXT,
        (row, at, out) -> out.put(whole),
        null,
        null);
  }

  /** The cell by which Phoenix finds a row, even one whose other values are all NULL. */
  static CellColumn phoenixMarker(String family) {
    return new CellColumn(
        family, "_0", CONSTANT, Encoding.PHOENIX, (row, at, out) -> out.put('x'), null, null);
  }

  /** Whether a row in which the column is NULL gets a cell. A map that is NULL has no entries. */
  public boolean storesNull() {
    return ifNull != null && entryNames == null;
  }

  /** Appends a value of the column or of its map, which may be NULL only with {@code ifNull}. */
  public void write(Values from, int position, ByteSink out) {
    if (ifNull != null && from.isNull(position)) {
      out.put(ifNull.bytes());
    } else {
      values.write(from, position, out);
    }
  }

  /** Whether no column of the source gives it. */
  public boolean isConstant() {
    return at < 0;
  }
}
