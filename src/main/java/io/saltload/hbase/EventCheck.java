package io.saltload.hbase;

import io.saltload.merge.CellRun;
import io.saltload.merge.ColumnName;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.MergedRow;
import io.saltload.merge.RowCell;
import io.saltload.merge.RowSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;

/**
 * Compares events with HBase. A cell is right if it shows, or if something later has taken its
 * place.
 */
final class EventCheck implements RowSink.RowByRow<Differences> {
  private final MergeSpec spec;
  private final RowComparer comparer;
  private final RowFetcher fetcher;
  private final RowFetcher excluded;
  private final long started = System.nanoTime();
  private final long now;

  EventCheck(Table table, MergeSpec spec, long now, RowComparer comparer) {
    this.spec = spec;
    this.now = now;
    this.comparer = comparer;
    fetcher = new RowFetcher(table, ColumnReads.rawScan(spec.columns()), this::compare);
    excluded = new RowFetcher(table, ColumnReads.scan(spec.columns()), comparer::compare);
  }

  @Override
  public void write(MergedRow row) throws IOException {
    if (row.isExcluded()) {
      excluded.add(row);
    } else if (!row.runs().isEmpty()) {
      fetcher.add(row);
    }
  }

  /** Leaves the comparer the cells that have to show, and what shows in their columns. */
  private void compare(MergedRow row, Result raw) throws IOException {
    Map<ColumnName, Cell> newest = new HashMap<>();
    Map<ColumnName, Long> markers = new HashMap<>();
    for (Cell cell : raw.isEmpty() ? new Cell[0] : raw.rawCells()) {
      ColumnName column = ColumnReads.columnOf(cell);
      switch (cell.getType()) {
        case Put -> newest.putIfAbsent(column, cell);
        case DeleteFamily, DeleteFamilyVersion ->
            markers.merge(column.wholeFamily(), cell.getTimestamp(), Math::max);
        default -> markers.merge(column, cell.getTimestamp(), Math::max);
      }
    }
    long time = now + (System.nanoTime() - started) / 1_000_000;
    List<CellRun> due = new ArrayList<>();
    List<Cell> showing = new ArrayList<>();
    RowCell previous = null;
    for (RowCell cell : row.cells()) {
      ColumnName column = ColumnReads.columnOf(cell);
      Cell stored = newest.get(column);
      long marked =
          Math.max(
              markers.getOrDefault(column, -1L), markers.getOrDefault(column.wholeFamily(), -1L));
      if ((previous == null || !cell.sameColumn(previous))
          && marked < cell.getTimestamp()
          && (stored == null || stored.getTimestamp() <= cell.getTimestamp())
          && !spec.mayHaveExpired(cell.familyIndex(), cell.getTimestamp(), time)) {
        due.add(cell);
        // An older cell with the same value would lose to an event between the two.
        if (stored != null
            && stored.getTimestamp() > marked
            && (stored.getTimestamp() == cell.getTimestamp()
                || !CellUtil.matchingValue(stored, cell))) {
          showing.add(stored);
        }
      }
      previous = cell;
    }
    comparer.compare(new MergedRow(row.key(), due, row.written()), Result.create(showing));
  }

  @Override
  public Differences finish() throws IOException {
    fetcher.flush();
    excluded.flush();
    return comparer.differences();
  }

  @Override
  public void close() {}
}
