package io.saltload.job;

import io.saltload.cell.ColumnType;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.ValueReader;
import java.io.Serializable;
import java.util.Arrays;
import org.apache.commons.codec.binary.Hex;

/** The bytes that a cell gets for NULL, by the job's {@link IfNull}. */
public final class NullText implements Serializable {
  private static final long serialVersionUID = 1L;

  private final byte[] bytes;
  private final boolean isValue;

  NullText(byte[] bytes, boolean isValue) {
    this.bytes = bytes;
    this.isValue = isValue;
  }

  /** Whether the job stores a value of the column, which readers are to show as that value. */
  public boolean isValue() {
    return isValue;
  }

  public byte[] bytes() {
    return bytes;
  }

  /** Whether a reader should show these bytes as NULL: not if they are, say, the number 0. */
  public boolean meansNull(ColumnType type, ValueReader reader) {
    if (isValue) {
      return false;
    }
    if (type.isString() || type.isNested() || type.kind() == ColumnType.Kind.BINARY) {
      return true;
    }
    try {
      reader.read(bytes);
      return false;
    } catch (UnfitValue e) {
      return true;
    }
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof NullText text
        && isValue == text.isValue
        && Arrays.equals(bytes, text.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  /** In hex digits, as fingerprints have it. */
  @Override
  public String toString() {
    return Hex.encodeHexString(bytes);
  }
}
