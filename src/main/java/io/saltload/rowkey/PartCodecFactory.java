package io.saltload.rowkey;

import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.cell.ColumnType.Kind;
import io.saltload.cell.Encoding;
import io.saltload.cell.Literals;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.Utf8;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides how one column or slice part is written, from its type, its modifiers and its place. */
final class PartCodecFactory {
  private static final String FULL_TIMESTAMP = "yyyy-MM-dd HH:mm:ss.SSSSSS";

  private final Column column;
  private final ColumnType type;
  private final Modifiers modifiers;
  private final ZoneId zone;
  private final PartPlace place;
  private final Encoding encoding;
  private final @Nullable TimePattern pattern;

  PartCodecFactory(Column column, Modifiers modifiers, @Nullable String format, PartPlace place) {
    this.column = column;
    this.type = column.type();
    this.modifiers = modifiers;
    this.zone = place.zone();
    this.place = place;
    this.encoding = chooseEncoding(format != null);
    boolean needsWholeFraction =
        modifiers.descending() && isText() && type.isTime() && type.kind() != Kind.DATE;
    this.pattern = compile(format == null && needsWholeFraction ? FULL_TIMESTAMP : format);
  }

  Column column() {
    return column;
  }

  BoundPart describe(BoundPart.Role role) {
    ColumnType stored = encoding == Encoding.TEXT ? ColumnType.of(Kind.STRING) : type;
    return new BoundPart(column.name(), role, stored, encoding, modifiers.descending());
  }

  /** Whether the bytes are text of some length, which a separator has to set apart. */
  boolean needsSeparator(PartCodec codec) {
    return isText()
        && codec.extent().kind() != Extent.Kind.TERMINATED
        && !(type.kind() == Kind.BINARY && place.last());
  }

  PartCodec codec() {
    PartCodec plain =
        pattern == null
            ? PartCodec.of(encoding.keyCodec(column, zone), plainName())
            : pattern.codec(type, zone, plainName());
    boolean isNumber = type.isInteger() || type.kind() == Kind.DECIMAL;
    return modified(isText() && isNumber ? plain.within(Extent.NUMBER) : plain);
  }

  /** The bytes that stand for NULL: any text in a text part, else a value of the column's type. */
  byte @Nullable [] ifNull() {
    byte[] given = modifiers.ifNull();
    if (given == null) {
      return null;
    }
    try {
      if (isText() && !modifiers.descending()) {
        Column raw = new Column(column.name(), ColumnType.of(Kind.BINARY));
        return modified(PartCodec.of(Encoding.TEXT.keyCodec(raw, zone), "")).bytesOf(given);
      }
      return codec().bytesOf(parse(Utf8.decode(given)));
    } catch (UnfitValue e) {
      throw unfitIfNull(given, e);
    }
  }

  /** The value of the column's type that stands for NULL. */
  @Nullable Object ifNullValue() {
    byte[] given = modifiers.ifNull();
    if (given == null) {
      return null;
    }
    try {
      return parse(Utf8.decode(given));
    } catch (UnfitValue e) {
      throw unfitIfNull(given, e);
    }
  }

  private Failure unfitIfNull(byte[] given, UnfitValue refusal) {
    return unfit(
        "has if_null '" + Printable.bytes(given) + "', which " + refusal.reason(),
        "Give a value that the part can store.");
  }

  /** The value of a typed text, which may be in the part's own format. */
  Object parse(String text) {
    String literal =
        Optional.ofNullable(pattern)
            .flatMap(known -> known.parse(text))
            .map(time -> type.kind() == Kind.DATE ? time.toLocalDate() : time)
            .map(Object::toString)
            .orElse(text);
    return Literals.parse(literal, type, zone);
  }

  private Encoding chooseEncoding(boolean formatted) {
    boolean affixed = modifiers.prefix().length + modifiers.suffix().length > 0;
    boolean asText =
        formatted || modifiers.reverse() || modifiers.pad() > 0 || (place.phoenix() && affixed);
    Encoding given = modifiers.encoding();
    if (given == null) {
      return place.phoenix() && !asText ? Encoding.PHOENIX : Encoding.TEXT;
    }
    if (place.phoenix() && given != Encoding.PHOENIX && given != Encoding.TEXT) {
      throw unfit(
          "has the " + given + " encoding, which Phoenix cannot read", "Remove its `encoding`.");
    }
    if (asText && given != Encoding.TEXT && !isPlainString()) {
      throw unfit(
          "has the " + given + " encoding and a modifier that only works on text",
          "Remove its `encoding`, or its pad, reverse, format or, for Phoenix, prefix and suffix.");
    }
    return given;
  }

