package io.saltload.model;

import io.saltload.job.Target;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A job of a random history: its file, its source, and the cells that a source row stands for. */
public final class ModelJob {
  static final int DAYS = 5;

  /** Rows with a longer cell are rejected. */
  public static final int MAX_CELL_BYTES = 8000;

  /** Takes the name and the folder of a job's source. */
  public static final String HIVE_TABLE =
      "CREATE EXTERNAL TABLE %s (k STRING, a STRING, b STRING, tags MAP<STRING,STRING>, op STRING, ts BIGINT)"
          + " PARTITIONED BY (dt STRING) STORED AS TEXTFILE LOCATION '%s'";

  String name;
  final String kind;

  /** A constant at the start of the key, or null. */
  String keyPrefix;

  String family = "d";

  /** Null for a job with one family, whose rows take the fast path. */
  String mapFamily = "t";

  int keepLoads;

  /** 0 to keep all. */
  int retainedDays;

  /** The values of its column k. */
  List<String> keys = List.of("a", "b", "m", "x");

  boolean dayInKey;
  boolean deletes;

  /** A change here gives the job another mapping and the same cells. */
  String where = "true";

  public String workDir = "";
  int maxShrink = 70;

  /** Further settings under checks, each after a comma. */
  String checks = "";

  /** Null for a job that writes all rows. */
  Duration rewriteAfter;

  /** Whether some versions of its source have values in common. */
  boolean repeatsValues;

  final TreeMap<Integer, Version> source = new TreeMap<>();

  boolean keepsNulls;

  /** The first is keyed by column a and has b. The second is keyed by b. */
  int indexes;

  /** The column of source.exclude, or null. */
  String excludeBy;

  /** What its list has. It cannot be read while this is null. */
  public Set<String> listed = new TreeSet<>();

  /** Column b gets a new qualifier with each change of mapping. */
  int mapping;

  /** A null value is a NULL. */
  public record Row(
      String key,
      String a,
      String b,
      Map<String, String> tags,
      boolean deletes,
      boolean oversized,
      long time) {
    Row(
        String key,
        String a,
        String b,
        Map<String, String> tags,
        boolean deletes,
        boolean oversized) {
      this(key, a, b, tags, deletes, oversized, 0);
    }

    Object valueOf(String column) {
      return switch (column) {
        case "k" -> key;
        case "a" -> storedA();
        case "b" -> b;
        case "tags" -> tags;
        case "ts" -> time;
        default -> deletes;
      };
    }

    /** A line of Hive's text format, for {@link #HIVE_TABLE}. */
    public String asHiveText() {
      String entries =
          tags.entrySet().stream()
              .map(tag -> tag.getKey() + "\u0003" + tag.getValue())
              .collect(Collectors.joining("\u0002"));
      return Stream.of(
              key,
              storedA(),
              b,
              entries.isEmpty() ? null : entries,
              deletes ? "D" : "U",
              String.valueOf(time))
          .map(value -> value == null ? "\\N" : value)
          .collect(Collectors.joining("\u0001"));
    }

    public String storedA() {
      return oversized ? "x".repeat(MAX_CELL_BYTES) : a;
    }

    @Override
    public String toString() {
      return (deletes ? "-" : oversized ? "!" : "")
          + "%s(%s %s %s)".formatted(key, a, b, tags.keySet())
          + (time == 0 ? "" : "@" + time);
    }
  }

  /** What the source had for a day at one time. A value names the first version that had it. */
  public record Version(int id, List<Row> rows) {}

  /** A version under the mapping that it was loaded with. */
  record Content(Version version, int mapping) {}

  ModelJob(String name, String kind) {
    this.name = name;
    this.kind = kind;
    dayInKey = is("separate");
    deletes = is("changes");
  }

  ModelJob renamed(String newName) {
    ModelJob copy = new ModelJob(newName, kind);
    copy.keyPrefix = keyPrefix;
    copy.family = family;
    copy.mapFamily = mapFamily;
    copy.keepLoads = keepLoads;
    copy.retainedDays = retainedDays;
    copy.dayInKey = dayInKey;
    copy.deletes = deletes;
    copy.mapping = mapping;
    copy.keepsNulls = keepsNulls;
    copy.indexes = indexes;
    copy.rewriteAfter = rewriteAfter;
    copy.source.putAll(source);
    return copy;
  }

  public String name() {
    return name;
  }

  public int indexes() {
    return indexes;
  }

  /** It outlasts a new name. */
  public String sourceName() {
    return name.replaceAll("\\d", "");
  }

  public Version sourceOf(int day) {
    return source.get(day);
  }

  boolean is(String slicesAre) {
    return kind.equals(slicesAre);
  }

