package io.saltload.problem;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.codec.binary.Hex;

/** Spells users' bytes and text so that a terminal or a log shows them and never obeys them. */
public final class Printable {

  /** The characters that turn the direction of the text after them, or break its line. */
  public static final String TEXT_TURNERS =
      IntStream.concat(
              IntStream.of(0x061C, 0x200E, 0x200F, 0x2066, 0x2067, 0x2068, 0x2069),
              IntStream.rangeClosed(0x2028, 0x202E))
          .mapToObj(c -> String.valueOf((char) c))
          .collect(Collectors.joining());

  private Printable() {}

  /** Printable ASCII as it is, and every other byte as {@code \xNN}, as the HBase shell does. */
  public static String bytes(byte[] bytes) {
    StringBuilder out = new StringBuilder();
    for (byte b : bytes) {
      if (b >= ' ' && b <= '~' && b != '\\') {
        out.append((char) b);
      } else {
        out.append("\\x").append(Hex.encodeHex(new byte[] {b}, false));
      }
    }
    return out.toString();
  }

  /** The text with its control characters, line breaks included, written out as their codes. */
  public static String text(String text) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isISOControl(c)) {
        out.append("\\x").append(Hex.encodeHex(new byte[] {(byte) c}, false));
      } else if (TEXT_TURNERS.indexOf(c) >= 0) {
        out.append(String.format("\\u%04X", (int) c));
      } else {
        out.append(c);
      }
    }
    return out.toString();
  }

  /** The start of a text that may be too long for a message. */
  public static String shortened(String text) {
    int limit = 200;
    return text.codePointCount(0, text.length()) <= limit
        ? text
        : text.substring(0, text.offsetByCodePoints(0, limit)) + "...";
  }

  /** Such as "1 row" or "2,500 rows". */
  public static String count(long number, String thing) {
    return String.format(Locale.ROOT, "%,d %s%s", number, thing, number == 1 ? "" : "s");
  }

  /** One word of a POSIX shell's command line. */
  public static String shellWord(String word) {
    return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