  private @Nullable TimePattern compile(@Nullable String format) {
    if (format == null) {
      return null;
    }
    if (!type.isTime()) {
      throw unfit(
          "has a format, but its type is " + type,
          "Remove `format`, or cast the column to a date or timestamp in source.sql.");
    }
    try {
      return new TimePattern(format);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw unfit(
          "has the format '" + format + "': " + e.getMessage(), "Write it like yyyyMMddHHmmss.");
    }
  }

  /** Says only what the bytes depend on, so that widening an INT in a text key changes nothing. */
  private String plainName() {
    boolean zoned =
        isText()
            ? type.kind() == Kind.TIMESTAMP
            : (encoding == Encoding.HBASE_SPARK && type.kind() == Kind.DATE)
                || (encoding == Encoding.BYTES && type.isTime());
    String typeName = type.kind() == Kind.DECIMAL ? "decimal" : type.toString();
    boolean asInHive = encoding == Encoding.HBASE_SPARK && type.kind() != Kind.BOOLEAN;
    String name = isText() ? "text" : (asInHive ? Encoding.HIVE_BINARY : encoding) + " " + typeName;
    return zoned ? name + " " + zone.normalized() : name;
  }

  private PartCodec modified(PartCodec plain) {
    PartCodec codec = modifiers.pad() > 0 ? padded(plain) : plain;
    if (modifiers.reverse()) {
      if (modifiers.descending()) {
        throw unfit("is both reversed and descending, which has no order", "Remove one of them.");
      }
      codec = codec.reversed();
    }
    if (place.phoenix() || encoding == Encoding.PHOENIX) {
      return asPhoenix(codec);
    }
    if (!isText() && !codec.extent().isFixed() && (!place.last() || modifiers.descending())) {
      throw unfit(
          "is a decimal in the bytes encoding, which has no order and does not show where it ends",
          "Make it the last part, without `descending`, or give it `encoding: phoenix`.");
    }
    if (!modifiers.descending()) {
      return codec;
    }
    return isText() ? descendingText(codec) : descendingBinary(codec);
  }

  private PartCodec padded(PartCodec plain) {
    if (type.scale() > 0 || type.kind() == Kind.BOOLEAN || type.kind() == Kind.BINARY) {
      throw unfit(
          "has a pad, but zeros on the left do not put " + type + " values in order",
          "Remove `pad`. With `encoding: phoenix` the values sort by themselves.");
    }
    return plain.padded(modifiers.pad());
  }

  private PartCodec asPhoenix(PartCodec plain) {
    PartCodec codec = plain;
    if (encoding == Encoding.TEXT || !plain.extent().isFixed()) {
      if (type.kind() == Kind.BINARY && (!place.last() || modifiers.descending())) {
        throw unfit(
            "is binary, which Phoenix allows only as the last part of a key, in ascending order",
            "Move it to the end, or select hex(" + column.name() + ") in source.sql.");
      }
      if (place.phoenix()) {
        codec = codec.between(modifiers.prefix(), modifiers.suffix());
      }
      codec = codec.neverEmpty();
      if (!place.last() || modifiers.descending()) {
        codec = codec.terminated();
      }
    }
    return modifiers.descending() ? codec.inverted() : codec;
  }

  private PartCodec descendingText(PartCodec codec) {
    if (type.isTime()) {
      if (pattern != null && !pattern.keepsOrder()) {
        throw unfit(
            "is descending, but its pattern does not sort by time",
            "Use numbers of fixed width from the year down, such as yyyyMMddHH.");
      }
      return codec.complemented();
    }
    if (modifiers.pad() > 0) {
      return codec.onlyDigits().complemented();
    }
    if (type.kind() == Kind.DECIMAL) {
      throw unfit(
          "is a descending decimal, which text cannot keep in order",
          "Give it `encoding: phoenix`.");
    }
    return type.isInteger() ? codec.takenFromMaxLong() : codec.terminated().inverted();
  }

  private PartCodec descendingBinary(PartCodec codec) {
    if (type.isFloatingPoint()) {
      throw unfit(
          "is descending, but " + encoding + " does not keep " + type + " values in order",
          "Give it `encoding: phoenix`.");
    }
    return (type.kind() == Kind.BOOLEAN ? codec : codec.topBitFlipped()).inverted();
  }

  /** Strings and raw bytes are the same in every encoding, but for Phoenix's padded CHAR. */
  private boolean isText() {
    return encoding == Encoding.TEXT
        || isPlainString()
        || type.kind() == Kind.BINARY
        || (type.kind() == Kind.CHAR && encoding != Encoding.PHOENIX);
  }

  private boolean isPlainString() {
    return type.kind() == Kind.STRING || type.kind() == Kind.VARCHAR;
  }

  private Failure unfit(String what, String advice) {
    return new Failure(
        ErrorCode.UNFIT_TYPE, "The key part " + column.name() + " " + what + ".", advice);
  }
}
