package io.saltload.merge;

import java.util.Arrays;

/** A family's mapped columns, other than a map. Their numbers follow each other. */
public final class FamilyColumns {
  private final int firstNumber;
  private final ColumnAddress[] addresses;
  private final long qualifierBytes;

  private FamilyColumns(ColumnAddress[] all, int from, int to) {
    firstNumber = from;
    addresses = Arrays.copyOfRange(all, from, to);
    qualifierBytes = Arrays.stream(addresses).mapToLong(column -> column.qualifier().length).sum();
  }

  /** Those from the column {@code first} on, for as long as they are in HBase's order. */
  static FamilyColumns startingAt(ColumnAddress[] all, int first) {
    int end = first + 1;
    while (end < all.length
        && !all[end].ofMap()
        && all[end].familyIndex() == all[first].familyIndex()
        && Arrays.compareUnsigned(all[end - 1].qualifier(), all[end].qualifier()) < 0) {
      end++;
    }
    return new FamilyColumns(all, first, end);
  }

  public int count() {
    return addresses.length;
  }

  public byte[] qualifier(int position) {
    return addresses[position].qualifier();
  }

  int firstNumber() {
    return firstNumber;
  }

  ColumnAddress address(int position) {
    return addresses[position];
  }

  long qualifierBytes() {
    return qualifierBytes;
  }
}
