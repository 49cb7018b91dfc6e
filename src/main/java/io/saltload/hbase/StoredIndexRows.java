package io.saltload.hbase;

import io.saltload.job.CellColumn;
import io.saltload.merge.ColumnName;
import io.saltload.merge.IndexRows;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.PriorKey;
import io.saltload.merge.StoredCells;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ByteArrayComparable;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.AbstractIterator;
import org.jspecify.annotations.Nullable;

/** The rows that some slices have in one region of an index, as entries of key lists. */
public final class StoredIndexRows extends AbstractIterator<PriorKey> {
  private static final byte[] MARKER = Bytes.toBytes(CellColumn.INDEX_MARKER);

  private final IndexRows.Wanted wanted;
  private final StoredCells names;
  private final ResultScanner rows;

  public StoredIndexRows(
      Table table, Regions.Region region, MergeSpec spec, IndexRows.Wanted wanted)
      throws IOException {
    this.wanted = wanted;
    List<ColumnName> families = ColumnName.allIn(spec.families());
    names = new StoredCells(families);
    FilterList marked = new FilterList(FilterList.Operator.MUST_PASS_ONE);
    for (ColumnName family : families) {
      marked.addFilter(
          filter(
              family,
              CompareOperator.EQUAL,
              new RegexStringComparator(String.join("|", wanted.loads().keySet()))));
      marked.addFilter(
          filter(
              family, CompareOperator.LESS, new BinaryComparator(Bytes.toBytes(wanted.before()))));
    }
    rows = table.getScanner(ColumnReads.scan(families, region).setFilter(marked));
  }

  private static Filter filter(ColumnName family, CompareOperator how, ByteArrayComparable marker) {
    SingleColumnValueFilter filter =
        new SingleColumnValueFilter(Bytes.toBytes(family.family()), MARKER, how, marker);
    filter.setFilterIfMissing(true);
    return filter;
  }

  @Override
  protected @Nullable PriorKey computeNext() {
    try {
      for (Result row = rows.next(); row != null; row = rows.next()) {
        for (Cell cell : row.rawCells()) {
          Integer load =
              CellUtil.matchingQualifier(cell, MARKER)
                  ? wanted.loadOf(Bytes.toString(CellUtil.cloneValue(cell)))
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
