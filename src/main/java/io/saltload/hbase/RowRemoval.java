package io.saltload.hbase;

import io.saltload.merge.ColumnName;
import io.saltload.merge.MergedRow;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Deletes every version of some rows' cells, and makes sure that none shows. It sends Deletes,
 * which reach every kind of family and every replica. Each marker has the time of the cell that it
 * hides.
 *
 * @param reach the job's columns, each with the time until which its cells are the job's
 */
public record RowRemoval(Map<ColumnName, Long> reach) implements Serializable {
  /** It fails if the command may no longer write. */
  public interface Guard {
    void check() throws IOException;
  }

  public void remove(Table table, List<ListedScan.Hit> hits, Guard guard) throws IOException {
    try {
      Map<byte[], Map<ColumnName, Long>> markers = new TreeMap<>(Bytes.BYTES_COMPARATOR);
      List<Delete> deletes = new ArrayList<>();
      read(
          table,
          hits,
          (hit, row) -> {
            Delete delete = new Delete(hit.key());
            Map<ColumnName, Long> own = markers.computeIfAbsent(hit.key(), key -> new HashMap<>());
            for (Cell cell : row.rawCells()) {
              ColumnName column = ColumnReads.columnOf(cell);
              long until =
                  Math.max(
                      reach.getOrDefault(column, 0L), reach.getOrDefault(column.wholeFamily(), 0L));
              long time = Math.min(cell.getTimestamp(), Math.min(until, hit.upTo()));
              own.put(column, time);
              delete.addColumns(CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell), time);
            }
            deletes.add(delete);
          });
      guard.check();
      table.delete(deletes);
      read(table, hits, (hit, row) -> requireGone(row, markers.getOrDefault(hit.key(), Map.of())));
    } catch (IOException e) {
      throw KeylessErrors.of(e);
    }
  }

  private static void requireGone(Result row, Map<ColumnName, Long> markers) {
    for (Cell cell : row.rawCells()) {
      if (cell.getTimestamp() <= markers.getOrDefault(ColumnReads.columnOf(cell), -1L)) {
        throw new Failure(
            ErrorCode.READ_BACK_FAILED,
            "HBase took the Deletes, but a listed row still has a cell in the family %s."
                .formatted(Printable.bytes(CellUtil.cloneFamily(cell))),
            "A cell with a visibility label goes only with a Delete that has the same label. Delete such cells, and run the same command again.");
      }
    }
  }

  /** Shows those of the rows that have cells. */
  private void read(Table table, List<ListedScan.Hit> hits, BiConsumer<ListedScan.Hit, Result> each)
      throws IOException {
    Iterator<ListedScan.Hit> answered = hits.iterator();
    RowFetcher fetcher =
        new RowFetcher(
            table,
            ColumnReads.scan(List.copyOf(reach.keySet())),
            (asked, stored) -> {
              ListedScan.Hit hit = answered.next();
              if (!stored.isEmpty()) {
                each.accept(hit, stored);
              }
            });
    for (ListedScan.Hit hit : hits) {
      fetcher.add(new MergedRow(hit.key(), List.of(), List.of()));
    }
    fetcher.flush();
  }
}
