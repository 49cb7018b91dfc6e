package io.saltload.hbase;

import io.saltload.job.CellColumn;
import io.saltload.merge.ColumnName;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.PriorKey;
import io.saltload.merge.StoredCells;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.AbstractIterator;
import org.jspecify.annotations.Nullable;

/** The rows that some slices have in one region of an index, as entries of key lists. */
public final class StoredIndexRows extends AbstractIterator<PriorKey> {
  private static final byte[] MARKER = Bytes.toBytes(CellColumn.INDEX_MARKER);

  private final Map<String, Integer> loads;
  private final StoredCells names;
  private final ResultScanner rows;

  /** {@code loads} gives the {@link PriorKey#load} for each wanted text of the marker cell. */
  public StoredIndexRows(
      Table table, Regions.Region region, MergeSpec spec, Map<String, Integer> loads)
      throws IOException {
    this.loads = loads;
    List<ColumnName> families =
        spec.families().stream().map(family -> new ColumnName(family.name(), null)).toList();
    names = new StoredCells(families);
    FilterList marked = new FilterList(FilterList.Operator.MUST_PASS_ONE);
    for (ColumnName family : families) {
      SingleColumnValueFilter filter =
          new SingleColumnValueFilter(
              Bytes.toBytes(family.family()),
              MARKER,
              CompareOperator.EQUAL,
              new RegexStringComparator(String.join("|", loads.keySet())));
      filter.setFilterIfMissing(true);
      marked.addFilter(filter);
    }
    rows = table.getScanner(ColumnReads.scan(families, region).setFilter(marked));
  }

  @Override
  protected @Nullable PriorKey computeNext() {
    try {
      for (Result row = rows.next(); row != null; row = rows.next()) {
        for (Cell cell : row.rawCells()) {
          Integer load =
              CellUtil.matchingQualifier(cell, MARKER)
                  ? loads.get(Bytes.toString(CellUtil.cloneValue(cell)))
                  : null;
          if (load != null) {
            return new PriorKey(load, row.getRow(), names.names(row.rawCells()));
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    rows.close();
    return endOfData();
  }
}
