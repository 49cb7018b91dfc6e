package io.saltload.load;

import io.saltload.sort.Range;
import io.saltload.sort.Row;
import io.saltload.sort.RowCell;
import io.saltload.sort.RowSink;
import java.io.Serializable;

/** How much one range holds for its region. {@code cells} takes in delete markers. */
record RangeSize(int region, long rows, long cells, long bytes) implements Serializable {

  /** Measures rows and keeps nothing. */
  static final class Sink implements RowSink<RangeSize> {
    private final int region;
    private long rows;
    private long cells;
    private long bytes;

    Sink(Range range) {
      region = range.region();
    }

    @Override
    public void write(Row row) {
      for (RowCell cell : row.cells()) {
        bytes += cell.getSerializedSize();
      }
      for (Row.Written written : row.written()) {
        rows += written.columns().length > 0 ? 1 : 0;
      }
      cells += row.cells().size();
    }

    @Override
    public RangeSize finish() {
      return new RangeSize(region, rows, cells, bytes);
    }

    @Override
    public void close() {}
  }
}
