package io.saltload.hbase;

import io.saltload.merge.LaterCells;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.MergedRow;
import io.saltload.merge.RowSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;

/** Passes an undo's rows on without the cells that others have written since the load. */
public final class SparingSink<R> implements RowSink.RowByRow<R> {
  private static final int ROWS_PER_WRITE = 100;

  private final RowSink<R> next;
  private final RowFetcher fetcher;
  private final List<MergedRow> spared = new ArrayList<>();

  /**
   * {@code next} itself if nobody else has written to the region. HBase tells that from its files'
   * time ranges, where a look at each key would read all that the job has loaded.
   */
  public static <R> RowSink<R> before(
      RowSink<R> next, Table table, Regions.Region region, MergeSpec spec, LaterCells later)
      throws IOException {
    for (Range<Long> time : later.times(spec.firstTimestamp())) {
      Scan scan =
          ColumnReads.scan(spec.columns(), region)
              .setTimeRange(time.lowerEndpoint(), time.upperEndpoint());
      if (ColumnReads.firstCell(ColumnReads.in(table), scan).isPresent()) {
        return new SparingSink<>(table, spec, later, next);
      }
    }
    return next;
  }

  private SparingSink(Table table, MergeSpec spec, LaterCells later, RowSink<R> next)
      throws IOException {
    this.next = next;
    // What is newer than the undo wins by itself, so a second pass over the rows finds the same.
    Scan between =
        ColumnReads.scan(spec.columns())
            .setTimeRange(
                Math.min(later.since() + 1, spec.firstTimestamp()), spec.firstTimestamp());
    fetcher =
        new RowFetcher(
            table,
            between,
            (row, stored) ->
                pass(stored.isEmpty() ? row : later.spare(row, stored.listCells(), spec)));
  }

  @Override
  public void write(MergedRow row) throws IOException {
    fetcher.add(row);
  }

  private void pass(MergedRow row) throws IOException {
    spared.add(row);
    if (spared.size() == ROWS_PER_WRITE) {
      next.write(spared);
      spared.clear();
    }
  }

  @Override
  public R finish() throws IOException {
    fetcher.flush();
    next.write(spared);
    return next.finish();
  }

  @Override
  public void close() throws IOException {
    next.close();
  }
}
