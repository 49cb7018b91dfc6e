package io.saltload.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cell.Column;
import io.saltload.cell.Encoding;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.ValueReader;
import io.saltload.job.BoundJob;
import io.saltload.job.CellColumn;
import io.saltload.job.Job;
import io.saltload.job.NullText;
import io.saltload.job.Target;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a row's cells as the values of the source's columns. */
final class CellValues {
  private final List<Stored> columns = new ArrayList<>();

  /** {@code entryNames} is null unless a map fills the family, and {@code asNull} if none is. */
  private record Stored(
      String name,
      CellColumn cell,
      ValueReader reader,
      @Nullable ValueReader entryNames,
      byte @Nullable [] asNull) {}

  /**
   * {@code known} are the columns whose types are stated. Those of {@code inKey} may be guesses.
   */
  CellValues(Job job, List<Column> known, List<Column> inKey) {
    requireTypes(job, known);
    List<Column> guessed = inKey.stream().filter(column -> !isAmong(known, column.name())).toList();
    BoundJob bound = BoundJob.bind(job, Stream.concat(known.stream(), guessed.stream()).toList());
    bound.cells().stream()
        .filter(cell -> !cell.isConstant() && !guessed.contains(bound.columns().get(cell.at())))
        .sorted(Comparator.comparingInt(CellColumn::at))
        .forEach(cell -> columns.add(stored(cell, bound.columns().get(cell.at()), job.zone())));
  }

  private static void requireTypes(Job job, List<Column> known) {
    List<String> untyped =
        job.target().families().stream()
            .flatMap(Target.Family::mappings)
            .map(Target.Mapping::column)
            .filter(name -> name.equals("*") ? known.isEmpty() : !isAmong(known, name))
            .distinct()
            .toList();
    if (!untyped.isEmpty()) {
      throw new Failure(
          ErrorCode.BAD_JOB_FILE,
          "The job file does not give the type of %s."
              .formatted(Printable.text(Printable.shortened(String.join(", ", untyped)))),
          "Add each column of the cells to source.types, as in `types: {amount: bigint}`.");
    }
  }

  private static boolean isAmong(List<Column> columns, String name) {
    return columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
  }

  private static Stored stored(CellColumn cell, Column column, ZoneId zone) {
    boolean isMap = cell.entryNames() != null;
    Column value = isMap ? new Column(column.name(), column.type().child(1)) : column;
    ValueReader reader = cell.encoding().codec(value, zone).reader();
    NullText ifNull = cell.ifNull();
    return new Stored(
        column.name(),
        cell,
        reader,
        isMap
            ? Encoding.TEXT.codec(new Column(column.name(), column.type().child(0)), zone).reader()
            : null,
        ifNull != null && ifNull.meansNull(value.type(), reader) ? ifNull.bytes() : null);
  }

  boolean has(String column) {
    return columns.stream().anyMatch(stored -> stored.name().equalsIgnoreCase(column));
  }

  Map<String, @Nullable Object> read(Map<byte[], ? extends Map<byte[], byte[]>> cells) {
    Map<String, Map<String, byte[]>> byName = new HashMap<>();
    cells.forEach(
        (family, own) -> {
          Map<String, byte[]> named =
              byName.computeIfAbsent(new String(family, UTF_8), any -> new LinkedHashMap<>());
          own.forEach((qualifier, value) -> named.put(new String(qualifier, ISO_8859_1), value));
        });
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (Stored column : columns) {
      try {
        values.putIfAbsent(
            column.name(), read(column, byName.getOrDefault(column.cell().family(), Map.of())));
      } catch (UnfitValue e) {
        throw new Failure(
            ErrorCode.BAD_ARGUMENT,
            Printable.text(
                "The cell %s:%s %s, so it is no value of %s."
                    .formatted(
                        column.cell().family(),
                        column.cell().qualifier(),
                        e.reason(),
                        column.name())),
            "Check source.types and the column's encoding, and what else writes that cell.");
      }
    }
    return values;
  }

  private static @Nullable Object read(Stored column, Map<String, byte[]> family) {
    ValueReader entryNames = column.entryNames();
    if (entryNames == null) {
      return value(
          column, family.get(new String(column.cell().qualifier().getBytes(UTF_8), ISO_8859_1)));
    }
    Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
    family.forEach(
        (name, bytes) ->
            entries.put(entryNames.read(name.getBytes(ISO_8859_1)), value(column, bytes)));
    return entries.isEmpty() ? null : entries;
  }

  private static @Nullable Object value(Stored column, byte @Nullable [] bytes) {
    return bytes == null || Arrays.equals(bytes, column.asNull())
        ? null
        : column.reader().read(bytes);
  }
}
