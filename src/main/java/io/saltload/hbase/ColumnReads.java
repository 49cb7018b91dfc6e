package io.saltload.hbase;

import io.saltload.merge.ColumnName;
import io.saltload.merge.Probe;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.TimestampsFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;

/** Builds reads of a job's columns and no others. Each is bounded in bytes. */
public final class ColumnReads {
  private static final int KEYS_PER_CALL = 100;

  /** Gives the first cell that a scan of a table finds. */
  public interface Finder {
    Optional<Probe> first(Scan scan) throws IOException;
  }

  private ColumnReads() {}

  /** The server cuts a scan's answers off at a size, where a batch of Gets brings all at once. */
  public static Scan scan(List<ColumnName> columns) {
    Scan scan = new Scan().setCacheBlocks(false);
    restrict(columns, scan::addFamily, scan::addColumn);
    return scan;
  }

  public static Scan scan(List<ColumnName> columns, Regions.Region region) {
    return scan(columns).withStartRow(region.start()).withStopRow(region.end());
  }

  private static void restrict(
      List<ColumnName> columns, Consumer<byte[]> family, BiConsumer<byte[], byte[]> column) {
    Set<String> whole =
        columns.stream()
            .filter(c -> c.qualifier() == null)
            .map(ColumnName::family)
            .collect(Collectors.toSet());
    whole.forEach(name -> family.accept(Bytes.toBytes(name)));
    columns.stream()
        .filter(c -> !whole.contains(c.family()))
        .forEach(c -> column.accept(Bytes.toBytes(c.family()), Bytes.toBytes(c.qualifier())));
  }

  /** The newest cells of the rows, without their values. */
  public static List<Probe> cellsOf(Table table, Collection<byte[]> keys, List<ColumnName> columns)
      throws IOException {
    List<Probe> cells = new ArrayList<>();
    for (List<byte[]> some : Lists.partition(List.copyOf(keys), KEYS_PER_CALL)) {
      List<Get> gets = new ArrayList<>();
      for (byte[] key : some) {
        Get get = new Get(key).setFilter(new KeyOnlyFilter()).setCacheBlocks(false);
        restrict(columns, get::addFamily, get::addColumn);
        gets.add(get);
      }
      for (Result row : table.get(gets)) {
        Stream.ofNullable(row.rawCells())
            .flatMap(Arrays::stream)
            .forEach(cell -> cells.add(probeOf(cell)));
      }
    }
    return cells;
  }

  /** It visits the scan's regions one by one. */
  public static Finder in(Table table) {
    return scan -> {
      try (ResultScanner rows = table.getScanner(scan.setOneRowLimit())) {
        return Optional.ofNullable(rows.next()).map(row -> probeOf(row.rawCells()[0]));
      }
    };
  }

  public static Optional<Probe> firstCell(Finder table, Scan scan) throws IOException {
    return table.first(scan.setFilter(firstKeyOnly()));
  }

  /** A cell of that time which no newer one hides. */
  public static Optional<Probe> visibleAt(Finder table, List<ColumnName> columns, long timestamp)
      throws IOException {
    // HBase skips most files for this, but it also finds older versions.
    if (firstCell(table, scan(columns).setTimestamp(timestamp)).isEmpty()) {
      return Optional.empty();
    }
    // The first filter passes only the newest version of each column on to the second.
    FilterList newest =
        new FilterList(
            new ColumnPaginationFilter(Integer.MAX_VALUE, 0),
            new TimestampsFilter(List.of(timestamp)));
    return table.first(scan(columns).setTimeRange(timestamp, Long.MAX_VALUE).setFilter(newest));
  }

  /**
   * Whether the families have a cell or marker in those times, even one that no reader is shown.
   */
  public static boolean storesIn(Finder table, List<ColumnName> columns, long from, long to)
      throws IOException {
    return firstCell(table, rawScan(columns).setTimeRange(from, to + 1)).isPresent();
  }

  public static boolean hasUpTo(Finder table, List<ColumnName> columns, long timestamp)
      throws IOException {
    return firstCell(table, scan(columns).setTimeRange(0, timestamp + 1)).isPresent();
  }

  /** Only a raw scan shows delete markers, and it cannot name columns. */
  static Scan rawScan(List<ColumnName> columns) {
    return scan(columns.stream().map(ColumnName::wholeFamily).toList()).setRaw(true);
  }

  /** Each byte of the qualifier is kept apart, also where it is no UTF-8. */
  static ColumnName columnOf(Cell cell) {
    byte[] qualifier = CellUtil.cloneQualifier(cell);
    String text = Bytes.toString(qualifier);
    return new ColumnName(
        Bytes.toString(CellUtil.cloneFamily(cell)),
        text.indexOf('\uFFFD') < 0 ? text : Bytes.toStringBinary(qualifier));
  }

  static FilterList firstKeyOnly() {
    return new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter());
  }

  static Probe probeOf(Cell cell) {
    return new Probe(
        CellUtil.cloneRow(cell),
        Bytes.toString(CellUtil.cloneFamily(cell)),
        CellUtil.cloneQualifier(cell),
        cell.getTimestamp());
  }
}
