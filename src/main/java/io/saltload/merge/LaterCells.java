package io.saltload.merge;

import io.saltload.cell.ByteSink;
import io.saltload.shuffle.VarintReader;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;

/**
 * The cells that others wrote after a load: those after {@code since} with none of the job's own
 * timestamps. An undo leaves them.
 */
public record LaterCells(long since, Set<Long> own) implements Serializable {

  public LaterCells besides(Collection<Long> alsoOwn) {
    Set<Long> all = new HashSet<>(own);
    all.addAll(alsoOwn);
    return new LaterCells(since, all);
  }

  /** The times before {@code end} that such cells can have. */
  public List<Range<Long>> times(long end) {
    List<Range<Long>> times = new ArrayList<>();
    long from = since + 1;
    for (long to :
        new TreeSet<>(besides(List.of(end)).own).subSet(since, false, Math.max(since, end), true)) {
      if (from < to) {
        times.add(Range.closedOpen(from, to));
      }
      from = to + 1;
    }
    return times;
  }

  /** The row as it may be written over {@code stored}. What it leaves is not listed as its own. */
  public MergedRow spare(MergedRow row, List<Cell> stored, MergeSpec spec) {
    Map<List<Object>, Long> later = new HashMap<>();
    for (Cell cell : stored) {
      if (cell.getTimestamp() > since && !own.contains(cell.getTimestamp())) {
        later.put(nameOf(cell), cell.getTimestamp());
      }
    }
    if (later.isEmpty()) {
      return row;
    }
    List<CellRun> runs = new ArrayList<>();
    for (RowCell cell : row.cells()) {
      if (cell.getTimestamp() < later.getOrDefault(nameOf(cell), Long.MAX_VALUE)) {
        runs.add(cell);
      }
    }
    ColumnAddress[] addresses = ColumnAddress.of(spec.columns(), spec.families());
    List<MergedRow.Written> written = new ArrayList<>();
    for (MergedRow.Written was : row.written()) {
      byte[] columns = without(later.keySet(), was.columns(), false, addresses);
      boolean timed = was.listed().length > was.columns().length;
      if (columns.length > 0 || was.columns().length == 0 || was.indexKeys().length > 0) {
        written.add(
            was.listing(columns, without(later.keySet(), was.listed(), timed, addresses))
                .withDigest(MergedRow.Written.NO_DIGEST));
      }
    }
    return new MergedRow(row.key(), runs, written);
  }

  private static byte[] without(
      Set<List<Object>> spared, byte[] names, boolean timed, ColumnAddress[] addresses) {
    ByteSink rest = new ByteSink();
    for (VarintReader in = new VarintReader(names, 0); in.hasMore(); ) {
      int from = in.position();
      ColumnAddress address = addresses[in.varint()].resolve(in);
      if (timed) {
        in.fixedLong();
      }
      if (!spared.contains(nameOf(address.family(), address.qualifier()))) {
        rest.put(Arrays.copyOfRange(names, from, in.position()));
      }
    }
    return rest.copyFrom(0);
  }

  private static List<Object> nameOf(Cell cell) {
    return nameOf(CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell));
  }

  private static List<Object> nameOf(byte[] family, byte[] qualifier) {
    return List.of(ByteBuffer.wrap(family), ByteBuffer.wrap(qualifier));
  }
}
