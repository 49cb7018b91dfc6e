package io.saltload.job;

import io.saltload.cell.Column;
import io.saltload.cell.ValueWriter;
import io.saltload.rowkey.KeyFormat;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job checked against its source's schema: all that a task needs to turn rows into cells.
 *
 * @param columns the source columns to read, each once, in the order that positions refer to
 * @param cells in HBase's order: by family, then qualifier, as unsigned UTF-8 bytes
 * @param ranks the columns of {@code keep_highest}
 * @param time null unless cells get their rows' times
 * @param fingerprint a stable digest that changes when the job would read or write other values
 */
public record BoundJob(
    List<Column> columns,
    KeyFormat key,
    List<CellColumn> cells,
    List<Rank> ranks,
    @Nullable EventTime time,
    List<Index> indexes,
    String fingerprint)
    implements Serializable {

  /** A column that decides between duplicates, with its {@link io.saltload.cell.Ranking}. */
  public record Rank(int at, ValueWriter writer) implements Serializable {}

  /**
   * An index, bound to the same columns.
   *
   * @param optional the positions of the columns in which a NULL leaves a row out of it
   */
  public record Index(String table, BoundJob job, List<Integer> optional) implements Serializable {}

  public Index index(String table) {
    return indexes.stream().filter(index -> index.table().equals(table)).findFirst().orElseThrow();
  }

  /** The position of a column that the source computes for the job, or -1 if it needs none such. */
  public int positionOf(String computed) {
    return columns.stream().map(Column::name).toList().indexOf(computed);
  }

  /** How many of the columns are the source's own. The computed ones follow. */
  public int sourceWidth() {
    return (int) columns.stream().filter(column -> !Source.isComputed(column)).count();
  }

  /**
   * Binds a job to every column that its source offers, or again to its own {@link #columns}.
   *
   * @throws io.saltload.problem.Failure with every unknown column and unfit type
   */
  public static BoundJob bind(Job job, List<Column> schema) {
    return new Binder(job, schema).bind();
  }
}
