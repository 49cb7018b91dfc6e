package io.saltload.job;

import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the rows come from: exactly one of {@code table} and {@code sql}.
 *
 * @param deleteWhen the condition under which a row deletes its key; see {@link #DELETE_FLAG}
 * @param required the conditions of {@code checks.require}; see {@link #UNMET_CONDITION}
 * @param waitFor tables and paths; like {@code sql} and {@code where}, see {@link Slice#fill}
 * @param types column types stated for readers that have no Hive at hand
 * @param matchColumns null if the job does not say
 * @param timestampDigits 6 or 9, or 0 if the job does not say
 * @param exclude null if the job leaves nobody out
 */
public record Source(
    @Nullable String table,
    @Nullable String sql,
    Grain grain,
    List<SliceColumn> sliceColumns,
    @Nullable String where,
    @Nullable String deleteWhen,
    List<String> required,
    List<String> waitFor,
    List<Column> types,
    @Nullable ColumnMatch matchColumns,
    int timestampDigits,
    @Nullable Exclude exclude) {

  /** The BOOLEAN column in which a source gives the value of {@code deleteWhen} for each row. */
  public static final String DELETE_FLAG = "__saltload_delete";

  /**
   * The STRING column with the first of the {@code required} that is not true of the row, if any.
   */
  public static final String UNMET_CONDITION = "__saltload_unmet";

  static boolean isComputed(Column column) {
    return column.name().equals(DELETE_FLAG) || column.name().equals(UNMET_CONDITION);
  }

  /** The columns that a source has to compute for this job. */
  Stream<Column> computedColumns() {
    Stream.Builder<Column> computed = Stream.builder();
    if (!required.isEmpty()) {
      computed.add(new Column(UNMET_CONDITION, ColumnType.of(ColumnType.Kind.STRING)));
    }
    if (deleteWhen != null) {
      computed.add(new Column(DELETE_FLAG, ColumnType.of(ColumnType.Kind.BOOLEAN)));
    }
    return computed.build();
  }

  /** How the columns of a table's files are matched with its own where their names differ. */
  public enum ColumnMatch {
    NAME,
    POSITION
  }

  /** A table that lists the values of {@code columns} whose rows are never written. */
  public record Exclude(String table, List<String> columns) {
    /** The list as a source of its own. */
    Source asSource() {
      return new Source(
          table,
          null,
          Grain.WHOLE,
          List.of(),
          null,
          null,
          List.of(),
          List.of(),
          List.of(),
          null,
          0,
          null);
    }
  }

  /** A column of {@code table} and the pattern in which it spells the slice. */
  public record SliceColumn(String column, String pattern) {}
}
