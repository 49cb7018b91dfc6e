package io.saltload.merge;

import io.saltload.exclusion.ListedRows;
import io.saltload.exclusion.RowTest;
import io.saltload.job.CellColumn;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.shuffle.VarintReader;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells which entries of one folder's key lists and saved rows are of listed rows.
 *
 * @param inIndexes by the index's table
 * @param columns what the folder's column numbers stand for
 */
public record ListedEntries(
    RowTest main,
    Map<String, RowTest> inIndexes,
    List<ColumnName> columns,
    List<IndexColumns> indexes)
    implements Serializable {
  /** Null for a job that has no list. */
  public static @Nullable ListedEntries ofSavedRows(
      @Nullable ListedRows listed, List<ColumnName> columns) {
    return listed == null
        ? null
        : new ListedEntries(listed.inTable(), Map.of(), columns, List.of());
  }

  /**
   * False if the load wrote no cell by which its listed rows could be found. One that only removes
   * rows has no columns.
   */
  public boolean canTell() {
    return columns.isEmpty()
        || main.identity().cells().stream()
            .allMatch(cell -> columns.contains(new ColumnName(cell.family(), cell.qualifier())));
  }

  /**
   * The row may have left the table, and still have its value in the key that it had in an index.
   */
  public RowTest.Verdict ofKey(PriorKey entry) {
    boolean listed = main.isListed(entry.key());
    if (!listed && !indexes.isEmpty()) {
      VarintReader keys =
          new VarintReader(
              PriorLoad.readIndexKeys(columns, new VarintReader(entry.columns(), 0)), 0);
      for (int at = 0; keys.hasMore(); at++) {
        byte[] key = keys.field();
        RowTest test = inIndexes.get(indexes.get(at).table());
        listed |= key.length > 0 && test != null && test.isListed(key);
      }
    }
    return listed ? RowTest.Verdict.LISTED : RowTest.Verdict.NOT_LISTED;
  }

  /** By its own cells, since its key may now be someone else's. */
  public RowTest.Verdict ofSavedRow(PriorKey row) {
    return canTell()
        ? main.judge(row.key(), cell -> valueOf(cell, row.columns()))
        : RowTest.Verdict.UNKNOWN;
  }

  /**
   * For an undo.
   *
   * @throws Failure if that cannot be told
   */
  boolean leavesOut(PriorKey row) {
    RowTest.Verdict verdict = ofSavedRow(row);
    if (verdict == RowTest.Verdict.UNKNOWN) {
      throw new Failure(
          ErrorCode.CANNOT_UNDO,
          "The saved rows do not have the columns of source.exclude as the job now writes them, so listed rows could come back.",
          "Load the right rows with `run`.");
    }
    return verdict == RowTest.Verdict.LISTED;
  }

  private byte @Nullable [] valueOf(CellColumn wanted, byte[] saved) {
    for (VarintReader cells = new VarintReader(saved, 0);
        cells.hasMore() && cells.peek() < columns.size(); ) {
      ColumnName column = columns.get(cells.varint());
      if (column.qualifier() == null) {
        cells.skipField();
      }
      if (column.family().equals(wanted.family())
          && wanted.qualifier().equals(column.qualifier())) {
        return cells.field();
      }
      cells.skipField();
    }
    return null;
  }
}
