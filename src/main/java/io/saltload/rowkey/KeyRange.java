package io.saltload.rowkey;

import io.saltload.cell.ByteSink;
import java.util.Arrays;

/**
 * One key, or all keys with one prefix.
 *
 * @param start the first key, as a scan's inclusive start row; empty for the start of the table
 * @param wholeKey whether {@code start} is the only key
 */
public record KeyRange(byte[] start, boolean wholeKey) {

  /** A scan's exclusive stop row; empty for the end of the table. */
  public byte[] stop() {
    if (wholeKey) {
      return Arrays.copyOf(start, start.length + 1);
    }
    ByteSink stop = new ByteSink();
    stop.put(start);
    stop.trimEnd(0, 0xFF);
    if (stop.length() > 0) {
      stop.array()[stop.length() - 1]++;
    }
    return stop.copyFrom(0);
  }
}
