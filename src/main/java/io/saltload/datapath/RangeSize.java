package io.saltload.datapath;

import io.saltload.merge.CellRun;
import io.saltload.merge.MergedRow;
import io.saltload.merge.RowSink;
import io.saltload.shuffle.TaskRange;
import java.io.Serializable;
import java.util.List;

/** How much one range holds for its region. {@code cells} takes in delete markers. */
record RangeSize(int region, long rows, long cells, long bytes) implements Serializable {

  /** Measures rows and keeps nothing. */
  static final class Sink implements RowSink<RangeSize> {
    private final int region;
    private long rows;
    private long cells;
    private long bytes;

    Sink(TaskRange range) {
      region = range.region();
    }

    @Override
    public void write(List<MergedRow> merged) {
      for (MergedRow row : merged) {
        add(row);
      }
    }

    private void add(MergedRow row) {
      bytes += row.bytes();
      for (CellRun run : row.runs()) {
        cells += run.count();
      }
      for (MergedRow.Written written : row.written()) {
        rows += written.columns().length > 0 ? 1 : 0;
      }
    }

    @Override
    public RangeSize finish() {
      return new RangeSize(region, rows, cells, bytes);
    }

    @Override
    public void close() {}
  }
}
