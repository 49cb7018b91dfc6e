package io.saltload.hbase;

import io.saltload.merge.MergedRow;
import io.saltload.merge.RowCell;
import io.saltload.merge.RowSink;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.RateLimiter;

/** Sends a range's cells as batches of Puts and Deletes, and counts those that HBase took. */
public final class PutSink implements RowSink.RowByRow<Long> {
  private static final int BATCH_ROWS = 1000;
  private static final long BATCH_BYTES = 2 << 20;

  private final TaskConnection hbase;
  private final RateLimiter rate;
  private final double batchRows;
  private final List<Mutation> batch = new ArrayList<>();
  private int rows;
  private long bytes;
  private long cells;

  /** {@code rowsPerSecond} may be infinite. */
  public PutSink(TaskConnection hbase, double rowsPerSecond) {
    this.hbase = hbase;
    rate = RateLimiter.create(rowsPerSecond);
    batchRows = Math.min(BATCH_ROWS, rowsPerSecond);
  }

  @Override
  public void write(MergedRow row) throws IOException {
    rate.acquire();
    Put values = new Put(row.key());
    Delete markers = new Delete(row.key());
    for (RowCell cell : row.cells()) {
      if (cell.isValue()) {
        values.add(cell);
      } else {
        markers.add(cell);
      }
      bytes += cell.getSerializedSize();
    }
    Stream.of(markers, values).filter(mutation -> !mutation.isEmpty()).forEach(batch::add);
    cells += row.cells().size();
    if (++rows >= batchRows || bytes >= BATCH_BYTES) {
      send();
    }
  }

  private void send() throws IOException {
    try {
      hbase.table().batch(batch, new Object[batch.size()]);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    batch.clear();
    rows = 0;
    bytes = 0;
  }

  @Override
  public Long finish() throws IOException {
    send();
    return cells;
  }

  @Override
  public void close() throws IOException {
    hbase.close();
  }
}
