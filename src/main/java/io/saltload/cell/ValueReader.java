package io.saltload.cell;

import java.io.Serializable;

/** Turns what a {@link ValueWriter} wrote back into a value, as {@link JavaValues} holds them. */
@FunctionalInterface
public interface ValueReader extends Serializable {
  /**
   * The value of exactly these bytes.
   *
   * @throws UnfitValue if they are no value of the type
   */
  Object read(byte[] bytes);
}
