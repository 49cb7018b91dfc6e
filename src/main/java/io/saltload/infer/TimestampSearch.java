package io.saltload.infer;

import io.saltload.cell.Column;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.Values;
import io.saltload.job.EventTime;
import io.saltload.job.EventTime.Origin;
import io.saltload.job.EventTime.Unit;
import io.saltload.job.Grain;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Finds out whether the old job gave its cells a time from the data. */
final class TimestampSearch {
  /** A stream may have written the other rows since. */
  private static final double MIN_SHARE = 0.5;

  private TimestampSearch() {}

  /** The value of {@code target.timestamp} that fits the most pairs, if one fits enough. */
  static Optional<String> find(SourceTable source, List<Pair> pairs) {
    List<EventTime> candidates = new ArrayList<>();
    if (source.grain() != Grain.WHOLE) {
      candidates.add(new EventTime(Origin.SLICE_START, "", null));
      candidates.add(new EventTime(Origin.SLICE_END, "", null));
    }
    for (Column column : source.columns()) {
      candidates.add(new EventTime(Origin.COLUMN, column.name(), null));
      Stream.of(Unit.values())
          .forEach(unit -> candidates.add(new EventTime(Origin.COLUMN, column.name(), unit)));
    }
    Optional<EventTime> found = best(candidates, source, pairs, apart -> apart == 0);
    if (found.isEmpty()) {
      candidates.removeIf(candidate -> candidate.unit() != null);
      Optional<EventTime> elsewhere =
          best(candidates, source, pairs, TimestampSearch::isZoneOffset);
      if (elsewhere.isPresent()) {
        throw new Failure(
            ErrorCode.UNEXPLAINED_LAYOUT,
            "The cells have the timestamp %s, but in another time zone than %s."
                .formatted(Printable.text(setting(elsewhere.get())), source.zone()),
            "Give the old job's zone with --zone.");
      }
    }
    return found.map(TimestampSearch::setting);
  }

  private static boolean isZoneOffset(long millis) {
    return millis % Duration.ofMinutes(15).toMillis() == 0
        && Math.abs(millis) < Duration.ofDays(1).toMillis();
  }

  /** {@code isNear} is asked how many milliseconds a cell's time is from the row's. */
  private static Optional<EventTime> best(
      List<EventTime> candidates, SourceTable source, List<Pair> pairs, LongPredicate isNear) {
    EventTime best = null;
    long most = (long) (MIN_SHARE * pairs.size());
    for (EventTime candidate : candidates) {
      long fitting = fitting(candidate, source, pairs, isNear);
      if (fitting > most) {
        best = candidate;
        most = fitting;
      }
    }
    return Optional.ofNullable(best);
  }

  private static long fitting(
      EventTime time, SourceTable source, List<Pair> pairs, LongPredicate isNear) {
    try {
      return pairs.stream()
          .filter(
              pair ->
                  fits(
                      time.reader(source.columns(), source.zone(), pair.source().slice()),
                      pair,
                      isNear))
          .count();
    } catch (Failure unfitType) {
      return 0;
    }
  }

  private static boolean fits(ToLongFunction<Values> time, Pair pair, LongPredicate isNear) {
    try {
      long millis = time.applyAsLong(pair.source().values()) / EventTime.NANOS_PER_MILLI;
      return pair.stored().timestamps().stream().anyMatch(stored -> isNear.test(stored - millis));
    } catch (UnfitValue noTime) {
      return false;
    }
  }

  private static String setting(EventTime time) {
    Unit unit = time.unit();
    return time.origin() == Origin.COLUMN
        ? "{column: %s%s}"
            .formatted(
                YamlText.scalar(time.column()),
                unit == null ? "" : ", unit: " + unit.name().toLowerCase(Locale.ROOT))
        : time.origin().name().toLowerCase(Locale.ROOT);
  }
}
