package io.saltload.rowkey;

import io.saltload.cell.ByteSink;
import io.saltload.cell.Codec;
import io.saltload.cell.Digits;
import io.saltload.cell.JavaValues;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.Utf8;
import io.saltload.cell.ValueReader;
import io.saltload.cell.ValueWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.apache.commons.codec.binary.Hex;

/**
 * How one value is written in a key and read back. Each modifier wraps a codec in another.
 *
 * @param name what the layout's fingerprint calls it; equal names mean equal bytes
 */
record PartCodec(ValueWriter writer, ValueReader reader, Extent extent, String name) {
  private static final int LONG_DIGITS = 19;

  /** Changes the bytes from {@code start} on where they lie. */
  @FunctionalInterface
  private interface Edit {
    void apply(ByteSink out, int start);
  }

  static PartCodec of(Codec codec, String name) {
    Extent extent = codec.isFixed() ? Extent.bytes(codec.width()) : Extent.OPEN;
    return new PartCodec(codec.writer(), codec.reader(), extent, name);
  }

  byte[] bytesOf(Object value) {
    ByteSink out = new ByteSink();
    writer.write(JavaValues.of(value), 0, out);
    return out.copyFrom(0);
  }

  PartCodec within(Extent other) {
    return new PartCodec(writer, reader, other, name);
  }

  /** Reading keeps the zeros: numbers ignore them, and a string may have come with them. */
  PartCodec padded(int width) {
    Edit pad =
        (out, start) -> {
          rejectNegative(out, start);
          int missing = width - Utf8.codePoints(out, start);
          if (missing < 0) {
            throw new UnfitValue("is longer than its pad of " + width);
          }
          out.insert(start, '0', missing);
        };
    Extent padded = extent.equals(Extent.NUMBER) ? Extent.bytes(width) : Extent.codePoints(width);
    return then("pad" + width, pad, UnaryOperator.identity()).within(padded);
  }

  PartCodec reversed() {
    return selfInverse("reverse", PartCodec::reverse);
  }

  PartCodec onlyDigits() {
    Edit check =
        (out, start) -> {
          for (int i = start; i < out.length(); i++) {
            if (!isDigit(out.array()[i])) {
              throw new UnfitValue(
                  "has more than digits, which pad with descending does not allow");
            }
          }
        };
    return new PartCodec(edited(check), reader, Extent.bytes(extent.size()), name);
  }

  /** Takes each digit from 9, which turns the order of texts of one shape round. */
  PartCodec complemented() {
    return selfInverse(
        "nines",
        (out, start) -> {
          byte[] bytes = out.array();
          for (int i = start; i < out.length(); i++) {
            if (isDigit(bytes[i])) {
              bytes[i] = (byte) ('9' - bytes[i] + '0');
            }
          }
        });
  }

  /** The usual reversed timestamp: Long.MAX_VALUE less the integer, in 19 digits. */
  PartCodec takenFromMaxLong() {
    Edit subtract =
        (out, start) -> {
          rejectNegative(out, start);
          long value = 0;
          for (int i = start; i < out.length(); i++) {
            value = value * 10 + (out.array()[i] - '0');
          }
          out.truncate(start);
          Digits.padded(Long.MAX_VALUE - value, LONG_DIGITS, out);
        };
    return then("from-max", subtract, PartCodec::undoTakenFromMaxLong)
        .within(Extent.bytes(LONG_DIGITS));
  }

  PartCodec topBitFlipped() {
    return selfInverse("flip", (out, start) -> out.array()[start] ^= (byte) 0x80);
  }

  PartCodec inverted() {
    PartCodec inverted =
        selfInverse(
            "invert",
            (out, start) -> {
              byte[] bytes = out.array();
              for (int i = start; i < out.length(); i++) {
                bytes[i] = (byte) ~bytes[i];
              }
            });
    return extent.kind() == Extent.Kind.TERMINATED
        ? inverted.within(Extent.terminatedBy(~extent.size()))
        : inverted;
  }

  /** Ends the value with 0x00, which sorts it before any value that starts with it. */
  PartCodec terminated() {
    Edit terminate =
        (out, start) -> {
          rejectZero(out, start);
          out.put(0);
        };
    return then("end", terminate, bytes -> Arrays.copyOf(bytes, bytes.length - 1))
        .within(Extent.terminatedBy(0));
  }

  PartCodec neverEmpty() {
    Edit check =
        (out, start) -> {
          if (out.length() == start) {
            throw new UnfitValue("is empty, which Phoenix takes for NULL");
          }
        };
    return new PartCodec(edited(check), reader, extent, name);
  }

  PartCodec between(byte[] prefix, byte[] suffix) {
    if (prefix.length + suffix.length == 0) {
      return this;
    }
    ValueWriter framed =
        (row, at, out) -> {
          out.put(prefix);
          writer.write(row, at, out);
          out.put(suffix);
        };
    ValueReader bare =
        bytes -> {
          int end = bytes.length - suffix.length;
          if (end < prefix.length
              || !Bytes.matchAt(bytes, 0, prefix)
              || !Bytes.matchAt(bytes, end, suffix)) {
            throw new UnfitValue("lacks its prefix or suffix");
          }
          return reader.read(Arrays.copyOfRange(bytes, prefix.length, end));
        };
    return new PartCodec(
        framed,
        bare,
        Extent.OPEN,
        Hex.encodeHexString(prefix) + "(" + name + ")" + Hex.encodeHexString(suffix));
  }

  static boolean isDigit(byte b) {
    return b >= '0' && b <= '9';
  }

  private PartCodec selfInverse(String step, Edit edit) {
    return then(
        step,
        edit,
        bytes -> {
          ByteSink copy = new ByteSink(bytes.length);
          copy.put(bytes);
          edit.apply(copy, 0);
          return copy.copyFrom(0);
        });
  }

  private PartCodec then(String step, Edit edit, UnaryOperator<byte[]> undo) {
    return new PartCodec(
        edited(edit), bytes -> reader.read(undo.apply(bytes)), extent, name + " " + step);
  }

  private ValueWriter edited(Edit edit) {
    return (row, at, out) -> {
      int start = out.length();
      writer.write(row, at, out);
      edit.apply(out, start);
    };
  }

  private static byte[] undoTakenFromMaxLong(byte[] digits) {
    try {
      long value = Long.MAX_VALUE - Long.parseLong(Utf8.decode(digits));
      return Long.toString(value).getBytes(StandardCharsets.US_ASCII);
    } catch (NumberFormatException e) {
      throw new UnfitValue("is not a number");
    }
  }

  private static void rejectNegative(ByteSink out, int start) {
    if (out.length() > start && out.array()[start] == '-') {
      throw new UnfitValue("is negative, so it would sort out of order");
    }
  }

  private static void rejectZero(ByteSink out, int start) {
    if (out.holds(start, (byte) 0)) {
      throw new UnfitValue("contains the byte \\x00, which ends this key part");
    }
  }

  /**
   * Turns each code point round and then the whole text, which puts the code points right again.
   */
  private static void reverse(ByteSink out, int start) {
    byte[] bytes = out.array();
    int first = start;
    for (int i = start + 1; i <= out.length(); i++) {
      if (i == out.length() || !Utf8.continues(bytes[i])) {
        reverse(bytes, first, i);
        first = i;
      }
    }
    reverse(bytes, start, out.length());
  }

  private static void reverse(byte[] bytes, int from, int to) {
    for (int left = from, right = to - 1; left < right; left++, right--) {
      byte held = bytes[left];
      bytes[left] = bytes[right];
      bytes[right] = held;
    }
  }
}
