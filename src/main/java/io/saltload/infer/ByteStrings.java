package io.saltload.infer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cell.ByteSink;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.ValueWriter;
import io.saltload.cell.Values;
import io.saltload.problem.Printable;
import org.jspecify.annotations.Nullable;

/** Bytes as Strings with one char for each byte, which can be compared, searched and hashed. */
public final class ByteStrings {
  private ByteStrings() {}

  public static String of(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }

  public static byte[] bytes(String byteString) {
    return byteString.getBytes(ISO_8859_1);
  }

  static String ofText(String text) {
    return of(text.getBytes(UTF_8));
  }

  static String text(String byteString) {
    return new String(bytes(byteString), UTF_8);
  }

  /** What a writer gives for a value; null if the value is NULL or does not fit. */
  static @Nullable String written(ValueWriter writer, Values row, int at) {
    if (row.isNull(at)) {
      return null;
    }
    try {
      ByteSink out = new ByteSink(32);
      writer.write(row, at, out);
      return of(out.copyFrom(0));
    } catch (UnfitValue e) {
      return null;
    }
  }

  /** For a message, in quotes. */
  static String shown(String byteString) {
    return "'" + Printable.shortened(Printable.bytes(bytes(byteString))) + "'";
  }

  static String reversed(String byteString) {
    return new StringBuilder(byteString).reverse().toString();
  }

  /** Nine minus each digit. */
  static String complemented(String byteString) {
    char[] chars = byteString.toCharArray();
    for (int i = 0; i < chars.length; i++) {
      chars[i] = isDigit(chars[i]) ? (char) ('9' - chars[i] + '0') : chars[i];
    }
    return new String(chars);
  }

  static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  static boolean isDigits(String byteString) {
    return !byteString.isEmpty() && byteString.chars().allMatch(ByteStrings::isDigit);
  }

  /** A digit, a letter, or a byte of a character that is not ASCII. */
  static boolean isWordByte(int c) {
    return c >= 0x80 || Character.isLetterOrDigit(c);
  }

  /** At most seven bytes as a big-endian number. */
  static long number(String bytes) {
    return bytes.chars().asLongStream().reduce(0, (number, next) -> number << Byte.SIZE | next);
  }
}
