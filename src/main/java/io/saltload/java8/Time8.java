package io.saltload.java8;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;

/** The later methods for times, and the arithmetic that they need. */
public final class Time8 {
  private Time8() {}

  @StandIn(Duration.class)
  @SuppressWarnings({"JavaDurationGetSecondsToToSeconds", "JavaDurationGetSecondsGetNano"})
  public static long toSeconds(Duration duration) {
    return duration.getSeconds();
  }

  @StandIn(LocalDate.class)
  public static LocalDate ofInstant(Instant instant, ZoneId zone) {
    return instant.atZone(zone).toLocalDate();
  }

  @StandIn(Math.class)
  public static long floorDiv(long dividend, int divisor) {
    return Math.floorDiv(dividend, (long) divisor);
  }

  @StandIn(Math.class)
  public static int floorMod(long dividend, int divisor) {
    return (int) Math.floorMod(dividend, (long) divisor);
  }
}
