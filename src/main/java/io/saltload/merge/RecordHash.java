package io.saltload.merge;

import io.saltload.shuffle.PackedRecord;
import java.util.zip.CRC32;

/** A quick 64-bit hash. Sums of it compare sets of records, in whatever order they came. */
final class RecordHash {
  private final CRC32 crc = new CRC32();

  /** Leaves out the slot, so that a slice has one checksum in whichever batch it is loaded. */
  long ofRecord(byte[] bytes, int from, int to) {
    crc.reset();
    crc.update(bytes, from + PackedRecord.KEY_OFFSET, to - from - PackedRecord.KEY_OFFSET);
    // A CRC is linear, so without this, two rows that swap a value could keep their sum.
    long mixed = (crc.getValue() + 1) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }
}
