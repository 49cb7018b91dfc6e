package io.saltload.hbase;

import io.saltload.job.Slice;
import io.saltload.merge.ColumnName;
import io.saltload.merge.MergedRow;
import io.saltload.merge.Probe;
import io.saltload.merge.RowSink;
import io.saltload.merge.StoredCells;
import io.saltload.problem.Printable;
import io.saltload.problem.SampledCount;
import io.saltload.staging.KeyListWriter;
import io.saltload.staging.Manifest;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Scans one region into a key list. The rows that it is given are other jobs' keys, which it leaves
 * out.
 */
public final class AdoptSink implements RowSink.RowByRow<AdoptSink.Found> {
  private static final int PROBES = 4;

  /** The rows of one slice. */
  public static final class Rows implements Serializable {
    private static final long serialVersionUID = 1L;

    private final List<Probe> probes = new ArrayList<>();
    private transient int number;
    private long count;
    private long oldest = Long.MAX_VALUE;
    private long newest;

    public Rows add(Rows other) {
      count += other.count;
      oldest = Math.min(oldest, other.oldest);
      newest = Math.max(newest, other.newest);
      other.probes.stream().limit(PROBES - probes.size()).forEach(probes::add);
      return this;
    }

    public long count() {
      return count;
    }

    public long oldest() {
      return oldest;
    }

    public long newest() {
      return newest;
    }

    public List<Probe> probes() {
      return probes;
    }
  }

  /** {@code keyList} is null in a dry run. */
  public record Found(
      Map<Slice, Rows> slices,
      @Nullable Probe newest,
      SampledCount unfit,
      long ofOtherJobs,
      Manifest.@Nullable KeyListEntry keyList)
      implements Serializable {}

  private final TaskConnection hbase;
  private final Regions.Region region;
  private final List<ColumnName> columns;
  private final Function<byte[], @Nullable Slice> sliceOfKey;
  private final @Nullable KeyListWriter keyList;
  private final StoredCells stored;
  private final byte @Nullable [] allNames;
  private final Map<Slice, Rows> slices = new LinkedHashMap<>();
  private final SampledCount unfit = new SampledCount();
  private final JoinedScan scan;
  private @Nullable Probe newest;
  private long ofOtherJobs;

  public AdoptSink(
      TaskConnection hbase,
      Regions.Region region,
      List<ColumnName> columns,
      Function<byte[], @Nullable Slice> sliceOfKey,
      @Nullable KeyListWriter keyList)
      throws IOException {
    this.hbase = hbase;
    this.region = region;
    this.columns = columns;
    this.sliceOfKey = sliceOfKey;
    this.keyList = keyList;
    stored = new StoredCells(columns);
    // Where all qualifiers are known, a marker for one that a row lacks does no harm, and one cell
    // of each row is enough.
    boolean named = columns.stream().allMatch(column -> column.qualifier() != null);
    allNames = named ? StoredCells.firstNames(columns.size()) : null;
    Scan keys =
        ColumnReads.scan(columns, region)
            .setFilter(named ? ColumnReads.firstKeyOnly() : new KeyOnlyFilter());
    scan = new JoinedScan(hbase.table().getScanner(keys), this::adopt);
  }

  @Override
  public void write(MergedRow ofOtherJob) throws IOException {
    Result row = scan.advanceTo(ofOtherJob.key());
    if (!row.isEmpty()) {
      ofOtherJobs++;
      see(row);
    }
  }

  private void adopt(Result row) throws IOException {
    see(row);
    byte[] key = row.getRow();
    Slice slice = sliceOfKey.apply(key);
    if (slice == null) {
      unfit.add(Printable.bytes(key));
      return;
    }
    Rows rows = slices.get(slice);
    if (rows == null) {
      rows = new Rows();
      rows.number = slices.size();
      slices.put(slice, rows);
    }
    if (rows.count++ < PROBES) {
      rows.probes.add(ColumnReads.probeOf(row.rawCells()[0]));
    }
    for (Cell cell : row.rawCells()) {
      rows.oldest = Math.min(rows.oldest, cell.getTimestamp());
      rows.newest = Math.max(rows.newest, cell.getTimestamp());
    }
    if (keyList != null) {
      keyList.write(rows.number, key, allNames != null ? allNames : stored.names(row.rawCells()));
    }
  }

  private void see(Result row) {
    for (Cell cell : row.rawCells()) {
      if (newest == null || cell.getTimestamp() > newest.timestamp()) {
        newest = ColumnReads.probeOf(cell);
      }
    }
  }

  @Override
  public Found finish() throws IOException {
    scan.finish();
    if (allNames != null && newest != null && newest.timestamp() < Long.MAX_VALUE - 1) {
      // The cells that were passed over may be newer. HBase skips the files that have none such.
      Scan newer =
          ColumnReads.scan(columns, region)
              .setTimeRange(newest.timestamp() + 1, Long.MAX_VALUE)
              .setFilter(new KeyOnlyFilter());
      new JoinedScan(hbase.table().getScanner(newer), this::see).finish();
    }
    List<String> ids = slices.keySet().stream().map(Slice::toString).toList();
    return new Found(
        slices, newest, unfit, ofOtherJobs, keyList == null ? null : keyList.finish(ids));
  }

  @Override
  public void close() throws IOException {
    try (hbase) {
      IOUtils.closeStream(keyList);
    }
  }
}
