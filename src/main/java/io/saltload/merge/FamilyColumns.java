package io.saltload.merge;

import java.util.Arrays;
import java.util.IntSummaryStatistics;

/** A family's mapped columns, other than a map. Their numbers follow each other. */
public final class FamilyColumns {
  private final int firstNumber;
  private final ColumnAddress[] addresses;
  private final byte[][] qualifiers;
  private final int[] sharedWithLast;
  private final long qualifierBytes;
  private final int longestQualifier;

  private FamilyColumns(ColumnAddress[] all, int from, int to) {
    firstNumber = from;
    addresses = Arrays.copyOfRange(all, from, to);
    qualifiers = Arrays.stream(addresses).map(ColumnAddress::qualifier).toArray(byte[][]::new);
    sharedWithLast = new int[qualifiers.length];
    for (int at = 1; at < qualifiers.length; at++) {
      sharedWithLast[at] = Arrays.mismatch(qualifiers[at - 1], qualifiers[at]);
    }
    IntSummaryStatistics lengths =
        Arrays.stream(qualifiers).mapToInt(qualifier -> qualifier.length).summaryStatistics();
    qualifierBytes = lengths.getSum();
    longestQualifier = lengths.getMax();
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
    return qualifiers[position];
  }

  /** How many leading bytes a qualifier has in common with an earlier one. */
  public int shared(int earlier, int position) {
    return position == earlier + 1
        ? sharedWithLast[position]
        : Arrays.mismatch(qualifiers[earlier], qualifiers[position]);
  }

  int firstNumber() {
    return firstNumber;
  }

  ColumnAddress address(int position) {
    return addresses[position];
  }

  int longestQualifier() {
    return longestQualifier;
  }

  long qualifierBytes() {
    return qualifierBytes;
  }
}
