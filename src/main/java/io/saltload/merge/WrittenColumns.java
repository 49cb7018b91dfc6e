package io.saltload.merge;

import io.saltload.shuffle.VarintReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks up the columns in which a slice's row has values. A map can give it millions. */
final class WrittenColumns {

  private final ColumnAddress[] addresses;
  private final List<ColumnAddress> sorted = new ArrayList<>();
  private MergedRow.@Nullable Written listed;

  WrittenColumns(ColumnAddress[] addresses) {
    this.addresses = addresses;
  }

  /** {@code row} is null if the slice does not have the key. */
  boolean has(MergedRow.@Nullable Written row, ColumnAddress column) {
    if (row == null) {
      return false;
    }
    if (!row.equals(listed)) {
      list(row);
    }
    return Collections.binarySearch(sorted, column, ColumnAddress.ORDER) >= 0;
  }

  private void list(MergedRow.Written row) {
    listed = row;
    sorted.clear();
    for (VarintReader names = new VarintReader(row.columns(), 0); names.hasMore(); ) {
      int number = names.varint();
      if (number < addresses.length) {
        sorted.add(addresses[number].resolve(names));
      }
    }
    sorted.sort(ColumnAddress.ORDER);
  }
}
