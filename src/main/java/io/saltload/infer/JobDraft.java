package io.saltload.infer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cell.Column;
import io.saltload.cell.Encoding;
import io.saltload.infer.CellSearch.Mapping;
import io.saltload.job.Grain;
import io.saltload.job.IfNull;
import io.saltload.job.Job;
import io.saltload.job.JobFile;
import io.saltload.job.Target.SlicesAre;
import io.saltload.problem.Printable;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job file for an existing table. Tests run on its parsed text, so they test what is printed. */
record JobDraft(SourceTable source, String table, KeyText key, List<Mapping> mappings) {
  private static final int MAX_LINE = 100;

  /** The comments of the file's sections. */
  record Comments(List<String> top, List<String> key, List<String> cells, List<String> slices) {
    static final Comments NONE = new Comments(List.of(), List.of(), List.of(), List.of());
  }

  /** For tests of keys and cells, on which {@code slices_are} has no effect. */
  Job parse() {
    byte[] text = text(SlicesAre.SNAPSHOTS, null, Comments.NONE).getBytes(UTF_8);
    return JobFile.read("the new job file", new ByteArrayInputStream(text));
  }

  String text(SlicesAre slicesAre, @Nullable String timestamp, Comments comments) {
    List<String> lines = new ArrayList<>(commented("", comments.top()));
    lines.add("name: " + YamlText.scalar(name()));
    lines.add("zone: " + YamlText.scalar(source.zone().getId()));
    lines.add("\nsource:");
    source.settings().forEach(line -> lines.add("  " + line));
    lines.addAll(types());
    lines.add("\nrowkey:");
    lines.addAll(commented("  ", comments.key()));
    key.lines().forEach(line -> lines.add("  " + line));
    lines.add("\ntarget:");
    lines.add("  table: " + YamlText.scalar(table));
    if (source.grain() != Grain.WHOLE) {
      lines.addAll(commented("  ", comments.slices()));
      lines.add("  slices_are: " + slicesAre.name().toLowerCase(Locale.ROOT));
    }
    if (slicesAre == SlicesAre.EVENTS) {
      lines.add("  timestamp: " + timestamp);
    }
    if (encoding() != Encoding.TEXT) {
      lines.add("  encoding: " + encoding());
    }

    lines.addAll(commented("  ", comments.cells()));
    lines.add("  families:");
    lines.addAll(families());
    if (slicesAre == SlicesAre.SNAPSHOTS) {
      lines.add("  # If few rows change between loads, hand HBase only those:");
      lines.add("  # write: changed");
    }
    if (slicesAre != SlicesAre.EVENTS) {
      lines.add(
          "  # To let `saltload undo` take back the last load, keep what it needs in work_dir:");
      lines.add("  # keep_loads: 1");
    }
    return String.join("\n", lines) + "\n";
  }

  private String name() {
    String name = table.replaceAll("\\W", "_");
    return name.substring(0, Math.min(name.length(), 128));
  }

  /** Those that `key` and `scan` need before the first load. */
  private List<String> types() {
    List<String> types =
        Stream.concat(
                key.columns().stream(),
                mappings.stream()
                    .filter(m -> encodingOf(m) != Encoding.TEXT)
                    .map(m -> m.form().column()))
            .distinct()
            .map(
                column ->
                    YamlText.scalar(column.name())
                        + ": "
                        + YamlText.scalar(column.type().toString()))
            .toList();
    return types.isEmpty() ? List.of() : collection("  types:", "{%s}", "    ", types);
  }

  private List<String> families() {
    if (mappings.isEmpty()) {
      // A draft of only the key still needs a cell.
      return source.columns().stream()
          .filter(column -> !column.type().isNested())
          .limit(1)
          .map(
              column -> "    d: [{encoding: text, column: " + YamlText.scalar(column.name()) + "}]")
          .toList();
    }
    List<String> lines = new ArrayList<>();
    mappings.stream()
        .sorted(Comparator.comparingInt(mapping -> mapping.form().at()))
        .collect(
            Collectors.groupingBy(m -> m.address().family(), TreeMap::new, Collectors.toList()))
        .forEach(
            (family, own) -> {
              String head = "    " + YamlText.scalar(family) + ":";
              lines.addAll(
                  own.get(0).form().fillsFamily()
                      ? List.of(head + " " + cell(own.get(0)))
                      : collection(
                          head, "[%s]", "      - ", own.stream().map(this::cell).toList()));
            });
    return lines;
  }

  private String cell(Mapping mapping) {
    Column column = mapping.form().column();
    String qualifier = ByteStrings.text(mapping.address().qualifier());
    String usual = key.phoenix() ? column.name().toUpperCase(Locale.ROOT) : column.name();
    boolean isMap = mapping.form().fillsFamily();
    String settings =
        (isMap || qualifier.equals(usual) ? "" : ", name: " + YamlText.scalar(qualifier))
            + (encodingOf(mapping) == encoding() ? "" : ", encoding: " + encodingOf(mapping))
            + (mapping.ifNull() == null
                ? ""
                : ", if_null: " + spelt(setting(mapping.ifNull(), mapping)));
    String name = YamlText.scalar(column.name());
    return isMap || !settings.isEmpty()
        ? "{" + (isMap ? "entries: " : "column: ") + name + settings + "}"
        : name;
  }

  /** The encoding that fits the most cells. Phoenix's is only for tables with its marker cell. */
  private Encoding encoding() {
    return key.phoenix()
        ? Encoding.PHOENIX
        : Stream.of(Encoding.TEXT, Encoding.HIVE_BINARY, Encoding.HBASE_SPARK, Encoding.BYTES)
            .min(
                Comparator.comparingLong(
                    one -> mappings.stream().filter(m -> !m.encodings().contains(one)).count()))
            .orElseThrow();
  }

  private Encoding encodingOf(Mapping mapping) {
    return mapping.encodings().contains(encoding()) ? encoding() : mapping.encodings().get(0);
  }

  private IfNull setting(String stored, Mapping mapping) {
    return IfNull.storing(
        ByteStrings.bytes(stored), mapping.form().stored(), encodingOf(mapping), source.zone());
  }

  private static String spelt(IfNull setting) {
    String text = YamlText.bytes(ByteStrings.of(setting.given()));
    return switch (setting.form()) {
      case TEXT -> text;
      case VALUE -> "{value: " + text + "}";
      case BYTES -> "{bytes: " + text + "}";
    };
  }

  /** On one line if that is short, and else with a line for each item. */
  private static List<String> collection(
      String head, String brackets, String indent, List<String> items) {
    String line = head + " " + brackets.formatted(String.join(", ", items));
    return line.length() <= MAX_LINE
        ? List.of(line)
        : Stream.concat(Stream.of(head), items.stream().map(item -> indent + item)).toList();
  }

  private static List<String> commented(String indent, List<String> sentences) {
    return sentences.stream()
        .map(
            sentence ->
                indent + "# " + Printable.text(sentence).replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?"))
        .toList();
  }
}
