package io.saltload.scan;

import io.saltload.api.RowKeys;
import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.cell.Encoding;
import io.saltload.cell.ValueReader;
import io.saltload.job.BoundJob;
import io.saltload.job.CellColumn;
import io.saltload.job.Job;
import io.saltload.job.Nearest;
import io.saltload.job.NullText;
import io.saltload.job.Target.Family;
import io.saltload.job.Target.Mapping;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.rowkey.BoundPart;
import io.saltload.rowkey.BoundPart.Role;
import io.saltload.rowkey.KeyFormat;
import io.saltload.rowkey.Segment;
import io.saltload.scan.ScanColumn.InCells;
import io.saltload.scan.ScanColumn.InKey;
import io.saltload.scan.ScanColumn.WholeKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** A job's table as named columns, which come from its cells or, failing that, from its keys. */
public final class TableView {
  private static final String ROWKEY = "rowkey";

  private final Job job;
  private final KeyFormat key;
  private final Set<String> typed;
  private final List<ScanColumn> columns = new ArrayList<>();
  private final Map<String, ScanColumn> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** {@code recorded} is the source's schema as of the last load, or empty if that is unknown. */
  public TableView(Job job, List<Column> recorded) {
    this.job = job;
    Map<String, Column> known = new LinkedHashMap<>();
    recorded.forEach(column -> known.put(id(column.name()), column));
    job.source().types().forEach(column -> known.put(id(column.name()), column));
    typed = known.keySet();
    BoundJob bound = BoundJob.bind(job.forReaders(null), completed(job, known));
    key = bound.key();
    bound.cells().stream()
        .filter(cell -> !cell.isConstant())
        .sorted(Comparator.comparingInt(CellColumn::at))
        .forEach(cell -> add(cell, bound.columns().get(cell.at())));
    int inKey = 0;
    for (int at = 0; at < key.parts().size(); at++) {
      BoundPart part = key.parts().get(at);
      boolean holdsValue = part.role() == Role.COLUMN || part.role() == Role.SLICE;
      if (holdsValue && find(part.label()).isEmpty()) {
        add(inKey++, new InKey(part.label(), at));
      }
    }
    if (find(ROWKEY).isEmpty()) {
      add(0, new WholeKey(ROWKEY));
    }
  }

  Job job() {
    return job;
  }

  /** The names of all columns. With {@code brief}, less the row key if its parts say it all. */
  public List<String> names(boolean brief) {
    boolean alwaysDecoded = job.rowkey().separator().length > 0 || job.rowkey().phoenix();
    return columns.stream()
        .filter(column -> !(brief && alwaysDecoded && column instanceof WholeKey))
        .map(ScanColumn::name)
        .toList();
  }

  /** The column with this name, qualifier, or family:qualifier. */
  ScanColumn column(String name) {
    return find(name)
        .or(() -> columns.stream().filter(column -> isStoredAs(column, name)).findFirst())
        .orElseThrow(
            () ->
                new Failure(
                    ErrorCode.UNKNOWN_COLUMN,
                    "Job " + job.name() + " stores no column " + Printable.shortened(name) + ".",
                    Nearest.advice(name, names(false))));
  }

  Optional<ScanColumn> find(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  List<@Nullable Object> read(Result row, List<ScanColumn> wanted) {
    List<Segment> segments =
        wanted.stream().anyMatch(InKey.class::isInstance) ? key.anatomy(row.getRow()) : List.of();
    List<@Nullable Object> values = new ArrayList<>();
    for (ScanColumn column : wanted) {
      if (column instanceof InCells cells) {
        values.add(cells.read(row));
      } else if (column instanceof InKey part) {
        values.add(part.at() < segments.size() ? segments.get(part.at()).value() : null);
      } else {
        values.add(row.getRow());
      }
    }
    return values;
  }

  private void add(CellColumn cell, Column column) {
    boolean isMap = cell.entryNames() != null;
    Column stored = isMap ? new Column(column.name(), column.type().child(1)) : column;
    String name = find(column.name()).isEmpty() ? column.name() : address(cell);
    ValueReader reader =
        cell.encoding() == Encoding.TEXT || typed.contains(id(column.name()))
            ? cell.encoding().codec(stored, job.zone()).reader()
            : bytes -> bytes;
    NullText ifNull = cell.ifNull();
    boolean showsNull = ifNull != null && ifNull.meansNull(stored.type(), reader);
    add(columns.size(), new InCells(name, cell, reader, showsNull ? ifNull : null));
  }

  private void add(int position, ScanColumn column) {
    columns.add(position, column);
    byName.putIfAbsent(column.name(), column);
  }

  private static boolean isStoredAs(ScanColumn column, String name) {
    return column instanceof InCells cells
        && (cells.cell().qualifier().equals(name) || address(cells.cell()).equals(name));
  }

  private static String address(CellColumn cell) {
    return cell.family() + ":" + cell.qualifier();
  }

  /** A column of unknown type is shown as it is stored: as text, or as bytes. */
  private static List<Column> completed(Job job, Map<String, Column> known) {
    Map<String, Column> schema = new LinkedHashMap<>(known);
    RowKeys.of(job, List.copyOf(known.values()))
        .columns()
        .forEach(column -> schema.putIfAbsent(id(column.name()), column));
    for (Family family : job.target().families()) {
      for (Mapping mapping : family.mappings().toList()) {
        if (!mapping.isAllColumns()) {
          schema.putIfAbsent(id(mapping.column()), unknown(job, family, mapping));
        } else if (known.isEmpty()) {
          throw new Failure(
              ErrorCode.BAD_JOB_FILE,
              "The ledger has no load of " + job.name() + ", so the columns of \"*\" are unknown.",
              "Load a slice first, or list the columns in source.types.");
        }
      }
    }

    return List.copyOf(schema.values());
  }

  private static Column unknown(Job job, Family family, Mapping mapping) {
    Encoding encoding = Objects.requireNonNullElse(mapping.encoding(), job.target().encoding());
    String type = encoding == Encoding.TEXT ? "string" : "binary";
    return new Column(
        mapping.column(),
        ColumnType.parse(family.entries() == null ? type : "map<string," + type + ">"));
  }

  private static String id(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
