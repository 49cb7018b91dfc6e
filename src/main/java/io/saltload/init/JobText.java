package io.saltload.init;

import static io.saltload.infer.YamlText.scalar;

import io.saltload.cell.Column;
import io.saltload.cell.ColumnType.Kind;
import io.saltload.job.Grain;
import io.saltload.job.Job;
import io.saltload.job.JobFile;
import io.saltload.problem.Printable;
import io.saltload.source.hive.TableMetadata;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A job file for a table.
 *
 * @param key without the slice, which follows the last of the {@code saltBy} columns
 * @param evidence comment lines on how far the key can be trusted
 */
record JobText(
    TableMetadata table,
    TimePartitions time,
    ZoneId zone,
    List<Column> key,
    List<Column> saltBy,
    List<String> evidence) {

  private static final String TEMPLATE =
      """
      name: %1$s
      # The zone of the table's hours and timestamps.
      zone: %2$s

      source:
      %3$s

      rowkey:
      %4$s
        separator: '\\004'
        parts:
      %5$s

      target:
        table: %1$s
        families:
          d: [%6$s]%7$s
        # To let `saltload undo` take back the last load, keep what it needs in work_dir:
        # keep_loads: 1
        # Used only if the table does not exist yet.
        create:
          regions: 16
          families:
            d: {COMPRESSION: SNAPPY, DATA_BLOCK_ENCODING: FAST_DIFF}
      %8$s""";

  private static final String WRITE_CHANGED =
      "\n  # If few rows change between loads, hand HBase only those:\n  # write: changed";

  Job parse() {
    return parse(sourceLines());
  }

  /** With other lines for {@code source}. */
  Job parse(List<String> source) {
    byte[] bytes = text(source).getBytes(StandardCharsets.UTF_8);
    return JobFile.read("the new job file", new ByteArrayInputStream(bytes));
  }

  String text() {
    return text(sourceLines());
  }

  private String text(List<String> source) {
    return TEMPLATE.formatted(
        table.name().replaceAll("\\W", "_"),
        scalar(zone.getId()),
        lines("  ", source),
        lines("  # ", evidence.stream().map(Printable::text).toList()),
        lines("    ", parts()),
        cells(),
        time.grain() == Grain.WHOLE ? WRITE_CHANGED : "",
        time.grain() == Grain.WHOLE ? "" : lateAfter());
  }

  private String lateAfter() {
    String limit =
        switch (time.grain()) {
          case MONTHLY -> "3d";
          case DAILY -> "8h";
          default -> "2h";
        };
    return "\n# To have `saltload status` alert when a slice is not loaded this long after its end:\n# checks: {late_after: %s}\n"
        .formatted(limit);
  }

  /** The lines of {@code source}, without their indentation. */
  List<String> sourceLines() {
    List<String> lines =
        new ArrayList<>(List.of("table: " + table.database() + "." + table.name()));
    if (time.grain() == Grain.WHOLE) {
      lines.add("# No partition column is a date, so each run loads the whole table.");
      return lines;
    }
    if (table.partitions().isEmpty()) {
      lines.add("# The table has no partitions yet, so check these patterns.");
    }
    lines.add("slice:");
    time.columns()
        .forEach(
            column -> lines.add("  " + scalar(column.column()) + ": " + scalar(column.pattern())));
    if (time.minutes() > 0) {
      lines.add("every: " + time.minutes() + "m");
    }
    return lines;
  }

  private List<String> parts() {
    List<String> parts = new ArrayList<>();
    if (!saltBy.isEmpty()) {
      parts.add(
          "# The salt spreads rows over regions. Readers must know its columns to find a row.");
      parts.add(
          saltBy.stream()
              .map(JobText::part)
              .collect(Collectors.joining(", ", "- {salt: md5, of: [", "], length: 4}")));
    }
    int salted = saltBy.stream().mapToInt(key::indexOf).max().orElse(-1) + 1;
    key.subList(0, salted).forEach(column -> parts.add("- " + part(column)));
    if (time.grain() != Grain.WHOLE) {
      parts.add("# Each slice keeps its own rows. For only the newest, drop this part and set");
      parts.add(
          "# target.slices_are to snapshots or changes. With snapshots, target.write: changed");
      parts.add("# hands HBase only the rows that differ from the load before.");
      parts.add("- {slice: " + time.keyPattern() + "}");
    }
    key.subList(salted, key.size()).forEach(column -> parts.add("- " + part(column)));
    return parts.isEmpty() ? List.of("- {text: all}") : parts;
  }

  private String cells() {
    List<Column> storable =
        table.columns().stream().filter(column -> column.type().kind() != Kind.OTHER).toList();
    return storable.equals(table.columns())
        ? "\"*\""
        : storable.stream().map(column -> scalar(column.name())).collect(Collectors.joining(", "));
  }

  private static String part(Column column) {
    return "{column: " + scalar(column.name()) + "}";
  }

  private static String lines(String indent, List<String> lines) {
    return lines.stream().map(line -> indent + line).collect(Collectors.joining("\n"));
  }
}
