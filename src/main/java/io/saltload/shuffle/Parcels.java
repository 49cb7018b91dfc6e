package io.saltload.shuffle;

import io.saltload.cell.ByteSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;

/** A parcel is some records in one array, each after four bytes with its length. */
public final class Parcels {
  /** Where the first record starts. */
  static final int FIRST = Integer.BYTES;

  private Parcels() {}

  static void add(ByteSink parcel, byte[] record, int from, int length) {
    int at = parcel.extend(Math.addExact(FIRST, length));
    Bytes.putInt(parcel.array(), at, length);
    System.arraycopy(record, from, parcel.array(), at + FIRST, length);
  }

  /** Where the record after the one at {@code from} starts, which may be past the parcel's end. */
  static int next(byte[] parcel, int from) {
    return from + Bytes.toInt(parcel, from - FIRST) + FIRST;
  }

  static PackedRecord recordAt(byte[] parcel, int from) {
    return new PackedRecord(parcel, from, next(parcel, from) - FIRST);
  }

  static int count(byte[] parcel) {
    int count = 0;
    for (int from = FIRST; from < parcel.length; from = next(parcel, from)) {
      count++;
    }
    return count;
  }

  /** Each record in an array of its own. */
  public static List<byte[]> split(byte[] parcel) {
    List<byte[]> records = new ArrayList<>();
    for (int from = FIRST; from < parcel.length; from = next(parcel, from)) {
      records.add(Arrays.copyOfRange(parcel, from, next(parcel, from) - FIRST));
    }
    return records;
  }
}
