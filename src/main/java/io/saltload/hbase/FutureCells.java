package io.saltload.hbase;

import io.saltload.merge.ColumnName;
import io.saltload.merge.Probe;
import io.saltload.merge.Watermark;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The rows that have a cell or a delete marker with a timestamp in the future. Such a cell hides
 * what a load writes, and a slow load could take it for the work of another writer.
 *
 * @param keys in order
 * @param complete whether there are no others
 */
public record FutureCells(byte[][] keys, boolean complete) implements Serializable {
  public static final FutureCells NONE = new FutureCells(new byte[0][], true);

  private static final int MOST_ROWS = 1000;

  /** A cell that is no further ahead is being written just now, by a server with a fast clock. */
  static final long LEEWAY_MILLIS = Watermark.CLOCK_LEEWAY_MILLIS;

  private static final long STEP_MILLIS = 500;

  /** Whether the columns' families have a cell or marker with a later time. */
  public static boolean anyAfter(ColumnReads.Finder table, List<ColumnName> columns, long now)
      throws IOException {
    return ColumnReads.firstCell(
            table, ColumnReads.rawScan(columns).setTimeRange(now + 1, Long.MAX_VALUE))
        .isPresent();
  }

  /**
   * A time after that of every cell and marker that {@link #find} takes for present. It looks
   * further ahead than that, so that none falls between the two.
   */
  public static long pastFastClocks(ColumnReads.Finder table, List<ColumnName> columns, long now)
      throws IOException {
    long limit = now + 2 * LEEWAY_MILLIS;
    long past = now;
    while (past < limit) {
      Optional<Probe> ahead =
          ColumnReads.firstCell(
              table, ColumnReads.rawScan(columns).setTimeRange(past + 1, limit + 1));
      if (ahead.isEmpty()) {
        break;
      }
      // Smaller steps would never catch up with a stream.
      past = ahead.orElseThrow().timestamp() + STEP_MILLIS;
    }
    return past;
  }

  /** HBase skips every file and memstore that has no such timestamp, so this reads no data. */
  public static FutureCells find(
      ParallelReads table, Regions regions, List<String> families, long now) throws IOException {
    long start = System.nanoTime();
    List<ColumnName> columns =
        families.stream().map(family -> new ColumnName(family, null)).toList();
    List<byte[]> keys =
        table.upTo(
            MOST_ROWS,
            regions.withoutGaps().all(),
            (client, region) -> {
              long since = now + (System.nanoTime() - start) / 1_000_000 + LEEWAY_MILLIS;
              Scan scan =
                  ColumnReads.scan(columns, region)
                      .setRaw(true)
                      .setTimeRange(since, Long.MAX_VALUE)
                      .setFilter(ColumnReads.firstKeyOnly())
                      .setLimit(MOST_ROWS);
              List<byte[]> found = new ArrayList<>();
              new JoinedScan(client.getScanner(scan), row -> found.add(row.getRow())).finish();
              return found;
            });
    return new FutureCells(keys.toArray(new byte[0][]), keys.size() < MOST_ROWS);
  }

  public FutureCells and(FutureCells others) {
    Set<byte[]> all = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    Collections.addAll(all, keys);
    Collections.addAll(all, others.keys);
    return new FutureCells(all.toArray(new byte[0][]), complete && others.complete);
  }

  boolean has(byte[] key) {
    return keys.length > 0 && Arrays.binarySearch(keys, key, Bytes.BYTES_COMPARATOR) >= 0;
  }

  boolean mayHave(byte[] key) {
    return !complete || has(key);
  }
}
