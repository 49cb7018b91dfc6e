package io.saltload.cell;

import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Base64;
import java.util.Optional;

/** Values as text: in a cell as Hive's storage handler reads it, in a key as concat gives it. */
final class TextCodecs {
  static final Codec STRING = Codec.variable(Values::copyString, Utf8::decode);
  static final Codec UNPADDED_CHAR = Codec.variable(TextCodecs::unpadded, TextCodecs::readChar);
  static final Codec RAW =
      Codec.variable((row, at, out) -> out.put(row.getBinary(at)), byte[]::clone);

  private static final byte[] TRUE = "true".getBytes(StandardCharsets.US_ASCII);
  private static final byte[] FALSE = "false".getBytes(StandardCharsets.US_ASCII);

  private TextCodecs() {}

  static Optional<Codec> cell(ColumnType type, ZoneId zone) {
    if (type.isNested()) {
      return NestedText.of(type, zone);
    }
    return type.kind() == ColumnType.Kind.OTHER ? Optional.empty() : Optional.of(plain(type, zone));
  }

  static Codec key(ColumnType type, ZoneId zone) {
    Codec cell = plain(type, zone);
    ValueWriter trimmed =
        (row, at, out) -> {
          cell.writer().write(row, at, out);
          Digits.trimFraction(out);
        };
    return switch (type.kind()) {
      case CHAR -> UNPADDED_CHAR;
      case BINARY -> RAW;
      case DECIMAL -> type.scale() == 0 ? cell : Codec.variable(trimmed, cell.reader());
      default -> cell;
    };
  }

  private static Codec plain(ColumnType type, ZoneId zone) {
    int precision = type.precision();
    int scale = type.scale();
    ValueReader parse = bytes -> Literals.parse(Utf8.decode(bytes), type, zone);
    return switch (type.kind()) {
      case BOOLEAN ->
          Codec.variable((row, at, out) -> out.put(row.getBoolean(at) ? TRUE : FALSE), parse);
      case TINYINT -> Codec.variable((row, at, out) -> Digits.integer(row.getByte(at), out), parse);
      case SMALLINT ->
          Codec.variable((row, at, out) -> Digits.integer(row.getShort(at), out), parse);
      case INT -> Codec.variable((row, at, out) -> Digits.integer(row.getInt(at), out), parse);
      case BIGINT -> Codec.variable((row, at, out) -> Digits.integer(row.getLong(at), out), parse);
      case FLOAT ->
          Codec.variable(
              (row, at, out) -> Digits.ascii(Float.toString(row.getFloat(at)), out), parse);
      case DOUBLE ->
          Codec.variable(
              (row, at, out) -> Digits.ascii(Double.toString(row.getDouble(at)), out), parse);
      case DECIMAL ->
          Codec.variable((row, at, out) -> Digits.decimal(row, at, precision, scale, out), parse);
      case STRING, VARCHAR -> STRING;
      case CHAR ->
          Codec.variable((row, at, out) -> padded(row, at, precision, out), TextCodecs::readChar);
      case BINARY ->
          Codec.variable(
              (row, at, out) -> out.put(Base64.getEncoder().encode(row.getBinary(at))),
              TextCodecs::readBase64);
      case DATE -> Codec.fixed("yyyy-MM-dd".length(), new WallClock(type, zone)::writeText, parse);
      case TIMESTAMP, TIMESTAMP_NTZ -> Codec.variable(new WallClock(type, zone)::writeText, parse);
      case ARRAY, MAP, STRUCT, OTHER -> throw new IllegalArgumentException(type.toString());
    };
  }

  static void unpadded(Values row, int at, ByteSink out) {
    int start = out.length();
    row.copyString(at, out);
    out.trimEnd(start, ' ');
  }

  private static void padded(Values row, int at, int length, ByteSink out) {
    int start = out.length();
    unpadded(row, at, out);
    int missing = length - Utf8.codePoints(out, start);
    if (missing < 0) {
      throw new UnfitValue("is longer than its CHAR type");
    }
    out.insert(out.length(), ' ', missing);
  }

  static String readChar(byte[] bytes) {
    return Literals.withoutPadding(Utf8.decode(bytes));
  }

  private static byte[] readBase64(byte[] bytes) {
    try {
      return Base64.getDecoder().decode(bytes);
    } catch (IllegalArgumentException e) {
      throw new UnfitValue("is not Base64");
    }
  }
}
