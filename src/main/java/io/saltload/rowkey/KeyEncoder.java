package io.saltload.rowkey;

import io.saltload.cell.ByteSink;
import io.saltload.cell.Values;

/** Builds the keys of one slice. It reuses buffers, so each thread needs its own. */
public final class KeyEncoder {
  /**
   * The row's key, in a new array.
   *
   * @throws io.saltload.cell.UnfitValue naming the column, or "rowkey" if it is empty or too long
   */
  public byte[] encode(Values row) {
    throw new UnsupportedOperationException();
  }

  /**
   * Appends where the parts of the last key end. Two rows with one key and different boundaries,
   * such as (ab, c) and (a, bc), only look like duplicates. Appends nothing if the layout rules
   * that out.
   */
  public void appendBoundaries(ByteSink out) {
    throw new UnsupportedOperationException();
  }
}
