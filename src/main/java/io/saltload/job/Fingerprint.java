package io.saltload.job;

import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.rowkey.KeyFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The digest of all that decides a job's cells. Ledgers store it, so a change here makes every
 * loaded slice stale.
 */
final class Fingerprint {
  private final StringBuilder text = new StringBuilder();

  private Fingerprint() {}

  static String of(
      Job job,
      List<Column> columns,
      KeyFormat key,
      List<CellColumn> cells,
      List<BoundJob.Index> indexes) {
    Fingerprint print = new Fingerprint();
    Source source = job.source();
    print.add("table", lower(Objects.requireNonNullElse(source.table(), "")));
    print.add("sql", Objects.requireNonNullElse(source.sql(), ""));
    print.add("where", Objects.requireNonNullElse(source.where(), ""));
    if (source.matchColumns() != null) {
      print.add("match", source.matchColumns().name());
    }
    // Six digits are in the source's version, where the loads of earlier releases can match them.
    if (source.timestampDigits() == 9) {
      print.add("digits", "9");
    }
    if (source.deleteWhen() != null) {
      print.add("delete", source.deleteWhen());
    }
    // Unless rows may be rejected, a load that has passed these conditions is the same without
    // them.
    if (job.checks().maxRejectedRows() > 0) {
      source.required().stream().sorted().forEach(condition -> print.add("require", condition));
    }
    print.add("grain", source.grain().name());
    source.sliceColumns().stream()
        .map(slice -> lower(slice.column()) + " " + slice.pattern())
        .sorted()
        .forEach(slice -> print.add("slice", slice));
    print.add("zone", job.zone().normalized().getId());
    columns.stream()
        .filter(column -> !column.name().equals(Source.UNMET_CONDITION))
        .map(Fingerprint::spell)
        .sorted()
        .forEach(column -> print.add("type", column));
    print.add("key", key.fingerprint());
    for (CellColumn cell : cells) {
      print.add(
          cell.entryNames() == null ? "cell" : "entries", cell.family() + ":" + cell.qualifier());
      print.add("from", cell.isConstant() ? "" : lower(columns.get(cell.at()).name()));
      print.add("as", cell.encoding().name());
      if (cell.ifNull() != null) {
        print.add("null", cell.ifNull().toString());
      }
    }
    job.keepHighest().forEach(column -> print.add("highest", lower(column)));
    EventTime time = job.target().timestamp();
    if (time != null) {
      print.add("time", time.origin() + " " + lower(time.column()) + " " + time.unit());
    }
    if (job.target().keepsNulls()) {
      print.add("nulls", "keep");
    }
    indexes.forEach(index -> print.add("index", index.table() + " " + index.job().fingerprint()));
    return DigestUtils.sha256Hex(print.text.toString()).substring(0, 32);
  }

  /** A text that is equal for types that hold and encode the same values. */
  static String spell(ColumnType type) {
    return type.children().stream()
        .map(child -> type.kind() == ColumnType.Kind.STRUCT ? spell(child) : spell(child.type()))
        .collect(
            Collectors.joining(
                ",", type.kind().name() + "(" + type.precision() + "," + type.scale() + ")<", ">"));
  }

  private static String spell(Column column) {
    return lower(column.name()) + " " + spell(column.type());
  }

  private void add(String label, String value) {
    text.append(label).append(' ').append(value.length()).append(' ').append(value).append('\n');
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
