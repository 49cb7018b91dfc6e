package io.saltload.job;

import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.job.SlicePattern.TimeField;
import io.saltload.job.Source.SliceColumn;
import io.saltload.job.Target.SlicesAre;
import io.saltload.problem.Failure;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code source}. */
final class SourceSection {
  static final List<String> KEYS =
      List.of(
          "table",
          "sql",
          "slice",
          "every",
          "where",
          "delete_when",
          "wait_for",
          "types",
          "match_columns",
          "timestamp_digits",
          "exclude");
  static final List<String> SQL_SLICES = List.of("monthly", "daily", "hourly", "minutes");
  static final String PLACEHOLDERS =
      "The slice fills in ${month} (yyyyMM), ${date} (yyyyMMdd), ${hour} (HH) and ${minute} (mm).";

  private static final String NAME = "([\\p{L}\\p{N}_]+|`[^`\\p{Cntrl}]+`)";
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{[^}\\s]*}?");

  private final Section section;
  private final List<SliceColumn> sliceColumns = new ArrayList<>();

  /** Empty if {@code slice} is wrong, which holds back the checks that depend on it. */
  private final Optional<Grain> grain;

  SourceSection(Setting source) {
    section = source.section(KEYS);
    Setting slice = section.get("slice");
    Optional<String> kind = section.exactlyOne(List.of("table", "sql"));
    grain =
        slice.isPresent()
            ? kind.flatMap(key -> key.equals("sql") ? sqlGrain(slice) : tableGrain(slice))
            : kind.flatMap(key -> withoutMinutes(Grain.WHOLE));
  }

  Optional<Grain> grain() {
    return grain;
  }

  /** {@code require} is the setting of that name under {@code checks}. */
  Source read(Setting require) {
    return new Source(
        tableName(section.get("table")).orElse(null),
        sql().orElse(null),
        grain.orElse(Grain.WHOLE),
        List.copyOf(sliceColumns),
        template(section.get("where")).orElse(null),
        template(section.get("delete_when")).orElse(null),
        require.items().stream().flatMap(item -> template(item).stream()).toList(),
        section.get("wait_for").items().stream().flatMap(item -> template(item).stream()).toList(),
        types(),
        section.get("match_columns").oneOf('_', Source.ColumnMatch.values()).orElse(null),
        section.get("timestamp_digits").oneOf(List.of("6", "9")).map(Integer::valueOf).orElse(0),
        ExcludeSection.read(exclude()));
  }

  Setting exclude() {
    return section.get("exclude");
  }

  static Optional<String> tableName(Setting table) {
    return table.matching(NAME + "(\\." + NAME + "){0,2}", "Give a name like dw.orders.");
  }

  void checkDeleteWhen(SlicesAre slicesAre) {
    Setting deleteWhen = section.get("delete_when");
    if (deleteWhen.isPresent() && slicesAre == SlicesAre.EVENTS) {
      deleteWhen.report(
          "is set, but `events` write no delete marker, which would also hide what a stream wrote earlier",
          "Leave those rows out with `source.where`, and let the stream delete them.");
    } else if (deleteWhen.isPresent() && slicesAre != SlicesAre.CHANGES) {
      deleteWhen.report(
          "is set, but only a job with `slices_are: changes` deletes keys row by row",
          "Set `target.slices_are: changes`, or leave the rows out with `source.where`.");
    }
  }

  private Optional<Grain> sqlGrain(Setting slice) {
    if (slice.isMapping()) {
      slice.report(
          "names columns, but the source is SQL",
          "Write `slice: hourly`, `daily` or `monthly`, and use ${date} and ${hour} in the SQL.");
      return Optional.empty();
    }
    return slice
        .oneOf(SQL_SLICES)
        .flatMap(
            word ->
                word.equals("minutes")
                    ? minutes(slice)
                    : withoutMinutes(Grain.valueOf(word.toUpperCase(Locale.ROOT))));
  }

  private Optional<Grain> minutes(Setting slice) {
    if (section.lacks("every")) {
      slice.report(
          "has minutes, but the job does not say how long a slice is",
          "Add `every: 15m` to `source`, or write 00 in place of mm for hourly slices.");
    }
    return section.get("every").as(SourceSection::every);
  }

  private static Grain every(String text) {
    String minutes = text.equals("1h") ? "60m" : text;
    return Optional.of(minutes)
        .filter(typed -> typed.matches("\\d{1,2}m"))
        .flatMap(typed -> Grain.ofMinutes(Integer.parseInt(typed.replace("m", ""))))
        .orElseThrow(
            () -> new BadValue("", "Give minutes that divide an hour, such as 5m, 15m or 30m."));
  }

  private Optional<Grain> withoutMinutes(Grain found) {
    Setting every = section.get("every");
    if (every.isPresent()) {
      every.report(
          "is set, but `source.slice` has no minutes",
          "Remove it, or add mm to a pattern. With `sql`, write `slice: minutes`.");
      return Optional.empty();
    }
    return Optional.of(found);
  }

  private Optional<Grain> tableGrain(Setting slice) {
    String advice = "Give each column with its pattern, as in `slice: {dt: yyyyMMdd, hr: HH}`.";
    if (!slice.isMapping()) {
      slice.report("does not name the table's columns", advice);
      return Optional.empty();
    }
    Map<String, Setting> columns = slice.entriesInAnyCase();
    Set<TimeField> fields = EnumSet.noneOf(TimeField.class);
    columns.forEach(
        (column, setting) ->
            setting
                .as(SlicePattern::check)
                .ifPresent(
                    pattern -> {
                      sliceColumns.add(new SliceColumn(column, pattern));
                      fields.addAll(SlicePattern.fields(pattern));
                    }));
    if (sliceColumns.size() < columns.size()) {
      return Optional.empty();
    }
    TimeField finest = fields.stream().max(TimeField::compareTo).orElse(TimeField.MONTH);
    for (TimeField field : TimeField.values()) {
      if (!fields.contains(field) && (field == TimeField.MONTH || field.compareTo(finest) < 0)) {
        slice.report(
            "has no " + field.name().toLowerCase(Locale.ROOT) + ", so it does not pick one slice",
            field == TimeField.MONTH && finest == TimeField.MINUTE
                ? "Write MM for the month; mm means minutes."
                : advice);
        return Optional.empty();
      }
    }
    return switch (finest) {
      case YEAR, MONTH -> withoutMinutes(Grain.MONTHLY);
      case DAY -> withoutMinutes(Grain.DAILY);
      case HOUR -> withoutMinutes(Grain.HOURLY);
      case MINUTE -> minutes(slice);
    };
  }

  private Optional<String> sql() {
    Setting setting = section.get("sql");
    Optional<String> sql = template(setting).map(text -> text.replaceFirst("\\s*+;\\z", ""));
    if (sql.isPresent() && grain.isPresent()) {
      unusedPlaceholder(sql.get(), grain.get())
          .ifPresent(
              placeholder ->
                  setting.report(
                      "does not use "
                          + placeholder
                          + ", so different slices would load the same rows",
                      "Filter by it, or change `source.slice`."));
    }
    return sql;
  }

  /** One that the SQL would need to tell the slices apart. A month's first day does that too. */
  private static Optional<SlicePlaceholder> unusedPlaceholder(String sql, Grain grain) {
    List<SlicePlaceholder> unused =
        SlicePlaceholder.of(grain).stream().filter(p -> !sql.contains(p.toString())).toList();
    return grain == Grain.MONTHLY
        ? unused.stream().filter(first -> unused.size() > 1).findFirst()
        : unused.stream().filter(p -> p != SlicePlaceholder.MONTH).findFirst();
  }

  /** Text in which the slice is filled in. Spark would replace other placeholders by nothing. */
  private Optional<String> template(Setting setting) {
    Optional<String> text = setting.template();
    Matcher found = PLACEHOLDER.matcher(text.orElse(""));
    while (found.find()) {
      if (!SlicePlaceholder.isOne(found.group())) {
        setting.report(
            "has the unknown placeholder " + Setting.quoted(found.group()),
            PLACEHOLDERS + " Declare other names under `vars`.");
        return Optional.empty();
      }
      if (SlicePlaceholder.of(grain.orElse(Grain.EVERY_1M)).stream()
          .noneMatch(known -> known.toString().equals(found.group()))) {
        setting.report(
            "uses " + found.group() + ", which the job's slices do not have",
            "Remove it, or set `source.slice` to match.");
        return Optional.empty();
      }
    }
    return text;
  }

  private List<Column> types() {
    List<Column> types = new ArrayList<>();
    section
        .get("types")
        .entriesInAnyCase()
        .forEach(
            (column, setting) ->
                setting
                    .as(SourceSection::type)
                    .ifPresent(type -> types.add(new Column(column, type))));
    return List.copyOf(types);
  }

  private static ColumnType type(String text) {
    try {
      return ColumnType.parse(text);
    } catch (Failure | IllegalArgumentException e) {
      throw new BadValue(
          "which is not a Hive type",
          "Give one like bigint or 'decimal(18,2)'. Inside { }, a type with a comma needs quotes.");
    }
  }
}
