package io.saltload.hbase;

import io.saltload.merge.ColumnName;
import io.saltload.merge.MergedRow;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Deletes every version of some rows' cells, and makes sure that none shows. It sends Deletes,
 * which reach every kind of family and every replica. The first go by the job's column names. A
 * read of each row then finds what those cannot know of: map entries, and cells from the future.
 *
 * @param reach the job's columns, each with the time until which its cells are the job's
 * @param readsFirst whether a cell tells whose row it is. All then has to go in one Delete, since a
 *     rerun could not recognise what is left
 */
public record RowRemoval(Map<ColumnName, Long> reach, boolean readsFirst) implements Serializable {
  /** A program that goes on writing the rows would need one more each time. */
  private static final int MOST_ROUNDS = 3;

  /** It fails if the command may no longer write. */
  public interface Guard {
    void check() throws IOException;
  }

  /** One row, with the markers that it has been given and those that are yet to be sent. */
  private final class ListedRow {
    private final ListedScan.Hit hit;
    private final Map<ColumnName, Long> markers = new HashMap<>();
    private Delete unsent;

    ListedRow(ListedScan.Hit hit) {
      this.hit = hit;
      unsent = new Delete(hit.key());
    }

    void markColumns(long now) {
      for (ColumnName column : reach.keySet()) {
        if (column.qualifier() != null) {
          mark(column, Bytes.toBytes(column.qualifier()), now);
        }
      }
    }

    private void mark(ColumnName column, byte[] qualifier, long wanted) {
      long until =
          Math.max(reach.getOrDefault(column, 0L), reach.getOrDefault(column.wholeFamily(), 0L));
      long time = Math.min(wanted, Math.min(until, hit.upTo()));
      if (time > markers.getOrDefault(column, -1L)) {
        markers.put(column, time);
        unsent.addColumns(Bytes.toBytes(column.family()), qualifier, time);
      }
    }

    void see(Result row) {
      unsent = new Delete(hit.key());
      for (Cell cell : row.isEmpty() ? new Cell[0] : row.rawCells()) {
        ColumnName column = ColumnReads.columnOf(cell);
        if (cell.getTimestamp() <= markers.getOrDefault(column, -1L)) {
          throw new Failure(
              ErrorCode.READ_BACK_FAILED,
              "HBase took the Deletes, but a listed row still has a cell in the family %s."
                  .formatted(column.family()),
              "A cell with a visibility label goes only with a Delete that has the same label. Delete such cells, and run the same command again.");
        }
        mark(column, CellUtil.cloneQualifier(cell), cell.getTimestamp());
      }
    }
  }

  /** {@code now} is above the time of all of the job's loads, and below that of the next. */
  public void remove(Table table, List<ListedScan.Hit> hits, long now, Guard guard)
      throws IOException {
    List<ListedRow> left = hits.stream().map(ListedRow::new).toList();
    try {
      if (readsFirst) {
        read(table, left);
      }
      left.forEach(row -> row.markColumns(now));
      for (int round = 0; !left.isEmpty(); round++) {
        if (round == MOST_ROUNDS) {
          throw new Failure(
              ErrorCode.READ_BACK_FAILED,
              "Another program keeps writing listed rows.",
              "Give it the list too, and run the same command again.");
        }
        guard.check();
        // A Delete that names no column would take the entire row.
        List<Delete> deletes =
            left.stream().map(row -> row.unsent).filter(delete -> !delete.isEmpty()).toList();
        table.delete(new ArrayList<>(deletes));
        read(table, left);
        left = left.stream().filter(row -> !row.unsent.isEmpty()).toList();
      }
    } catch (IOException e) {
      throw KeylessErrors.of(e);
    }
  }

  private void read(Table table, List<ListedRow> rows) throws IOException {
    Iterator<ListedRow> answered = rows.iterator();
    RowFetcher fetcher =
        new RowFetcher(
            table,
            ColumnReads.scan(List.copyOf(reach.keySet())),
            (asked, stored) -> answered.next().see(stored));
    for (ListedRow row : rows) {
      fetcher.add(new MergedRow(row.hit.key(), List.of(), List.of()));
    }
    fetcher.flush();
  }
}
