package io.saltload.hbase;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.saltload.job.Slice;
import io.saltload.job.SliceOfKey;
import io.saltload.merge.ColumnName;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.MergedRow;
import io.saltload.merge.RowSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Compares one region's share of a slice with HBase. Where the slice's rows can be told from all
 * others, they are scanned, which finds those that the source lacks. Otherwise they are fetched.
 */
public final class VerifySink implements RowSink.RowByRow<Differences> {
  private final RowComparer comparer;
  private final RowFetcher fetcher;
  private final @Nullable JoinedScan scan;

  /** The sink for a batch of events, at HBase's time {@code now}. */
  public static RowSink<Differences> ofEvents(
      Table table, MergeSpec spec, long now, RowComparer comparer) {
    return new EventCheck(table, spec, now, comparer);
  }

  /**
   * @param families each family that the rows' cells may be in, as a whole
   * @param territory null if the table cannot tell which rows are the slice's
   */
  public VerifySink(
      Table table,
      Regions.Region region,
      List<ColumnName> families,
      Slice slice,
      @Nullable Territory territory,
      RowComparer comparer)
      throws IOException {
    this.comparer = comparer;
    fetcher = new RowFetcher(table, ColumnReads.scan(families), comparer::compare);
    Scan rows = territory == null ? null : scanOf(slice, territory.sliceOfKey(), families, region);
    scan =
        territory == null || rows == null
            ? null
            : new JoinedScan(
                table.getScanner(rows),
                row -> {
                  Slice of = territory.sliceOf(row.getRow());
                  if (slice.equals(of) || Slice.WHOLE.equals(of)) {
                    comparer.unexpected(row);
                  }
                });
  }

  /** Null if no key of the slice can lie in the region. */
  private static @Nullable Scan scanOf(
      Slice slice, @Nullable SliceOfKey keys, List<ColumnName> families, Regions.Region region) {
    Scan scan = ColumnReads.scan(families, region);
    if (keys == null) {
      return scan;
    }
    List<MultiRowRangeFilter.RowRange> ranges =
        keys.rangesOf(slice).stream()
            .filter(
                range ->
                    isBefore(range.start(), region.end()) && isBefore(region.start(), range.stop()))
            .map(
                range -> new MultiRowRangeFilter.RowRange(range.start(), true, range.stop(), false))
            .collect(Collectors.toCollection(ArrayList::new));
    if (ranges.isEmpty()) {
      return null;
    }
    byte[] ofSlice = keys.textOf(slice);
    if (ofSlice.length == 0 || Bytes.contains(ranges.get(0).getStartRow(), ofSlice)) {
      return scan.setFilter(new MultiRowRangeFilter(ranges));
    }
    // The server has to read all rows, but need send few of other slices.
    RegexStringComparator text =
        new RegexStringComparator(Pattern.quote(new String(ofSlice, ISO_8859_1)));
    text.setCharset(ISO_8859_1);
    return scan.setFilter(new RowFilter(CompareOperator.EQUAL, text));
  }

  private static boolean isBefore(byte[] key, byte[] stop) {
    return stop.length == 0 || Bytes.compareTo(key, stop) < 0;
  }

  @Override
  public void write(MergedRow row) throws IOException {
    Result stored = scan == null ? Result.EMPTY_RESULT : scan.advanceTo(row.key());
    if (scan != null) {
      comparer.compare(row, stored);
    } else if (!row.runs().isEmpty() || row.isExcluded()) {
      fetcher.add(row);
    }
  }

  @Override
  public Differences finish() throws IOException {
    if (scan != null) {
      scan.finish();
    }
    fetcher.flush();
    return comparer.differences();
  }

  @Override
  public void close() {}
}
