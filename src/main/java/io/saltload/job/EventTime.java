package io.saltload.job;

import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.cell.ColumnType.Kind;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.Values;
import io.saltload.cell.WallClock;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the cells of a job of events get their timestamps.
 *
 * @param column empty unless that is the origin
 * @param unit that of a column of numbers
 */
public record EventTime(Origin origin, String column, @Nullable Unit unit) implements Serializable {
  static final List<String> KEYS = List.of("column", "unit");
  public static final long NANOS_PER_MILLI = 1_000_000;

  /** The slice ends at the moment at which the next one starts. */
  public enum Origin {
    COLUMN,
    SLICE_START,
    SLICE_END
  }

  /** What a number counts since 1970. */
  public enum Unit {
    S(1_000_000_000),
    MS(NANOS_PER_MILLI),
    US(1000);

    private final long nanos;

    Unit(long nanos) {
      this.nanos = nanos;
    }
  }

  static Optional<EventTime> read(Setting setting) {
    if (!setting.isMapping()) {
      return setting
          .matching(
              "(?i)slice[_-](start|end)",
              "Give `{column: changed_at}`, `slice_start` or `slice_end`.")
          .flatMap(any -> setting.oneOf('_', Origin.values()))
          .map(origin -> new EventTime(origin, "", null));
    }
    Section section = setting.section(KEYS);
    Unit unit = section.get("unit").oneOf('_', Unit.values()).orElse(null);
    return section
        .require("column", "changed_at")
        .text()
        .map(name -> new EventTime(Origin.COLUMN, name, unit));
  }

  /**
   * Gives the time of a row with these columns, in nanoseconds since 1970 as far as a long goes. It
   * throws {@link UnfitValue} for a NULL.
   *
   * @throws Failure UNFIT_TYPE if the column cannot give a time
   */
  public ToLongFunction<Values> reader(List<Column> columns, ZoneId zone, Slice slice) {
    if (origin != Origin.COLUMN) {
      long time = nanos(origin == Origin.SLICE_START ? slice.start() : slice.end(), zone);
      return row -> time;
    }
    int at =
        IntStream.range(0, columns.size())
            .filter(position -> columns.get(position).name().equalsIgnoreCase(column))
            .findFirst()
            .orElseThrow();
    ToLongFunction<Values> value = reader(columns.get(at).type(), at, zone);
    return row -> {
      if (row.isNull(at)) {
        throw new UnfitValue("is NULL");
      }
      return value.applyAsLong(row);
    };
  }

  private ToLongFunction<Values> reader(ColumnType type, int at, ZoneId zone) {
    if (type.isTime() && unit != null) {
      throw unfit(type, "Remove `unit`, which is for numbers.");
    } else if (type.kind() == Kind.TIMESTAMP) {
      return row -> times(row.getLong(at), 1000) + row.getExtraDigits(at);
    } else if (type.isTime()) {
      WallClock clock = new WallClock(type, zone);
      return row -> nanos(clock.read(row, at), zone);
    } else if (!Set.of(Kind.INT, Kind.BIGINT, Kind.DECIMAL, Kind.DOUBLE).contains(type.kind())) {
      throw unfit(type, "Cast it to a TIMESTAMP or a BIGINT in source.sql.");
    } else if (unit == null) {
      throw unfit(type, "Say what it counts since 1970, with `unit: s`, `ms` or `us`.");
    }
    long factor = unit.nanos;
    return switch (type.kind()) {
      case INT -> row -> times(row.getInt(at), factor);
      case BIGINT -> row -> times(row.getLong(at), factor);
      case DECIMAL -> row -> times(row.getDecimal(at, type.precision(), type.scale()), factor);
      default ->
          row ->
              Double.isFinite(row.getDouble(at))
                  ? times(BigDecimal.valueOf(row.getDouble(at)), factor)
                  : -1;
    };
  }

  private static long nanos(LocalDateTime time, ZoneId zone) {
    Instant instant = time.atZone(zone).toInstant();
    return times(instant.getEpochSecond(), Unit.S.nanos) + instant.getNano();
  }

  /** A result that does not fit leaves room for a fraction, and stays on its side of now. */
  private static long times(long count, long factor) {
    long most = Long.MAX_VALUE / factor - 1;
    return Math.max(-most, Math.min(count, most)) * factor;
  }

  private static long times(BigDecimal count, long factor) {
    BigDecimal nanos = count.multiply(BigDecimal.valueOf(factor));
    return nanos.signum() < 0 ? -1 : nanos.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
  }

  private Failure unfit(ColumnType type, String advice) {
    return new Failure(
        ErrorCode.UNFIT_TYPE,
        "target.timestamp takes the column %s, which has type %s."
            .formatted(Setting.quoted(column), type),
        advice);
  }
}
