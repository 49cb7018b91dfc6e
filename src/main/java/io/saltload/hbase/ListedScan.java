package io.saltload.hbase;

import io.saltload.exclusion.Identity;
import io.saltload.exclusion.RowTest;
import io.saltload.merge.ColumnName;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.AbstractIterator;
import org.jspecify.annotations.Nullable;

/** Finds the listed rows of one region. It reads only what tells them from the others. */
public final class ListedScan extends AbstractIterator<ListedScan.Stretch> {
  private static final int HITS_PER_STRETCH = 1000;

  /** A row whose cells up to a time are listed. If it now belongs to someone else, not all are. */
  public record Hit(byte[] key, long upTo) implements Serializable {
    boolean isWholeRow() {
      return upTo == Long.MAX_VALUE;
    }
  }

  /**
   * @param all the rows that the job could have written
   * @param unknown those whose listed columns cannot be read
   * @param foreign the rows with other keys
   */
  public record RowCounts(long all, long listed, long unknown, long foreign)
      implements Serializable {
    public static final RowCounts NONE = new RowCounts(0, 0, 0, 0);

    public RowCounts plus(RowCounts other) {
      return new RowCounts(
          all + other.all, listed + other.listed, unknown + other.unknown, foreign + other.foreign);
    }
  }

  /** Rows that follow one another. */
  public record Stretch(List<Hit> hits, RowCounts counts) implements Serializable {
    /** The keys of the rows that go as a whole, or what {@code identity} reads from those. */
    public Iterator<byte[]> wholeRows(@Nullable Identity identity) {
      return hits.stream()
          .filter(Hit::isWholeRow)
          .map(Hit::key)
          .flatMap(
              key ->
                  Stream.ofNullable(
                      identity == null
                          ? key
                          : identity.of(key, identity.readings(key), Identity.Cells.NONE)))
          .iterator();
    }
  }

  private final RowTest test;
  private final boolean readsCells;
  private final ResultScanner rows;

  /** {@code columns} are the job's. */
  public ListedScan(Table table, Regions.Region region, RowTest test, List<ColumnName> columns)
      throws IOException {
    this.test = test;
    readsCells = test.needsCells();
    List<ColumnName> telling =
        test.identity().cells().stream()
            .map(cell -> new ColumnName(cell.family(), cell.qualifier()))
            .toList();
    rows =
        table.getScanner(
            readsCells
                ? ColumnReads.scan(telling, region).readAllVersions()
                : ColumnReads.scan(columns, region).setFilter(ColumnReads.firstKeyOnly()));
  }

  @Override
  protected @Nullable Stretch computeNext() {
    List<Hit> hits = new ArrayList<>();
    Map<RowTest.Verdict, Long> counts = new EnumMap<>(RowTest.Verdict.class);
    try {
      for (Result row; hits.size() < HITS_PER_STRETCH && (row = rows.next()) != null; ) {
        counts.merge(judge(row, hits), 1L, Long::sum);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(KeylessErrors.of(e));
    }
    if (counts.isEmpty()) {
      rows.close();
      return endOfData();
    }
    long foreign = counts.getOrDefault(RowTest.Verdict.FOREIGN, 0L);
    return new Stretch(
        hits,
        new RowCounts(
            counts.values().stream().mapToLong(Long::longValue).sum() - foreign,
            hits.size(),
            counts.getOrDefault(RowTest.Verdict.UNKNOWN, 0L),
            foreign));
  }

  /** Goes back through the versions of the cells, and returns what the row is now. */
  private RowTest.Verdict judge(Result row, List<Hit> hits) {
    byte[] key = row.getRow();
    long upTo = Long.MAX_VALUE;
    RowTest.Verdict now = test.judge(key, cellsOf(row, upTo));
    RowTest.Verdict then = now;
    while (readsCells && then != RowTest.Verdict.LISTED && upTo >= 0 && row.size() > 1) {
      upTo = newest(row, upTo) - 1;
      then = test.judge(key, cellsOf(row, upTo));
    }
    if (then == RowTest.Verdict.LISTED && test.spared().has(key)) {
      return RowTest.Verdict.FOREIGN;
    } else if (then == RowTest.Verdict.LISTED) {
      hits.add(new Hit(key, upTo));
    }
    return now;
  }

  private static long newest(Result row, long upTo) {
    return Stream.of(row.rawCells())
        .mapToLong(Cell::getTimestamp)
        .filter(time -> time <= upTo)
        .max()
        .orElse(0);
  }

  private static Identity.Cells cellsOf(Result row, long upTo) {
    return column -> {
      for (Cell cell :
          row.getColumnCells(Bytes.toBytes(column.family()), Bytes.toBytes(column.qualifier()))) {
        if (cell.getTimestamp() <= upTo) {
          return CellUtil.cloneValue(cell);
        }
      }
      return null;
    };
  }
}
