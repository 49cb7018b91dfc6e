package io.saltload.job;

import java.io.Serializable;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The hour or day that one run loads, on the wall clock of the job's zone. */
public record Slice(Grain grain, LocalDateTime start) implements Comparable<Slice>, Serializable {
  /** The one slice of a job that loads its whole source. */
  public static final Slice WHOLE = new Slice(Grain.WHOLE, LocalDate.EPOCH.atStartOfDay());

  /** The inverse of {@link #toString}. */
  public static Slice ofId(String id) {
    if (id.equals(WHOLE.toString())) {
      return WHOLE;
    }
    return id.contains("T")
        ? new Slice(Grain.HOURLY, LocalDateTime.parse(id + ":00"))
        : new Slice(Grain.DAILY, LocalDate.parse(id).atStartOfDay());
  }

  public String format(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(start);
  }

  /** The text with <code>${date}</code> and <code>${hour}</code> filled in. */
  public String fill(String text) {
    return text.replace("${date}", format("yyyyMMdd")).replace("${hour}", format("HH"));
  }

  /** The slice after this one, passing over an hour that the zone's clocks skip. */
  public Slice next(ZoneId zone) {
    return step(1, zone);
  }

  public Slice previous(ZoneId zone) {
    return step(-1, zone);
  }

  private Slice step(int direction, ZoneId zone) {
    Slice slice = this;
    do {
      slice = new Slice(grain, slice.start.plusHours(direction * hours()));
    } while (!slice.existsIn(zone));
    return slice;
  }

  /** False if the zone's clocks jump over all of it. */
  public boolean existsIn(ZoneId zone) {
    return start.atZone(zone).toLocalDateTime().isBefore(end());
  }

  public LocalDateTime end() {
    return start.plusHours(hours());
  }

  private long hours() {
    return grain == Grain.HOURLY ? 1 : 24;
  }

  @Override
  public int compareTo(Slice other) {
    return start.compareTo(other.start);
  }

  /** The form that commands print and the ledger stores. It sorts as the slices do. */
  @Override
  public String toString() {
    return switch (grain) {
      case HOURLY -> format("yyyy-MM-dd'T'HH");
      case DAILY -> format("yyyy-MM-dd");
      case WHOLE -> "whole";
    };
  }
}
