package io.saltload.cell;

import java.io.Serializable;

/** Turns values of one type into bytes. It keeps no state, so tasks can share it. */
@FunctionalInterface
public interface ValueWriter extends Serializable {
  /**
   * Appends the value at {@code at}, which is not NULL.
   *
   * @throws UnfitValue if the reader would get another value back
   */
  void write(Values row, int at, ByteSink out);
}
