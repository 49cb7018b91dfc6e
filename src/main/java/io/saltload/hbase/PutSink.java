package io.saltload.hbase;

import static org.apache.hadoop.hbase.client.ConnectionConfiguration.MAX_KEYVALUE_SIZE_DEFAULT;
import static org.apache.hadoop.hbase.client.ConnectionConfiguration.MAX_KEYVALUE_SIZE_KEY;

import io.saltload.merge.MergedRow;
import io.saltload.merge.RowCell;
import io.saltload.merge.RowSink;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.RateLimiter;

/** Sends a range's cells as batches of Puts and Deletes, and counts those that HBase took. */
public final class PutSink implements RowSink.RowByRow<Long> {
  private static final int BATCH_ROWS = 1000;
  private static final long BATCH_BYTES = 2 << 20;

  /** Only its text tells this refusal from the others that a region server has. */
  private static final Pattern CELL_LIMIT =
      Pattern.compile("with size \\d+ exceeds limit of (\\d+) bytes");

  private final TaskConnection hbase;
  private final HBaseClient.Action beforeEachBatch;
  private final RateLimiter rate;
  private final Bandwidth bandwidth;
  private final double batchRows;
  private final List<Mutation> batch = new ArrayList<>();
  private int rows;
  private long bytes;
  private long cells;

  /** {@code rowsPerSecond} may be infinite. Nothing is sent once {@code beforeEachBatch} fails. */
  public PutSink(
      TaskConnection hbase,
      double rowsPerSecond,
      Bandwidth bandwidth,
      HBaseClient.Action beforeEachBatch) {
    this.bandwidth = bandwidth;
    this.beforeEachBatch = beforeEachBatch;
    this.hbase = hbase;
    rate = RateLimiter.create(rowsPerSecond);
    batchRows = Math.min(BATCH_ROWS, rowsPerSecond);
  }

  @Override
  public void write(MergedRow row) throws IOException {
    if (row.runs().isEmpty()) {
      return;
    }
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
    if (++rows >= batchRows || bytes >= Math.min(BATCH_BYTES, bandwidth.bytesPerSecond())) {
      send();
    }
  }

  private void send() throws IOException {
    bandwidth.take(bytes);
    beforeEachBatch.with(hbase.connection());
    try {
      hbase.table().batch(batch, new Object[batch.size()]);
    } catch (RetriesExhaustedWithDetailsException e) {
      for (Throwable cause : e.getCauses()) {
        Matcher limit = CELL_LIMIT.matcher(String.valueOf(cause.getMessage()));
        if (limit.find()) {
          throw cellTooLarge(Long.parseLong(limit.group(1)));
        }
      }
      throw e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    batch.clear();
    rows = 0;
    bytes = 0;
  }

  /** It has no cause, since HBase's exception cannot be serialized and so would hide this one. */
  private Failure cellTooLarge(long limit) {
    Cell largest =
        batch.stream()
            .flatMap(mutation -> mutation.getFamilyCellMap().values().stream())
            .flatMap(List::stream)
            .max(Comparator.comparingInt(Cell::getSerializedSize))
            .orElseThrow();
    // The server also counts the four bytes that give the cell's length.
    int size = largest.getSerializedSize() + Integer.BYTES;
    int clientLimit =
        hbase
            .connection()
            .getConfiguration()
            .getInt(MAX_KEYVALUE_SIZE_KEY, MAX_KEYVALUE_SIZE_DEFAULT);
    return new Failure(
        ErrorCode.CELL_TOO_LARGE,
        ("HBase refused the cell %s:%s of the row %s. It has %,d bytes, and"
                + " hbase.server.keyvalue.maxsize is %,d. Other rows may have been written.")
            .formatted(
                Printable.bytes(CellUtil.cloneFamily(largest)),
                Printable.shortened(Printable.bytes(CellUtil.cloneQualifier(largest))),
                Printable.shortened(Printable.bytes(CellUtil.cloneRow(largest))),
                size,
                limit),
        ("Raise the limit in the HBase shell: alter '%s', CONFIGURATION =>"
                + " {'hbase.server.keyvalue.maxsize' => '%d'}. Or, to have a load reject such rows,"
                + " pass --conf spark.hadoop.%s=%d and raise checks.max_rejected_rows. Then run the"
                + " same command again.")
            .formatted(
                hbase.table().getName(),
                clientLimit > 0 ? Math.max(clientLimit, size) : 0,
                MAX_KEYVALUE_SIZE_KEY,
                limit));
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
