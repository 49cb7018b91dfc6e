package io.saltload.hbase;

import io.saltload.merge.ColumnName;
import io.saltload.merge.Watermark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hbase.thirdparty.com.google.common.collect.AbstractIterator;
import org.jspecify.annotations.Nullable;

/** The keys of one region in whose columns anyone else has written or deleted a cell. */
public final class OverwrittenRows extends AbstractIterator<byte[]> {
  private final Set<ColumnName> columns;
  private final List<Long> ownLoads;
  private final ResultScanner rows;

  /** HBase skips every file that has nothing newer than the watermark, so this reads little. */
  public OverwrittenRows(
      Table table, Regions.Region region, List<ColumnName> columns, Watermark watermark)
      throws IOException {
    this.columns = new HashSet<>(columns);
    ownLoads = watermark.laterLoads();
    Scan scan = ColumnReads.rawScan(columns).withStartRow(region.start()).withStopRow(region.end());
    long seenUpTo = watermark.seenUpTo();
    // A gap between the job's own loads is nearly always empty, and then their cells are not sent.
    for (long own : ownLoads) {
      Scan gap = new Scan(scan).setTimeRange(seenUpTo + 1, own);
      if (ColumnReads.firstCell(ColumnReads.in(table), gap).isPresent()) {
        break;
      }
      seenUpTo = own;
    }
    rows =
        table.getScanner(
            scan.setTimeRange(seenUpTo + 1, Long.MAX_VALUE).setFilter(new KeyOnlyFilter()));
  }

  @Override
  protected byte @Nullable [] computeNext() {
    try {
      for (Result row = rows.next(); row != null; row = rows.next()) {
        if (isOverwritten(row)) {
          return row.getRow();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    rows.close();
    return endOfData();
  }

  /** A load writes an entire row, so an older value can only show where that row has a NULL. */
  private boolean isOverwritten(Result row) {
    List<Cell> cells = Arrays.stream(row.rawCells()).filter(this::isInColumns).toList();
    long written =
        cells.stream().mapToLong(Cell::getTimestamp).filter(ownLoads::contains).max().orElse(0);
    Set<ColumnName> unseen = new HashSet<>(columns);
    for (Cell cell : cells) {
      boolean shows = unseen.remove(ColumnReads.columnOf(cell)) && cell.getType() == Cell.Type.Put;
      if (cell.getTimestamp() > written || (shows && cell.getTimestamp() < written)) {
        return true;
      }
    }
    return false;
  }

  private boolean isInColumns(Cell cell) {
    ColumnName column = ColumnReads.columnOf(cell);
    return cell.getType() == Cell.Type.DeleteFamily
        || cell.getType() == Cell.Type.DeleteFamilyVersion
        || columns.contains(column)
        || columns.contains(column.wholeFamily());
  }
}
