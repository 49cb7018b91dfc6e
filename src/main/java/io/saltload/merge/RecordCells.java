package io.saltload.merge;

import io.saltload.cell.ByteSink;
import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.VarintReader;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the cells of a record. */
final class RecordCells {
  final ColumnAddress[] addresses;

  /** At the number of each family's first column, unless that is a map. */
  private final @Nullable FamilyColumns[] families;

  RecordCells(MergeSpec spec) {
    addresses = ColumnAddress.of(spec.columns(), spec.families());
    families = new FamilyColumns[addresses.length];
    for (int number = 0; number < addresses.length; ) {
      FamilyColumns family =
          addresses[number].ofMap() ? null : FamilyColumns.startingAt(addresses, number);
      families[number] = family;
      number += family == null ? 1 : family.count();
    }
  }

  /** Null unless one family has all of the columns. */
  @Nullable FamilyColumns onlyFamily() {
    FamilyColumns first = families.length == 0 ? null : families[0];
    return first != null && first.count() == addresses.length ? first : null;
  }

  /**
   * Adds the cells to the row and their names to {@code names}, and returns how many are values.
   */
  int addTo(MergedRow row, long timestamp, boolean marksNulls, VarintReader body, ByteSink names) {
    int values = 0;
    for (int number = 0; number < addresses.length; ) {
      FamilyColumns family = families[number];
      if (family == null) {
        values += addEntries(row, number++, timestamp, body, names);
      } else {
        PackedCells run = new PackedCells(row.key(), family, timestamp, marksNulls, body, names);
        if (run.count() > 0) {
          row.runs().add(run);
        }
        values += run.values();
        number += family.count();
      }
    }
    return values;
  }

  /** Returns how many entries the map has. */
  private int addEntries(
      MergedRow row, int number, long timestamp, VarintReader body, ByteSink names) {
    int entries = 0;
    for (; body.hasMore() && body.peek() == number; entries++) {
      ColumnAddress entry = addresses[body.varint()].resolve(body);
      int start = body.skipField();
      row.runs()
          .add(
              new RowCell(
                  row.key(), entry, timestamp, body.array(), start, body.position() - start));
      entry.writeName(number, names);
    }
    return entries;
  }

  /** Stands after the cells, on whatever follows them. */
  VarintReader after(PackedRecord record) {
    VarintReader body = record.cells();
    while (body.hasMore() && body.peek() < addresses.length) {
      if (addresses[body.varint()].ofMap()) {
        body.skipField();
      }
      body.skipField();
    }
    return body;
  }

  /** The later record, which also has the earlier one's values where it has none. */
  PackedRecord overlay(PackedRecord earlier, PackedRecord later) {
    Map<byte[], byte[]> cells = new TreeMap<>(Arrays::compareUnsigned);
    for (PackedRecord record : List.of(earlier, later)) {
      for (VarintReader body = record.cells(); body.hasMore(); ) {
        int from = body.position();
        int number = body.varint();
        ByteSink place = new ByteSink(Integer.BYTES);
        place.putBits(number, Integer.BYTES);
        place.put(addresses[number].resolve(body).qualifier());
        body.skipField();
        cells.put(place.copyFrom(0), Arrays.copyOfRange(body.array(), from, body.position()));
      }
    }
    ByteSink both = new ByteSink();
    both.put(later.bytes(), later.from(), later.cells().position() - later.from());
    cells.values().forEach(both::put);
    return new PackedRecord(both.array(), 0, both.length());
  }
}
