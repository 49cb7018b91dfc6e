package io.saltload.cell;

import java.io.Serializable;

/**
 * Both directions of one type in one encoding.
 *
 * @param width how many bytes every value takes, or {@link #VARIABLE}
 */
public record Codec(ValueWriter writer, ValueReader reader, int width) implements Serializable {
  public static final int VARIABLE = -1;

  public static Codec variable(ValueWriter writer, ValueReader reader) {
    return new Codec(writer, reader, VARIABLE);
  }

  /** A codec whose reader is only given bytes of the right length. */
  public static Codec fixed(int width, ValueWriter writer, ValueReader reader) {
    ValueReader checked =
        bytes -> {
          if (bytes.length != width) {
            throw new UnfitValue("is not " + width + " bytes long");
          }
          return reader.read(bytes);
        };
    return new Codec(writer, checked, width);
  }

  public boolean isFixed() {
    return width != VARIABLE;
  }
}
