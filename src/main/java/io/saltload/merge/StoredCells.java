package io.saltload.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cell.ByteSink;
import io.saltload.shuffle.Varint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;

/** Writes cells that were read from HBase in the forms of key lists and of saved rows. */
public final class StoredCells {
  private final Map<ColumnName, Integer> numbers = new HashMap<>();
  private final int originalsNumber;
  private final ByteSink out = new ByteSink();

  /** Where a column is there twice, the first counts. */
  public StoredCells(List<ColumnName> columns) {
    originalsNumber = MergeSpec.originalsNumber(columns);
    for (int number = 0; number < columns.size(); number++) {
      numbers.putIfAbsent(columns.get(number), number);
    }
  }

  /** As in {@link MergedRow.Written#columns}. Cells of other columns are left out. */
  public byte[] names(Cell[] cells) {
    out.truncate(0);
    putNames(cells, cell -> {});
    return out.copyFrom(0);
  }

  /**
   * As in a record, with each value after its name. The names follow again with their timestamps,
   * which tell whose cells an undo puts back.
   */
  public byte[] savedRow(Cell[] cells) {
    out.truncate(0);
    putNames(
        cells,
        cell ->
            Varint.putField(
                out, cell.getValueArray(), cell.getValueOffset(), cell.getValueLength()));
    if (out.length() > 0) {
      Varint.put(out, originalsNumber);
      putNames(cells, cell -> out.putBits(cell.getTimestamp(), Long.BYTES));
    }
    return out.copyFrom(0);
  }

  /** The names of the first {@code count} columns, none of which is a map's. */
  public static byte[] firstNames(int count) {
    ByteSink names = new ByteSink();
    IntStream.range(0, count).forEach(number -> Varint.put(names, number));
    return names.copyFrom(0);
  }

  private void putNames(Cell[] cells, Consumer<Cell> afterEach) {
    for (Cell cell : cells) {
      String family = new String(CellUtil.cloneFamily(cell), UTF_8);
      byte[] qualifier = CellUtil.cloneQualifier(cell);
      Integer named = numbers.get(new ColumnName(family, new String(qualifier, UTF_8)));
      Integer number = named != null ? named : numbers.get(new ColumnName(family, null));
      if (number != null) {
        Varint.put(out, number);
        if (named == null) {
          Varint.putField(out, qualifier);
        }
        afterEach.accept(cell);
      }
    }
  }
}
