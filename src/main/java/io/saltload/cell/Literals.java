package io.saltload.cell;

import io.saltload.cell.ColumnType.Kind;
import io.saltload.problem.Printable;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Plain values as people type and read them. The objects are those of {@link JavaValues}. */
public final class Literals {
  private static final Pattern BYTE_ESCAPE = Pattern.compile("\\\\x(\\p{XDigit}{2})");
  private static final int MAX_NUMBER_LENGTH = 200;
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT);

  private Literals() {}

  /**
   * The value that a text stands for. Nothing is rounded or cut.
   *
   * @throws UnfitValue if the type has no such value
   */
  public static Object parse(String text, ColumnType type, ZoneId zone) {
    String word = text.strip();
    try {
      return switch (type.kind()) {
        case BOOLEAN -> flag(word);
        case TINYINT -> number(word).byteValueExact();
        case SMALLINT -> number(word).shortValueExact();
        case INT -> number(word).intValueExact();
        case BIGINT -> number(word).longValueExact();
        case FLOAT -> Float.valueOf(word);
        case DOUBLE -> Double.valueOf(word);
        case DECIMAL -> decimal(number(word), type);
        case STRING, VARCHAR -> text;
        case CHAR -> withoutPadding(text);
        case BINARY -> bytes(text);
        case DATE -> date(word);
        case TIMESTAMP, TIMESTAMP_NTZ -> timestamp(word, type, zone);
        case ARRAY, MAP, STRUCT, OTHER -> throw new IllegalArgumentException();
      };
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new UnfitValue("is not a value of type " + type);
    }
  }

  /** The inverse of {@link #parse}. */
  public static String show(Object value, ZoneId zone) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    if (value instanceof Instant instant) {
      return TIMESTAMP.format(instant.atZone(zone));
    }
    if (value instanceof LocalDateTime time) {
      return TIMESTAMP.format(time);
    }
    return value instanceof byte[] bytes ? Printable.bytes(bytes) : value.toString();
  }

  /** The text as UTF-8, with each {@code \xNN} as that byte, as the HBase shell prints them. */
  public static byte[] bytes(String text) {
    ByteSink out = new ByteSink();
    Matcher escape = BYTE_ESCAPE.matcher(text);
    int done = 0;
    while (escape.find()) {
      out.put(text.substring(done, escape.start()).getBytes(StandardCharsets.UTF_8));
      out.put(Integer.parseInt(escape.group(1), 16));
      done = escape.end();
    }
    out.put(text.substring(done).getBytes(StandardCharsets.UTF_8));
    return out.copyFrom(0);
  }

  static String withoutPadding(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  private static boolean flag(String word) {
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  private static BigDecimal number(String word) {
    if (word.length() > MAX_NUMBER_LENGTH) {
      throw new NumberFormatException();
    }
    return new BigDecimal(word).stripTrailingZeros();
  }

  private static BigDecimal decimal(BigDecimal value, ColumnType type) {
    long wholeDigits = value.signum() == 0 ? 0 : (long) value.precision() - value.scale();
    if (value.scale() > type.scale() || wholeDigits > type.precision() - type.scale()) {
      throw new ArithmeticException();
    }
    return value.setScale(type.scale());
  }

  private static LocalDate date(String word) {
    LocalDate date = LocalDate.parse(word);
    checkYear(date.getYear());
    return date;
  }

  private static Object timestamp(String word, ColumnType type, ZoneId zone) {
    String iso = word.length() <= "yyyy-MM-dd".length() ? date(word) + "T00:00" : word;
    TemporalAccessor parsed =
        DateTimeFormatter.ISO_DATE_TIME.parseBest(
            iso.replaceFirst(" ", "T"), ZonedDateTime::from, LocalDateTime::from);
    LocalDateTime local = LocalDateTime.from(parsed);
    checkYear(local.getYear());

    if (parsed instanceof ZonedDateTime zoned) {
      return type.kind() == Kind.TIMESTAMP
          ? zoned.toInstant()
          : zoned.withZoneSameInstant(zone).toLocalDateTime();
    }
    return type.kind() == Kind.TIMESTAMP ? local.atZone(zone).toInstant() : local;
  }

  /** Keeps days within an int and microseconds within a long. */
  private static void checkYear(int year) {
    if (Math.abs(year) > 99_999) {
      throw new DateTimeException("too far away");
    }
  }
}
