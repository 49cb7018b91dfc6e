package io.saltload.cell;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Optional;

/** Values as HBase's Bytes class writes them, which Hive's #b columns and hbase-spark read. */
final class BinaryCodecs {
  private static final int LARGEST_SCALE = 38;

  private BinaryCodecs() {}

  static Optional<Codec> hive(ColumnType type, ZoneId zone) {
    // Hive delimits nested types as text even under #b, and looks for its NULL in every cell.
    return type.isNested()
        ? NestedText.of(type, zone)
        : hiveKey(type).map(codec -> NestedText.neverNull(codec, Remedy.encoding(Encoding.TEXT)));
  }

  static Optional<Codec> hiveKey(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Optional.of(flag(1));
      case TINYINT, SMALLINT, INT, BIGINT -> Optional.of(integer(type, false));
      case FLOAT -> Optional.of(ieeeFloat());
      case DOUBLE -> Optional.of(ieeeDouble());
      case STRING -> Optional.of(TextCodecs.STRING);
      case BINARY -> Optional.of(TextCodecs.RAW);
      case DECIMAL, VARCHAR, CHAR, DATE, TIMESTAMP, TIMESTAMP_NTZ, ARRAY, MAP, STRUCT, OTHER ->
          Optional.empty();
    };
  }

  static Optional<Codec> spark(ColumnType type, ZoneId zone) {
    return switch (type.kind()) {
      case BOOLEAN -> Optional.of(flag(0xFF));
      case TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, STRING, BINARY -> hiveKey(type);
      case VARCHAR -> Optional.of(TextCodecs.STRING);
      case CHAR -> Optional.of(TextCodecs.UNPADDED_CHAR);
      case DATE -> Optional.of(date(new EpochMillis(zone), 0));
      case TIMESTAMP -> Optional.of(wholeMillis(new EpochMillis(zone)));
      case DECIMAL, TIMESTAMP_NTZ, ARRAY, MAP, STRUCT, OTHER -> Optional.empty();
    };
  }

  static Optional<Codec> bytes(ColumnType type, ZoneId zone) {
    return switch (type.kind()) {
      case TINYINT -> Optional.of(byteAsShort());
      case DECIMAL -> Optional.of(bigDecimal(type.precision(), type.scale()));
      case TIMESTAMP_NTZ -> Optional.of(localMillis(type, zone));
      default -> spark(type, zone);
    };
  }

  /** Bytes.toBytes has no form for a byte, so Java picks that for a short. */
  private static Codec byteAsShort() {
    return Codec.fixed(
        2,
        (row, at, out) -> out.putBits(row.getByte(at), 2),
        bytes -> {
          if (bits(bytes) != bytes[1]) {
            throw new UnfitValue("is too large for a TINYINT");
          }
          return bytes[1];
        });
  }

  private static Codec bigDecimal(int precision, int scale) {
    return Codec.variable(
        (row, at, out) -> {
          out.putBits(scale, Integer.BYTES);
          out.put(row.getDecimal(at, precision, scale).unscaledValue().toByteArray());
        },
        bytes -> {
          long ownScale =
              bytes.length > Integer.BYTES
                  ? bits(Arrays.copyOf(bytes, Integer.BYTES))
                  : Long.MAX_VALUE;
          if (ownScale < -precision || ownScale > LARGEST_SCALE) {
            throw new UnfitValue("is not a BigDecimal");
          }
          BigInteger unscaled =
              new BigInteger(Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length));
          BigDecimal value = new BigDecimal(unscaled, (int) ownScale);
          return value.setScale(Math.max(scale, value.stripTrailingZeros().scale()));
        });
  }

  private static Codec localMillis(ColumnType type, ZoneId zone) {
    WallClock clock = new WallClock(type, zone);
    Codec instants = wholeMillis(new EpochMillis(zone));
    ValueWriter writer =
        (row, at, out) -> {
          LocalDateTime time = clock.read(row, at);
          if (zone.getRules().getValidOffsets(time).isEmpty()) {
            throw new UnfitValue(
                "is a time that the job's zone skips", Remedy.encoding(Encoding.TEXT));
          }
          instants.writer().write(JavaValues.of(time.atZone(zone).toInstant()), 0, out);
        };
    return Codec.fixed(
        8, writer, bytes -> LocalDateTime.ofInstant((Instant) instants.reader().read(bytes), zone));
  }

  static Codec flag(int yes) {
    return Codec.fixed(
        1, (row, at, out) -> out.put(row.getBoolean(at) ? yes : 0), bytes -> bytes[0] != 0);
  }

  /** Two's complement, which sorts as the values do once its top bit is flipped. */
  static Codec integer(ColumnType type, boolean flipTopBit) {
    long flip = flipTopBit ? Long.MIN_VALUE : 0;
    return switch (type.kind()) {
      case TINYINT ->
          Codec.fixed(
              1,
              (row, at, out) -> out.putBits(row.getByte(at) ^ (flip >> 56), 1),
              bytes -> (byte) (bits(bytes) ^ (flip >> 56)));
      case SMALLINT ->
          Codec.fixed(
              2,
              (row, at, out) -> out.putBits(row.getShort(at) ^ (flip >> 48), 2),
              bytes -> (short) (bits(bytes) ^ (flip >> 48)));
      case INT ->
          Codec.fixed(
              4,
              (row, at, out) -> out.putBits(row.getInt(at) ^ (flip >> 32), 4),
              bytes -> (int) (bits(bytes) ^ (flip >> 32)));
      default ->
          Codec.fixed(
              8,
              (row, at, out) -> out.putBits(row.getLong(at) ^ flip, 8),
              bytes -> bits(bytes) ^ flip);
    };
  }

  static Codec date(EpochMillis millis, long flip) {
    return Codec.fixed(
        8,
        (row, at, out) -> out.putBits(millis.ofDay(row.getInt(at)) ^ flip, 8),
        bytes -> millis.toDate(bits(bytes) ^ flip));
  }

  /** At most eight bytes as a number, the most significant first. */
  static long bits(byte[] bytes) {
    return new BigInteger(bytes).longValue();
  }

  private static Codec wholeMillis(EpochMillis millis) {
    ValueWriter writer =
        (row, at, out) -> {
          long micros = row.getLong(at);
          if (micros % 1000 != 0 || row.getExtraDigits(at) != 0) {
            throw new UnfitValue(
                "has a part of a millisecond, which its encoding cannot store",
                Remedy.encoding(Encoding.TEXT));
          }
          out.putBits(millis.ofMicros(micros), 8);
        };
    return Codec.fixed(8, writer, bytes -> millis.toInstant(bits(bytes)));
  }

  private static Codec ieeeFloat() {
    return Codec.fixed(
        4,
        (row, at, out) -> out.putBits(Float.floatToIntBits(row.getFloat(at)), 4),
        bytes -> Float.intBitsToFloat((int) bits(bytes)));
  }

  private static Codec ieeeDouble() {
    return Codec.fixed(
        8,
        (row, at, out) -> out.putBits(Double.doubleToLongBits(row.getDouble(at)), 8),
        bytes -> Double.longBitsToDouble(bits(bytes)));
  }
}
