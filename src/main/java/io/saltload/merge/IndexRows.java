package io.saltload.merge;

import io.saltload.job.Slice;
import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.VarintReader;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Derives the input of one index's merge from the merged rows of the main table: the rows that they
 * now have there, and the keys that they had.
 *
 * @param spec that of the index. Its prior loads are the main table's, then one for the rows that
 *     stay, then one for each slice's rows that a scan finds
 */
public record IndexRows(String table, MergeSpec main, MergeSpec spec) implements Serializable {
  /** {@code families} are those of the index table. */
  public static IndexRows of(String table, MergeSpec main, List<MergeSpec.Family> families) {
    List<PriorLoad> loads = new ArrayList<>();
    for (PriorLoad load : main.priorLoads()) {
      loads.add(replaced(load.timestamp(), load.replacedBy(), columnsOf(table, load.indexes())));
    }
    loads.add(
        new PriorLoad(PriorLoad.Role.LEFT_OUT, "", Slice.WHOLE, 0, 0, List.of(), 0, List.of()));
    List<ColumnName> all =
        families.stream().map(family -> new ColumnName(family.name(), null)).toList();
    for (int slice = 0; slice < main.slices().size(); slice++) {
      loads.add(replaced(main.firstTimestamp() - 1, slice, all));
    }
    return new IndexRows(
        table,
        main,
        new MergeSpec(
            main.slices(),
            main.firstTimestamp(),
            columnsOf(table, main.indexes()),
            families,
            MergeSpec.KeyRule.ONE_SLICE,
            main.marksNulls(),
            loads,
            null,
            List.of()));
  }

  private static PriorLoad replaced(long timestamp, int by, List<ColumnName> columns) {
    return new PriorLoad(
        PriorLoad.Role.REPLACED,
        "",
        Slice.WHOLE,
        timestamp,
        by,
        columns,
        columns.size(),
        List.of());
  }

  private static List<ColumnName> columnsOf(String table, List<IndexColumns> indexes) {
    int position = IndexColumns.positionOf(table, indexes);
    return position < 0 ? List.of() : indexes.get(position).columns();
  }

  /** By the text of their marker cell, the prior loads under which these slices' rows are found. */
  public Map<String, Integer> scanLoads(Collection<Slice> slices, boolean areSeparate) {
    Map<String, Integer> loads = new TreeMap<>();
    for (Slice slice : slices) {
      loads.put(
          (areSeparate ? slice : Slice.WHOLE).toString(),
          main.priorLoads().size() + 1 + main.slices().indexOf(slice));
    }
    return loads;
  }

  /** Merges the main table's records, and gives {@code out} what follows for the index. */
  public KeyGrouper into(RecordMaker out) {
    RecordCells cells = new RecordCells(main);
    int position = IndexColumns.positionOf(table, main.indexes());
    int[] positions =
        main.priorLoads().stream()
            .mapToInt(load -> IndexColumns.positionOf(table, load.indexes()))
            .toArray();
    // A marker for a column that the row lacks does no harm.
    List<byte[]> names =
        spec.priorLoads().stream()
            .map(load -> StoredCells.firstNames(load.columns().size()))
            .toList();
    return new KeyGrouper(
        main,
        (row, prior) -> {
          for (MergedRow.Written now : row.written()) {
            if (position >= 0 && now.kind() == MergedRow.Kind.VALUES) {
              VarintReader rows = cells.after(now.record());
              rows.varint();
              VarintReader own = field(rows, position);
              if (own.hasMore()) {
                out.indexRow(own, now.slice(), ProbeSample.hashOf(row.key()));
              }
            }
          }
          for (PackedRecord record : prior) {
            VarintReader entry = record.body();
            int number = entry.varint();
            if (positions[number] >= 0) {
              addEarlier(
                  row,
                  number,
                  field(
                      new VarintReader(main.priorLoads().get(number).readIndexKeys(entry), 0),
                      positions[number]),
                  names.get(number),
                  out);
            }
          }
        });
  }

  private void addEarlier(
      MergedRow row, int number, VarintReader key, byte[] names, RecordMaker out) {
    PriorLoad load = main.priorLoads().get(number);
    MergedRow.Written now = row.writtenBy(load.replacedBy());
    boolean replaces = load.role() == PriorLoad.Role.REPLACED;
    boolean stays =
        replaces
            ? now != null && now.kind() == MergedRow.Kind.KEPT
            : load.role() == PriorLoad.Role.INDEXED && now == null;
    if (key.hasMore() && (stays || replaces)) {
      out.priorKey(new PriorKey(stays ? main.priorLoads().size() : number, key.rest(), names));
    }
  }

  /** The content of the field at this position, which is empty if there is none. */
  private static VarintReader field(VarintReader fields, int position) {
    int start = fields.position();
    for (int at = 0; at <= position && fields.hasMore(); at++) {
      start = fields.skipField();
    }
    return new VarintReader(fields.array(), start, fields.position());
  }
}
