package io.saltload.model;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Iterator;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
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
    return proxy(Table.class, (proxy, method, arguments) -> scanner(table, (Scan) arguments[0]));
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
