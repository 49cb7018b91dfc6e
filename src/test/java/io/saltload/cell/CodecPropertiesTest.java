package io.saltload.cell;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.cell.ColumnType.Kind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.TimeZone;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.hadoop.hbase.util.Bytes;

class CodecPropertiesTest {
  private static final ZoneId ZONE = ZoneId.of("+08:00");
  private static final List<String> TYPES =
      List.of(
          ("boolean tinyint smallint int bigint float double string char(4) binary date timestamp"
                  + " timestamp_ntz decimal(5,0) decimal(18,8) decimal(18,18) decimal(38,7)")
              .split(" "));

  record Pair(Column column, Object first, Object second) {}

  @Provide
  Arbitrary<Pair> pairs() {
    return Arbitraries.of(TYPES)
        .map(ColumnType::parse)
        .flatMap(
            type ->
                Samples.of(type)
                    .tuple2()
                    .map(two -> new Pair(new Column("c", type), two.get1(), two.get2())));
  }

  @Property(seed = "1", tries = 3000)
  void textAndPhoenixReadBackWhatTheyWrote(@ForAll("pairs") Pair pair) {
    readsBack(Encoding.TEXT, pair.column(), pair.first());
    readsBack(Encoding.PHOENIX, pair.column(), pair.first());
  }

  @Property(seed = "2", tries = 2000)
  void binaryEncodingsReadBackWhatTheyWrote(@ForAll("pairs") Pair pair) {
    ColumnType type = pair.column().type();
    Assume.that(type.kind() != Kind.DECIMAL && type.kind() != Kind.TIMESTAMP_NTZ);
    Object value =
        pair.first() instanceof Instant at ? at.truncatedTo(ChronoUnit.MILLIS) : pair.first();
    readsBack(Encoding.HBASE_SPARK, pair.column(), value);
    if (!type.isTime() && type.kind() != Kind.CHAR) {
      readsBack(Encoding.HIVE_BINARY, pair.column(), value);
    }
  }

  @Property(seed = "6", tries = 3000)
  void bytesAreThoseOfHBase(@ForAll("pairs") Pair pair) {
    Object value = pair.first();
    if (value instanceof Instant at) {
      value = at.truncatedTo(ChronoUnit.MILLIS);
    } else if (value instanceof LocalDateTime at) {
      value = at.truncatedTo(ChronoUnit.MILLIS);
    } else if (value.equals(Float.NaN)) {
      value = Float.NaN;
    } else if (value.equals(Double.NaN)) {
      value = Double.NaN;
    }
    assertThat(bytes(Encoding.BYTES.writer(pair.column(), ZONE), value))
        .isEqualTo(toBytes(pair.column().type(), value));
    readsBack(Encoding.BYTES, pair.column(), value);
  }

  /** Times count in the calendar of java.sql, from which a hand-written job gets them. */
  private static byte[] toBytes(ColumnType type, Object value) {
    return switch (type.kind()) {
      case BOOLEAN -> Bytes.toBytes((boolean) value);
      case TINYINT -> Bytes.toBytes((byte) value);
      case SMALLINT -> Bytes.toBytes((short) value);
      case INT -> Bytes.toBytes((int) value);
      case BIGINT -> Bytes.toBytes((long) value);
      case FLOAT -> Bytes.toBytes((float) value);
      case DOUBLE -> Bytes.toBytes((double) value);
      case DECIMAL -> Bytes.toBytes((BigDecimal) value);
      case BINARY -> (byte[]) value;
      case DATE -> millis(((LocalDate) value).atStartOfDay());
      case TIMESTAMP -> millis(LocalDateTime.ofInstant((Instant) value, ZONE));
      case TIMESTAMP_NTZ -> millis((LocalDateTime) value);
      default -> Bytes.toBytes((String) value);
    };
  }

  private static byte[] millis(LocalDateTime time) {
    Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone(ZONE));
    calendar.clear();
    calendar.set(
        time.getYear(),
        time.getMonthValue() - 1,
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond());
    return Bytes.toBytes(calendar.getTimeInMillis() + time.getNano() / 1_000_000);
  }

  @Property(seed = "3", tries = 3000)
  void phoenixBytesSortAsTheirValues(@ForAll("pairs") Pair pair) {
    assertSortsAsValues(Encoding.PHOENIX.writer(pair.column(), ZONE), pair);
  }

  @Property(seed = "4", tries = 3000)
  void ranksSortAsTheirValuesWhateverFollows(@ForAll("pairs") Pair pair) {
    ValueWriter rank = Ranking.writer(pair.column());
    assertSortsAsValues(rank, pair);
    byte[] first = bytes(rank, pair.first());
    byte[] second = bytes(rank, pair.second());
    assertThat(Arrays.mismatch(first, second)).isLessThan(Math.min(first.length, second.length));
    assertThat(Arrays.compareUnsigned(bytes(rank, null), first)).isNegative();
  }

  @Property(seed = "5", tries = 3000)
  void numbersAreSpeltAsJavaSpellsThem(@ForAll("pairs") Pair pair) {
    if (pair.first() instanceof Number number) {
      assertThat(bytes(Encoding.TEXT.writer(pair.column(), ZONE), number))
          .asString()
          .isEqualTo(number instanceof BigDecimal exact ? exact.toPlainString() : "" + number);
    }
    if (pair.first() instanceof BigDecimal exact) {
      assertThat(bytes(Encoding.TEXT.keyCodec(pair.column(), ZONE).writer(), exact))
          .asString()
          .isEqualTo(exact.stripTrailingZeros().toPlainString());
    }
  }

  private static void assertSortsAsValues(ValueWriter writer, Pair pair) {
    int order = Arrays.compareUnsigned(bytes(writer, pair.first()), bytes(writer, pair.second()));
    assertThat(Integer.signum(order))
        .isEqualTo(Integer.signum(Samples.compare(pair.first(), pair.second())));
  }

  private static void readsBack(Encoding encoding, Column column, Object value) {
    Codec codec = encoding.codec(column, ZONE);
    assertThat(codec.reader().read(bytes(codec.writer(), value))).isEqualTo(value);
  }

  /** Writes after other bytes, as rows do, and checks that those are left alone. */
  static byte[] bytes(ValueWriter writer, Object value) {
    ByteSink out = new ByteSink(1);
    out.put(new byte[] {'.', '0', ' '});
    writer.write(JavaValues.of(new Object[] {value}), 0, out);
    assertThat(out.copyFrom(0)).startsWith('.', '0', ' ');
    return out.copyFrom(3);
  }
}
