package io.saltload.ddl;

import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.job.BoundJob;
import io.saltload.job.CellColumn;
import io.saltload.job.Job;
import io.saltload.job.NullText;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** An external table for Hive's HBase storage handler. */
final class HiveDefinition {
  /** Hive's clients act on ; and $ even inside quotes. */
  private static final Pattern SPECIAL = Pattern.compile("['\"\\\\;$]");

  private static final byte[] HIVE_NULL = {'\\', 'N'};

  private static final String TEMPLATE =
      """
      CREATE EXTERNAL TABLE `%s_hbase` (
        %s
      )
      STORED BY 'org.apache.hadoop.hive.hbase.HBaseStorageHandler'
      WITH SERDEPROPERTIES ('hbase.columns.mapping' = %s%s)
      TBLPROPERTIES ('hbase.table.name' = %s);""";

  private HiveDefinition() {}

  static Definition of(Job job, BoundJob bound) {
    List<String> columns = new ArrayList<>();
    List<String> mapping = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    List<StoredColumn> values = StoredColumn.all(job, bound);
    for (StoredColumn value : values) {
      String type = type(value.cellType());
      if (!value.isText() && !value.isPlainBinary()) {
        type = "binary";
        notes.add(value.shownAsBytes("Hive"));
      }
      String binary = "#b";
      if (value.fillsFamily()) {
        type = "map<" + type(value.type().child(0)) + "," + type + ">";
        binary = "#s:b";
      } else if (value.hasEmptyQualifier()) {
        type = "map<string," + type + ">";
        binary = "#s:b";
        notes.add(
            "Hive takes an empty qualifier for the entire family. Read the value as %s['']."
                .formatted(value.name()));
      }
      columns.add("`" + value.name() + "` " + type);
      mapping.add(place(value) + (value.isText() ? "" : binary));
    }
    Optional<String> nullFormat = nullFormat(values.subList(1, values.size()), job.zone());
    if (nullFormat.isEmpty()) {
      StoredColumn.ifNullNote(
              "Hive", values.stream().filter(HiveDefinition::hasUnknownNullText).toList())
          .ifPresent(notes::add);
    }
    return new Definition(
        TEMPLATE.formatted(
            StoredColumn.word(job.target().isIndex() ? job.target().tableInNamespace() : job.name())
                .replaceFirst("^_+", ""),
            String.join(",\n  ", columns),
            literal(String.join(",", mapping)),
            nullFormat.map(text -> ", 'serialization.null.format' = " + literal(text)).orElse(""),
            literal(job.target().table())),
        notes);
  }

  /**
   * Hive has one text for NULL in a table, which also replaces \N inside arrays, maps and structs.
   * It is set only if it means NULL in every cell.
   */
  private static Optional<String> nullFormat(List<StoredColumn> cells, ZoneId zone) {
    Optional<NullText> first = cells.stream().findFirst().flatMap(StoredColumn::ifNull);
    return first
        .filter(
            text ->
                cells.stream()
                    .allMatch(cell -> cell.ifNull().equals(first) && canBeNull(cell, text, zone)))
        .map(text -> new String(text.bytes(), StandardCharsets.UTF_8))
        .filter(text -> text.matches("[^\\p{Cc}\\uFFFD]*"));
  }

  private static boolean canBeNull(StoredColumn cell, NullText text, ZoneId zone) {
    Column column = new Column(cell.name(), cell.cellType());
    return cell.isText()
        && !column.type().isNested()
        && text.meansNull(column.type(), cell.encoding().codec(column, zone).reader());
  }

  private static boolean hasUnknownNullText(StoredColumn column) {
    return column.ifNull().filter(text -> !Arrays.equals(text.bytes(), HIVE_NULL)).isPresent();
  }

  private static String place(StoredColumn value) {
    CellColumn cell = value.cell();
    if (cell == null) {
      return ":key";
    }
    String place = cell.family() + ":" + cell.qualifier();
    if (!place.matches("[^,#:\\p{Cc}]+:[^,#:\\p{Cc}]*")
        || !place.equals(place.trim())
        || place.endsWith(".*")) {
      throw new Failure(
          ErrorCode.BAD_JOB_FILE,
          "Hive's column mapping cannot express '" + Printable.text(place) + "'.",
          "Give the column a `name` with no comma, colon or #, and no .* at its end.");
    }
    return place;
  }

  private static String type(ColumnType type) {
    return switch (type.kind()) {
      case TIMESTAMP_NTZ -> "timestamp";
      case ARRAY -> "array<" + type(type.child(0)) + ">";
      case MAP -> "map<" + type(type.child(0)) + "," + type(type.child(1)) + ">";
      case STRUCT -> {
        Names names = new Names();
        yield type.children().stream()
            .map(
                field ->
                    "`" + names.unique(StoredColumn.word(field.name())) + "`:" + type(field.type()))
            .collect(Collectors.joining(",", "struct<", ">"));
      }
      default -> type.toString();
    };
  }

  private static String literal(String text) {
    Matcher special = SPECIAL.matcher(text);
    return "'" + special.replaceAll(c -> "\\\\%03o".formatted((int) c.group().charAt(0))) + "'";
  }
}
