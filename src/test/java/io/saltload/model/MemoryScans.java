package io.saltload.model;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.util.Bytes;

/** Lets the real sinks scan a {@link MemoryTable} through HBase's own interface. */
final class MemoryScans {
  private MemoryScans() {}

  static Table of(MemoryTable table) {
    return proxy(
        Table.class,
        (proxy, method, arguments) ->
            arguments[0] instanceof Scan scan
                ? scanner(table, scan)
                : delete(table, (List<?>) arguments[0]));
  }

  private static Object delete(MemoryTable table, List<?> deletes) {
    for (Object delete : deletes) {
      ((Delete) delete)
          .getFamilyCellMap().values().stream()
              .flatMap(List::stream)
              .forEach(
                  marker ->
                      table.add(
                          new MemoryTable.Entry(
                              Bytes.toString(CellUtil.cloneRow(marker)),
                              Bytes.toString(CellUtil.cloneFamily(marker)),
                              Bytes.toString(CellUtil.cloneQualifier(marker)),
                              marker.getTimestamp(),
                              null)));
    }
    return null;
  }

  private static ResultScanner scanner(MemoryTable table, Scan scan) {
    Iterator<Result> rows =
        table.keys().stream()
            .filter(key -> isWanted(Bytes.toBytes(key), scan))
            .map(
                key ->
                    entries(table, key, scan)
                        .map(MemoryScans::cell)
                        .filter(cell -> isWanted(cell, scan)))
            // The only list of filters that must all pass keeps a row's first cell.
            .map(
                cells ->
                    cells
                        .limit(
                            scan.getFilter() instanceof FilterList list
                                    && list.getOperator() == FilterList.Operator.MUST_PASS_ALL
                                ? 1
                                : Long.MAX_VALUE)
                        .toList())
            .filter(cells -> !cells.isEmpty())
            .map(Result::create)
            .toList()
            .iterator();
    return proxy(
        ResultScanner.class,
        (proxy, method, arguments) ->
            method.getName().equals("next") && rows.hasNext() ? rows.next() : null);
  }

  private static Stream<MemoryTable.Entry> entries(MemoryTable table, String key, Scan scan) {
    if (scan.getMaxVersions() > 1 && !scan.isRaw()) {
      return table.versions(key).stream().sorted(Comparator.comparing(MemoryTable.Entry::address));
    }
    return scan.isRaw()
        ? table.raw(key).stream()
            .filter(entry -> scan.getTimeRange().withinTimeRange(entry.timestamp()))
        : table.visible(key, scan.getTimeRange()::withinTimeRange).stream();
  }

  private static boolean isWanted(byte[] key, Scan scan) {
    Filter filter = scan.getFilter();
    if (filter instanceof RowFilter row) {
      return row.getComparator().compareTo(key) == 0;
    }
    return !(filter instanceof MultiRowRangeFilter ranges)
        || ranges.getRowRanges().stream().anyMatch(range -> range.contains(key));
  }

  private static boolean isWanted(Cell cell, Scan scan) {
    byte[] family = CellUtil.cloneFamily(cell);
    Set<byte[]> qualifiers = scan.getFamilyMap().get(family);
    return qualifiers == null
        ? scan.getFamilyMap().containsKey(family)
        : qualifiers.contains(CellUtil.cloneQualifier(cell));
  }

  static Cell cell(MemoryTable.Entry cell) {
    KeyValue.Type marker =
        cell.qualifier() == null ? KeyValue.Type.DeleteFamily : KeyValue.Type.DeleteColumn;
    return new KeyValue(
        Bytes.toBytes(cell.key()),
        Bytes.toBytes(cell.family()),
        Bytes.toBytes(Objects.toString(cell.qualifier(), "")),
        cell.timestamp(),
        cell.value() == null ? marker : KeyValue.Type.Put,
        Bytes.toBytes(Objects.toString(cell.value(), "")));
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
