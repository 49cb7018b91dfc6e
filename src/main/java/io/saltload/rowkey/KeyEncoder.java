package io.saltload.rowkey;

import io.saltload.cell.ByteSink;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.Values;
import java.time.LocalDateTime;
import java.util.List;

/** Builds the keys of one slice. It reuses buffers, so each thread needs its own. */
public final class KeyEncoder {
  /** HBase stores a row's length in a signed short. */
  public static final int MAX_LENGTH = Short.MAX_VALUE;

  private final Assembly assembly;
  private final boolean boundariesVary;
  private final ByteSink key = new ByteSink();

  KeyEncoder(List<KeyField> fields, byte[] separator, LocalDateTime slice) {
    assembly = new Assembly(fields, separator, slice);
    List<Extent> varying =
        fields.stream()
            .filter(field -> !field.columnsRead(fields).isEmpty())
            .map(KeyField::extent)
            .filter(extent -> !extent.isFixed())
            .toList();
    boundariesVary =
        separator.length == 0
            && varying.stream().limit(Math.max(varying.size() - 1, 0)).anyMatch(Extent::isOpen);
  }

  /** Whether different values can run together into one key. */
  public boolean boundariesVary() {
    return boundariesVary;
  }

  /**
   * The row's key, in a new array.
   *
   * @throws UnfitValue naming the column, or "rowkey" if it is empty or too long
   */
  public byte[] encode(Values row) {
    return encodeInPlace(row).copyFrom(0);
  }

  /** Like {@link #encode}, in a buffer that the next call overwrites. */
  public ByteSink encodeInPlace(Values row) {
    assembly.write(row, key);
    checkLength(key.length());
    return key;
  }

  /**
   * Appends where the parts of the last key end. Two rows with one key and different boundaries,
   * such as (ab, c) and (a, bc), only look like duplicates. Appends nothing if the layout rules
   * that out.
   */
  public void appendBoundaries(ByteSink out) {
    if (boundariesVary) {
      assembly.appendEnds(out);
    }
  }

  static void checkLength(int length) {
    if (length == 0) {
      throw new UnfitValue("rowkey", "is empty");
    }
    if (length > MAX_LENGTH) {
      throw new UnfitValue("rowkey", "is longer than HBase's limit of " + MAX_LENGTH + " bytes");
    }
  }
}
