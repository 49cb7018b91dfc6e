package io.saltload.hbase;

import io.saltload.merge.ColumnName;
import io.saltload.merge.MergedRow;
import io.saltload.merge.RowSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * Compares one region's share of a slice with HBase. Where a key prefix belongs to the slice alone
 * it is scanned, which also finds rows that no key list knows; other rows are fetched by key.
 */
public final class VerifySink implements RowSink.RowByRow<Differences> {
  private final TaskConnection hbase;

  private final ToIntFunction<byte[]> ownedPrefix;
  private final RowComparer comparer;
  private final RowFetcher fetcher;
  private final PrefixScans scans;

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

    this.ownedPrefix = ownedPrefix;
    this.comparer = comparer;
    fetcher = new RowFetcher(hbase.table(), families, comparer::compare);
    scans = new PrefixScans(hbase.table(), region, families, comparer);
  }

  /** For a slice that is the whole table, so that a region with no source rows is read too. */
  public VerifySink scanningWholeRegion() throws IOException {
    scans.begin(new byte[0]);
    return this;
  }

  @Override
  public void write(MergedRow row) throws IOException {
    if (!scans.covers(row.key())) {
      int length = ownedPrefix.applyAsInt(row.key());
      if (length >= 0 && length < row.key().length) {
        scans.begin(Arrays.copyOf(row.key(), length));
      }
    }
    if (scans.covers(row.key())) {
      scans.add(row);
    } else if (!row.runs().isEmpty()) {
      fetcher.add(row);
    }
  }

  @Override
  public Differences finish() throws IOException {
    scans.finish();
    fetcher.flush();
    return comparer.differences();
  }

  @Override
  public void close() throws IOException {
    hbase.close();
  }
}