  public String yaml(World world) {
    return """
        name: %s
        source: {table: %s, slice: {dt: yyyy-MM-dd}, where: "%s"%s}
        rowkey: {separator: '#', parts: [%s{column: k}%s]}
        target:
          table: %s
          slices_are: %s
          keep_loads: %d
          families: {%s: [a, {column: b, name: b%d}]%s}
        %s
        checks: {min_rows: 0, max_rejected_rows: 9, max_shrink: %d%%%s}
        work_dir: %s
        """
            .formatted(
                name,
                world.sourceTable(this),
                where,
                (deletes ? ", delete_when: op = 'D'" : "")
                    + (excludeBy == null
                        ? ""
                        : ", exclude: {table: the_list, columns: " + excludeBy + "}"),
                keyPrefix == null ? "" : "{text: " + keyPrefix + "}, ",
                dayInKey ? ", {slice: yyyy-MM-dd}" : "",
                world.tableName(),
                kind,
                keepLoads,
                family,
                mapping,
                mapFamily == null ? "" : ", " + mapFamily + ": {entries: tags}",
                moreTarget(),
                maxShrink,
                checks,
                world.workDir() + workDir)
        + indexLines(world);
  }

  private String indexLines(World world) {
    StringBuilder lines = new StringBuilder(indexes == 0 ? "" : "indexes:\n");
    for (int number = 1; number <= indexes; number++) {
      world.index(number);
      lines.append(
          "  - {table: %s_%d, rowkey: {separator: '#', parts: [%s, k%s]}%s}\n"
              .formatted(
                  world.tableName(),
                  number,
                  number == 1 ? "a" : "b",
                  dayInKey ? ", {slice: yyyy-MM-dd}" : "",
                  number == 1 ? ", families: {e: [b]}" : ""));
    }
    return lines.toString();
  }

  private String moreTarget() {
    if (is("events") || keepsNulls) {
      return keepsNulls ? "  nulls: keep" : "  timestamp: {column: ts, unit: ms}";
    }
    if (rewriteAfter != null) {
      return "  write: changed\n  rewrite_after: "
          + (rewriteAfter.equals(Target.NEVER) ? "never" : rewriteAfter.toHours() + "h");
    }
    return retainedDays > 0 ? "  retain: " + retainedDays + "d" : "";
  }

  String rowKey(String key, int day) {
    return (keyPrefix == null ? "" : keyPrefix + "#")
        + key
        + (dayInKey ? "#" + Invocation.slice(day) : "");
  }

  /** Separate slices whose key lacks the day have it in their column k. */
  String sourceKey(String key, int day) {
    return key + (is("separate") && !dayInKey ? "_" + Invocation.slice(day) : "");
  }

  /** Lays a day over the cells, as the manual says a load does. */
  void layOver(Map<String, String> cells, int day, Content content) {
    for (Row row : content.version().rows()) {
      String key = rowKey(row.key(), day) + " ";
      if (row.deletes()) {
        cells.keySet().removeIf(cell -> cell.startsWith(key + mapFamily + ":"));
      }
      if (row.deletes() || !row.oversized()) {
        cells.compute(
            key + family + ":a", (cell, old) -> row.deletes() ? null : over(old, row.a()));
        cells.compute(
            key + family + ":b" + content.mapping(),
            (cell, old) -> row.deletes() ? null : over(old, row.b()));
      }
      if (!row.deletes() && !row.oversized() && mapFamily != null) {
        row.tags().forEach((tag, value) -> cells.put(key + mapFamily + ":" + tag, value));
      }
    }
  }

  private String over(String old, String value) {
    return value == null && keepsNulls ? old : value;
  }

  /** Whether the cell is in one of the job's keys and families, whatever the mapping. */
  boolean owns(String cell) {
    String key = cell.split("[#_ ]")[1];
    return cell.startsWith(keyPrefix + "#")
        && (keys.contains(key) || key.equals("z" + sourceName()))
        && keyOf(cell).contains(Invocation.MONTH) == is("separate")
        && keyOf(cell).contains("#" + Invocation.MONTH) == dayInKey
        && (cell.contains(" " + family + ":") || cell.contains(" " + mapFamily + ":"))
        && !cell.endsWith(":note");
  }

  boolean maps(String cell) {
    return owns(cell) && (!cell.contains(" " + family + ":b") || cell.endsWith(":b" + mapping));
  }

  /** Whether the cell is the job's and, if its slices are separate, that day's. */
  boolean isOf(int day, String cell) {
    return owns(cell) && (!is("separate") || cell.contains(Invocation.slice(day)));
  }

  static String keyOf(String cell) {
    return cell.substring(0, cell.indexOf(' '));
  }
}
