package io.saltload.hbase;

import io.saltload.merge.ColumnName;
import io.saltload.merge.MergedRow;
import io.saltload.merge.RowSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Compares one region's share of a slice with HBase. Where a key prefix belongs to the slice alone
 * it is scanned, which also finds rows that no key list knows; other rows are fetched by key.
 */
public final class VerifySink implements RowSink<Differences> {
  private final TaskConnection hbase;
  private final Regions.Region region;
  private final List<ColumnName> families;
  private final ToIntFunction<byte[]> ownedPrefix;
  private final RowComparer comparer;
  private final RowFetcher fetcher;
  private @Nullable PrefixScan scan;

  /**
   * @param families each family that the rows' cells may be in, as a whole
   * @param ownedPrefix how many leading bytes of a key are the slice's alone, or -1
   */
  public VerifySink(
      TaskConnection hbase,
      Regions.Region region,
      List<ColumnName> families,
      ToIntFunction<byte[]> ownedPrefix,
      RowComparer comparer) {
    this.hbase = hbase;
    this.region = region;
    this.families = families;
    this.ownedPrefix = ownedPrefix;
    this.comparer = comparer;
    fetcher = new RowFetcher(hbase.table(), families, comparer::compare);
  }

  /** For a slice that is the whole table, so that a region with no source rows is read too. */
  public VerifySink scanningWholeRegion() throws IOException {
    scan = new PrefixScan(new byte[0]);
    return this;
  }

  @Override
  public void write(MergedRow row) throws IOException {
    if (scan == null || !Bytes.startsWith(row.key(), scan.prefix)) {
      finishScan();
      int length = ownedPrefix.applyAsInt(row.key());
      if (length >= 0 && length < row.key().length) {
        scan = new PrefixScan(Arrays.copyOf(row.key(), length));
      }
    }
    if (scan != null) {
      comparer.compare(row, scan.rows.advanceTo(row.key()));
    } else if (!row.runs().isEmpty()) {
      fetcher.add(row);
    }
  }

  private void finishScan() throws IOException {
    if (scan != null) {
      scan.rows.finish();
      scan = null;
    }
  }

  @Override
  public Differences finish() throws IOException {
    finishScan();
    fetcher.flush();
    return comparer.differences();
  }

  @Override
  public void close() throws IOException {
    hbase.close();
  }

  private final class PrefixScan {
    private final byte[] prefix;
    private final JoinedScan rows;

    PrefixScan(byte[] prefix) throws IOException {
      this.prefix = prefix;
      Scan range = ColumnReads.scan(families).setStartStopRowForPrefixScan(prefix);
      if (Bytes.compareTo(region.start(), range.getStartRow()) > 0) {
        range.withStartRow(region.start());
      }
      if (region.end().length > 0 && Bytes.startsWith(region.end(), prefix)) {
        range.withStopRow(region.end());
      }
      rows = new JoinedScan(hbase.table().getScanner(range), comparer::unexpected);
    }
  }
}
