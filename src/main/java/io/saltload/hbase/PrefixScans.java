package io.saltload.hbase;

import io.saltload.merge.ColumnName;
import io.saltload.merge.MergedRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Compares sorted rows with all that a region has under their keys' prefixes. A prefix may have
 * only a few rows, and a scanner is dear to open, so one scan takes many prefixes.
 */
final class PrefixScans {
  private static final int MOST_RANGES = 1000;
  private static final long MOST_BYTES = 16 << 20;
  private static final int BYTES_BESIDE_CELLS = 256;

  private final Table table;
  private final Regions.Region region;
  private final List<ColumnName> families;
  private final RowComparer comparer;
  private final List<MergedRow> waiting = new ArrayList<>();
  private final List<MultiRowRangeFilter.RowRange> ranges = new ArrayList<>();
  private long bytes;
  private byte @Nullable [] prefix;

  /** Where the prefix has not been scanned yet. */
  private byte[] from = new byte[0];

  /** Whether the first range starts with the row at which the last scan ended. */
  private boolean resumes;

  PrefixScans(Table table, Regions.Region region, List<ColumnName> families, RowComparer comparer) {
    this.table = table;
    this.region = region;
    this.families = families;
    this.comparer = comparer;
  }

  /** Prefixes come in order. */
  void begin(byte[] next) throws IOException {
    endPrefix();
    if (ranges.size() >= MOST_RANGES) {
      scan();
    }
    prefix = next;
    from = Bytes.compareTo(region.start(), next) > 0 ? region.start() : next;
  }

  boolean covers(byte[] key) {
    return prefix != null && Bytes.startsWith(key, prefix);
  }

  /** A row that the latest prefix {@link #covers}. */
  void add(MergedRow row) throws IOException {
    waiting.add(row);
    bytes += BYTES_BESIDE_CELLS + row.bytes();
    if (bytes >= MOST_BYTES) {
      ranges.add(new MultiRowRangeFilter.RowRange(from, true, row.key(), true));
      scan();
      from = row.key();
      resumes = true;
    }
  }

  void finish() throws IOException {
    endPrefix();
    if (!ranges.isEmpty()) {
      scan();
    }
  }

  private void endPrefix() {
    if (prefix != null) {
      byte[] end =
          region.end().length > 0 && Bytes.startsWith(region.end(), prefix)
              ? region.end()
              : new Scan().setStartStopRowForPrefixScan(prefix).getStopRow();
      ranges.add(new MultiRowRangeFilter.RowRange(from, true, end, false));
      prefix = null;
    }
  }

  private void scan() throws IOException {
    MultiRowRangeFilter.RowRange last = ranges.get(ranges.size() - 1);
    Scan scan =
        ColumnReads.scan(families)
            .withStartRow(ranges.get(0).getStartRow(), !resumes)
            .withStopRow(last.getStopRow(), last.isStopRowInclusive())
            .setFilter(ranges.size() == 1 ? null : new MultiRowRangeFilter(ranges));
    JoinedScan stored = new JoinedScan(table.getScanner(scan), comparer::unexpected);
    for (MergedRow row : waiting) {
      comparer.compare(row, stored.advanceTo(row.key()));
    }
    stored.finish();
    waiting.clear();
    ranges.clear();
    bytes = 0;
    resumes = false;
  }
}
