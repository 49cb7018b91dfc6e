package io.saltload.shuffle;

import io.saltload.cell.ByteSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;

/**
 * A parcel is some records in one array, each after four bytes with its length. It crosses the
 * shuffle as a Spark SQL row, with a checksum, since not every codec of Spark's has one.
 */
public final class Parcels {
  /** Where the first record starts. */
  static final int FIRST = Integer.BYTES;

  public static final int FIELDS_IN_ROW = 2;

  private Parcels() {}

  static InternalRow toRow(ByteSink parcel, UnsafeRowWriter row) {
    row.reset();
    row.write(0, parcel.array(), 0, parcel.length());
    row.write(1, checksum(parcel.array(), parcel.length()));
    return row.getRow();
  }

  static byte[] fromRow(InternalRow row) throws IOException {
    return checked(row.getBinary(0), row.getInt(1));
  }

  static int checksum(byte[] parcel, int length) {
    CRC32 crc = new CRC32();
    crc.update(parcel, 0, length);
    return (int) crc.getValue();
  }

  static byte[] checked(byte[] parcel, int checksum) throws IOException {
    if (checksum(parcel, parcel.length) != checksum) {
      throw new IOException("Rows were damaged in Spark's shuffle or on an executor's disk");
    }
    return parcel;
  }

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

  public static void forEach(InternalRow row, Consumer<PackedRecord> action) {
    try {
      byte[] parcel = fromRow(row);
      for (int from = FIRST; from < parcel.length; from = next(parcel, from)) {
        action.accept(recordAt(parcel, from));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Each record in an array of its own. */
  public static List<byte[]> split(InternalRow row) throws IOException {
    byte[] parcel = fromRow(row);
    List<byte[]> records = new ArrayList<>();
    for (int from = FIRST; from < parcel.length; from = next(parcel, from)) {
      records.add(Arrays.copyOfRange(parcel, from, next(parcel, from) - FIRST));
    }
    return records;
  }
}
