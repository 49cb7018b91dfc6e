package io.saltload.merge;

import io.saltload.job.Slice;
import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.VarintReader;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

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
    List<ColumnName> all = ColumnName.allIn(families);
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

  /**
   * What a scan of the index is to find.
   *
   * @param loads by the text of a row's marker cell, the prior load under which it is listed
   * @param before a text below which all rows are listed, or empty
   */
  public record Wanted(SortedMap<String, Integer> loads, String before) implements Serializable {
    public @Nullable Integer loadOf(String marker) {
      return loads.get(
          marker.compareTo(before) < 0 && !loads.containsKey(marker) ? loads.firstKey() : marker);
    }
  }

  public Wanted wanted(
      Collection<Slice> slices, @Nullable Slice retiredBefore, boolean areSeparate) {
    SortedMap<String, Integer> loads = new TreeMap<>();
    for (Slice slice : slices) {
      loads.put(
          (areSeparate ? slice : Slice.WHOLE).toString(),
          main.priorLoads().size() + 1 + main.slices().indexOf(slice));
    }
    return new Wanted(loads, Objects.toString(retiredBefore, ""));
  }

  /** Whether no record of the main table depends on another, as its merge has shown. */
  public boolean needsNoMerge(Tallies ofMain) {
    return main.keyRule() == MergeSpec.KeyRule.ONE_SLICE
        && main.priorLoads().stream()
            .noneMatch(
                load ->
                    load.role() == PriorLoad.Role.INDEXED || load.role() == PriorLoad.Role.LEFT_OUT)
        && IntStream.range(0, main.slices().size())
            .mapToObj(ofMain::of)
            .allMatch(tally -> tally.duplicate == 0 && tally.rejected().isEmpty());
  }

  /** Merges the main table's records, and gives {@code out} what follows for the index. */
  public KeyGrouper merging(RecordMaker out) {
    Deriver deriver = new Deriver(this, out);
    return new KeyGrouper(
        main,
        (row, prior) -> {
          for (MergedRow.Written now : row.written()) {
            if (now.kind() == MergedRow.Kind.VALUES) {
              deriver.addRow(now.record());
            }
          }
          for (PackedRecord record : prior) {
            deriver.addEarlier(record, row);
          }
        });
  }

  /** The same for records in any order, if it {@link #needsNoMerge}. */
  public Consumer<PackedRecord> oneByOne(RecordMaker out) {
    Deriver deriver = new Deriver(this, out);
    int columns = main.columns().size();
    return record -> {
      if (record.slot() == PackedRecord.KNOWN_KEY_SLOT) {
        deriver.addEarlier(record, null);
      } else if (record.cells().peek() < columns) {
        deriver.addRow(record);
      }
    };
  }

  private static final class Deriver {
    private final MergeSpec main;
    private final RecordMaker out;
    private final RecordCells cells;
    private final int position;
    private final int[] positionInLoad;
    private final List<byte[]> names;

    Deriver(IndexRows index, RecordMaker out) {
      this.out = out;
      main = index.main();
      cells = new RecordCells(main);
      position = IndexColumns.positionOf(index.table(), main.indexes());
      positionInLoad =
          main.priorLoads().stream()
              .mapToInt(load -> IndexColumns.positionOf(index.table(), load.indexes()))
              .toArray();
      // A marker for a column that the row lacks does no harm.
      names =
          index.spec().priorLoads().stream()
              .map(load -> StoredCells.firstNames(load.columns().size()))
              .toList();
    }

    void addRow(PackedRecord record) {
      if (position >= 0) {
        VarintReader rows = cells.after(record);
        rows.varint();
        VarintReader own = field(rows, position);
        if (own.hasMore()) {
          out.indexRow(own, record.slot() - 1, ProbeSample.hashOf(record.key()));
        }
      }
    }

    /** {@code row} is null where no row is rejected. */
    void addEarlier(PackedRecord record, @Nullable MergedRow row) {
      VarintReader entry = record.body();
      int number = entry.varint();
      if (positionInLoad[number] < 0) {
        return;
      }
      PriorLoad load = main.priorLoads().get(number);
      VarintReader key =
          field(
              new VarintReader(PriorLoad.readIndexKeys(load.columns(), entry), 0),
              positionInLoad[number]);
      MergedRow.Written now = row == null ? null : row.writtenBy(load.replacedBy());
      boolean replaces = load.role() == PriorLoad.Role.REPLACED;
      boolean stays =
          replaces
              ? now != null && now.kind() == MergedRow.Kind.KEPT
              : load.role() == PriorLoad.Role.INDEXED
                  && now == null
                  && (row == null || !row.isExcluded());
      if (key.hasMore() && (stays || replaces)) {
        out.priorKey(
            new PriorKey(stays ? main.priorLoads().size() : number, key.rest(), names.get(number)));
      }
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
