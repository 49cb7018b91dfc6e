package io.saltload.cell;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Arbitrary values of plain types, extremes included. */
public final class Samples {
  private static final long MICROS_A_DAY = 86_400_000_000L;

  private Samples() {}

  public static Arbitrary<Object> of(ColumnType type) {
    Arbitrary<?> values =
        switch (type.kind()) {
          case BOOLEAN -> Arbitraries.of(true, false);
          case TINYINT -> Arbitraries.bytes();
          case SMALLINT -> Arbitraries.shorts();
          case INT -> Arbitraries.integers();
          case BIGINT -> Arbitraries.longs();
          case FLOAT -> Arbitraries.integers().map(Float::intBitsToFloat);
          case DOUBLE -> Arbitraries.longs().map(Double::longBitsToDouble);
          case DECIMAL -> decimals(type);
          case STRING, VARCHAR -> strings("a", "b", "1", "0", " ", "é", "茶", "😀");
          case CHAR -> strings("a", "b", "~");
          case BINARY -> Arbitraries.bytes().array(byte[].class).ofMaxSize(5);
          case DATE -> days().map(LocalDate::ofEpochDay);
          case TIMESTAMP -> instants();
          case TIMESTAMP_NTZ -> instants().map(at -> LocalDateTime.ofInstant(at, ZoneOffset.UTC));
          case ARRAY, MAP, STRUCT, OTHER -> throw new IllegalArgumentException(type.toString());
        };
    return values.asGeneric();
  }

  public static Arbitrary<String> strings(String... letters) {
    return Arbitraries.of(letters).list().ofMaxSize(4).map(list -> String.join("", list));
  }

  /** The order of SQL, in which strings go by code point and bytes are unsigned. */
  @SuppressWarnings("unchecked")
  public static int compare(Object first, Object second) {
    if (first instanceof String text) {
      return Arrays.compare(text.codePoints().toArray(), ((String) second).codePoints().toArray());
    }
    return first instanceof byte[] bytes
        ? Arrays.compareUnsigned(bytes, (byte[]) second)
        : ((Comparable<Object>) first).compareTo(second);
  }

  private static Arbitrary<BigDecimal> decimals(ColumnType type) {
    BigInteger largest = BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
    return Arbitraries.bigIntegers()
        .between(largest.negate(), largest)
        .map(unscaled -> new BigDecimal(unscaled, type.scale()));
  }

  /** From the year 1 to 9999, but for the days that the change of calendar dropped. */
  private static Arbitrary<Integer> days() {
    return Arbitraries.integers()
        .between(-719_161, 2_932_894)
        .filter(day -> Math.abs(day - LocalDate.of(1582, 10, 10).toEpochDay()) > 7);
  }

  private static Arbitrary<Instant> instants() {
    return days()
        .flatMap(
            day ->
                Arbitraries.longs()
                    .between(0, MICROS_A_DAY - 1)
                    .map(
                        micro -> Instant.EPOCH.plus(day, ChronoUnit.DAYS).plusNanos(micro * 1000)));
  }
}
