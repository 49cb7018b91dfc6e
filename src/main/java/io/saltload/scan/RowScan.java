package io.saltload.scan;

import io.saltload.api.Lookup;
import io.saltload.job.Target.Family;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.rowkey.KeyRange;
import io.saltload.rowkey.KeySelection;
import io.saltload.scan.ScanColumn.InCells;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.FamilyFilter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a lookup from HBase, decoded. */
public final class RowScan implements Closeable {
  /** What all ranges together may hold of rows that are fetched and not yet used. */
  private static final long BUFFER_BYTES = 64L << 20;

  private final TableView view;
  private final KeySelection selection;
  private final Set<String> givenColumns;
  private final List<ScanColumn> columns;
  private final MergedRanges rows = new MergedRanges();

  /**
   * How much each request to a region server brings.
   *
   * @param caching rows, or pieces of rows
   * @param batch cells in a piece, or 0 for whole rows
   */
  public record Fetch(int caching, int batch) {}

  public RowScan(TableView view, Lookup lookup, List<String> columnNames) {
    this.view = view;
    this.selection = lookup.selection();
    this.givenColumns = lookup.values().keySet();
    this.columns = columnNames.stream().map(view::column).toList();
  }

  public List<String> names() {
    return columns.stream().map(ScanColumn::name).toList();
  }

  public void open(Table table, Fetch fetch) throws IOException {
    List<KeyRange> ranges = selection.ranges();
    Scan settings =
        new Scan()
            .setCaching(fetch.caching())
            .setMaxResultSize(Math.min(BUFFER_BYTES / ranges.size(), BUFFER_BYTES / 32));
    if (fetch.batch() > 0) {
      settings.setBatch(fetch.batch());
    }
    for (Family family : view.job().target().families()) {
      settings.addFamily(Bytes.toBytes(family.name()));
    }
    if (!names().containsAll(view.names(true))) {
      settings.setFilter(onlyNeededCells());
    }
    for (KeyRange range : ranges) {
      rows.add(table, settings, range);
    }
  }

  /** The next row's values in the order of {@link #names}, or null after the last row. */
  public @Nullable List<@Nullable Object> next() throws IOException {
    for (Result row = rows.next(); row != null; row = rows.next()) {
      if (matches(row)) {
        return view.read(row, columns);
      }
    }
    return null;
  }

  /** The first cell comes too, or a row whose chosen columns are all NULL would go unseen. */
  private FilterList onlyNeededCells() {
    List<ScanColumn> needed = new ArrayList<>(columns);
    givenColumns.forEach(name -> view.find(name).ifPresent(needed::add));
    FilterList any = new FilterList(FilterList.Operator.MUST_PASS_ONE, new FirstKeyOnlyFilter());
    for (ScanColumn column : needed) {
      if (column instanceof InCells cells) {
        any.addFilter(
            cells.fillsFamily()
                ? new FamilyFilter(CompareOperator.EQUAL, new BinaryComparator(cells.family()))
                : new QualifierFilter(
                    CompareOperator.EQUAL, new BinaryComparator(cells.qualifier())));
      }
    }
    return any;
  }

  private boolean matches(Result row) {
    return switch (selection.match(row.getRow())) {
      case YES -> true;
      case NO -> false;
      case UNCLEAR -> cellsMatch(row);
    };
  }

  /** Where the key alone cannot tell 12 then 34 from 123 then 4, the row's cells can. */
  private boolean cellsMatch(Result row) {
    List<String> untold = new ArrayList<>(selection.unreached());
    untold.retainAll(List.of(KeySelection.SLICE));
    for (String name : givenColumns) {
      if (!(view.find(name).orElse(null) instanceof InCells cells) || !cells.holdsValue(row)) {
        untold.add(name);
      } else if (!selection.agreesWith(name, cells.read(row))) {
        return false;
      }
    }
    if (!untold.isEmpty() && !selection.isExact()) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "The key %s could be split in more than one way, and no cell holds %s."
              .formatted(
                  Printable.shortened(Printable.bytes(row.getRow())), String.join(" and ", untold)),
          "Store the column in a family too, or give the layout a separator.");
    }
    return true;
  }

  @Override
  public void close() {
    rows.close();
  }
}
