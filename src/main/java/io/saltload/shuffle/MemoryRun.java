package io.saltload.shuffle;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the records of some parcels where they lie. Salted keys share long stretches, such as the
 * salt's label and a category, which a comparison would read again and again. So this is a radix
 * sort: it passes over what a group of keys shares, orders the group by its next seven bytes, and
 * does the same for each group that still ties. A group is only ordered when its turn comes, so its
 * records are still in the processor's cache when they are used.
 */
final class MemoryRun implements RecordSource {
  /** Of memory, for each record: its place and its digits, and a spare of each. */
  static final int BYTES_PER_RECORD = 4 * Long.BYTES;

  private static final int DIGITS = Long.BYTES - 1;
  private static final int FEW = 24;
  private static final int AFTER_KEY = -1;

  private final byte[][] parcels;

  /** The parcel's number in the upper half, and the record's start in the lower. */
  private final long[] places;

  /** Seven bytes of the key, then how many it has from their start, up to eight. */
  private final long[] digits;

  private final long[] sparePlaces;
  private final long[] spareDigits;
  private final int[] counts = new int[256];
  private final Deque<Group> groups = new ArrayDeque<>();
  private int next;
  private int settled;

  /** Records up to {@code end} that are in the order of their digits at {@code depth}. */
  private record Group(int end, int depth) {}

  MemoryRun(List<byte[]> parcels, int records) {
    this.parcels = parcels.toArray(byte[][]::new);
    places = new long[records];
    digits = new long[records];
    sparePlaces = new long[records];
    spareDigits = new long[records];
    int at = 0;
    for (int number = 0; number < this.parcels.length; number++) {
      at = addPlaces(number, at);
    }
    if (records > 0) {
      order(0, records, 0);
    }
  }

  private int addPlaces(int number, int first) {
    byte[] parcel = parcels[number];
    int at = first;
    for (int from = Parcels.FIRST; from < parcel.length; from = Parcels.next(parcel, from)) {
      places[at++] = (long) number << Integer.SIZE | from;
    }
    return at;
  }

  @Override
  public @Nullable PackedRecord next() {
    if (next == places.length) {
      return null;
    }
    while (next == settled) {
      refine();
    }
    long place = places[next++];
    return Parcels.recordAt(parcelOf(place), (int) place);
  }

  /** Settles the next records, or orders them further if their digits tie. */
  private void refine() {
    Group group = groups.element();
    if (next == group.end()) {
      groups.pop();
      return;
    }
    int end = next;
    while (end < group.end()
        && (end + 1 == group.end()
            || group.depth() == AFTER_KEY
            || digits[end] != digits[end + 1])) {
      end++;
    }
    if (end > next) {
      settled = end;
      return;
    }
    while (end < group.end() && digits[end] == digits[next]) {
      end++;
    }
    if ((digits[next] & 0xFF) > DIGITS) {
      order(next, end, group.depth() + DIGITS);
    } else {
      orderBySlot(next, end);
    }
  }

  private void order(int from, int to, int sharedSoFar) {
    int depth = sharedLength(from, to, sharedSoFar);
    for (int at = from; at < to; at++) {
      digits[at] = digitsAt(parcelOf(places[at]), (int) places[at], depth);
    }
    sortByDigits(from, to);
    groups.push(new Group(to, depth));
  }

  private void orderBySlot(int from, int to) {
    for (int at = from; at < to; at++) {
      digits[at] = PackedRecord.slot(parcelOf(places[at]), (int) places[at]);
    }
    sortByDigits(from, to);
    groups.push(new Group(to, AFTER_KEY));
  }

  private int sharedLength(int from, int to, int known) {
    byte[] first = parcelOf(places[from]);
    int firstStart = (int) places[from];
    int shared = PackedRecord.keyLength(first, firstStart) - known;
    int skipped = PackedRecord.KEY_OFFSET + known;
    for (int at = from + 1; at < to && shared > 0; at++) {
      byte[] other = parcelOf(places[at]);
      int start = (int) places[at];
      int length = PackedRecord.keyLength(other, start) - known;
      shared =
          Bytes.findCommonPrefix(
              first, other, shared, length, firstStart + skipped, start + skipped);
    }
    return known + shared;
  }

  private static long digitsAt(byte[] parcel, int record, int depth) {
    int left = PackedRecord.keyLength(parcel, record) - depth;
    int from = record + PackedRecord.KEY_OFFSET + depth;
    if (left > DIGITS) {
      return (Bytes.toLong(parcel, from) & ~0xFFL) | (DIGITS + 1);
    }
    long digits = 0;
    for (int at = 0; at < DIGITS; at++) {
      digits = digits << Byte.SIZE | (at < left ? parcel[from + at] & 0xFF : 0);
    }
    return digits << Byte.SIZE | left;
  }

  private void sortByDigits(int from, int to) {
    if (to - from <= FEW) {
      sortFew(from, to);
      return;
    }
    long differing = 0;
    for (int at = from; at < to; at++) {
      differing |= digits[at] ^ digits[from];
    }
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      if ((differing >>> shift & 0xFF) != 0) {
        sortByByte(from, to, shift);
      }
    }
  }

  private void sortByByte(int from, int to, int shift) {
    Arrays.fill(counts, 0);
    for (int at = from; at < to; at++) {
      counts[(int) (digits[at] >>> shift) & 0xFF]++;
    }
    int start = 0;
    for (int value = 0; value < counts.length; value++) {
      int count = counts[value];
      counts[value] = start;
      start += count;
    }
    for (int at = from; at < to; at++) {
      int goal = counts[(int) (digits[at] >>> shift) & 0xFF]++;
      spareDigits[goal] = digits[at];
      sparePlaces[goal] = places[at];
    }
    System.arraycopy(spareDigits, 0, digits, from, to - from);
    System.arraycopy(sparePlaces, 0, places, from, to - from);
  }

  private void sortFew(int from, int to) {
    for (int at = from + 1; at < to; at++) {
      long moving = digits[at];
      long place = places[at];
      int gap = at;
      for (; gap > from && Long.compareUnsigned(digits[gap - 1], moving) > 0; gap--) {
        digits[gap] = digits[gap - 1];
        places[gap] = places[gap - 1];
      }
      digits[gap] = moving;
      places[gap] = place;
    }
  }

  private byte[] parcelOf(long place) {
    return parcels[(int) (place >>> Integer.SIZE)];
  }
}
