package io.saltload.merge;

import io.saltload.cell.ByteSink;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.Values;
import io.saltload.exclusion.ListedRows;
import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.Varint;
import io.saltload.shuffle.VarintReader;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns one map task's input into records, and accounts for each row that it was given. */
public final class RecordMaker {
  /** Where the records go. The buffer is reused after each call. */
  public interface Output {
    void toKey(byte[] key, ByteSink record);

    /** For counts and rejected rows, which {@link SideRecords} reads. */
    void toSide(ByteSink record);
  }

  private final Output out;
  private final long[] read;
  private final long[] checksums;
  private final long[] omitted;
  private final long[] upserts;
  private final long[][] nulls;
  private final ByteSink record = new ByteSink();
  private final RecordHash hash = new RecordHash();

  public RecordMaker(int slices, Output out) {
    this.out = out;
    read = new long[slices];
    checksums = new long[slices];
    omitted = new long[slices];
    upserts = new long[slices];
    nulls = new long[slices][0];
  }

  /** Takes each row of the source with the position of its slice. */
  public ObjIntConsumer<Values> sourceRows(SourceEncoding encoding) {
    ObjIntConsumer<Values> others = writtenRows(encoding);
    ListedRows list = encoding.listed();
    if (list == null) {
      return others;
    }
    Predicate<Values> isListed = list.inSource(encoding.job().columns());
    RowPacker packer = new RowPacker(encoding);
    int excludeNumber = MergeSpec.excludeNumber(ColumnName.of(encoding.job()));
    return (row, slice) -> {
      if (isListed.test(row)) {
        exclude(packer, row, slice, excludeNumber);
      } else {
        others.accept(row, slice);
      }
    };
  }

  /** Its key and rank still go to their task, so that no duplicate which it outranks can win. */
  private void exclude(RowPacker packer, Values row, int slice, int excludeNumber) {
    read[slice]++;
    byte[] key;
    try {
      key = packer.packKey(row, slice, record);
    } catch (UnfitValue noKey) {
      SideRecords.packExcluded(slice, record);
      out.toSide(record);
      return;
    }
    int cellsFrom = record.length();
    try {
      packer.packCells(row, key, record);
    } catch (UnfitValue unfitCell) {
      record.truncate(cellsFrom);
      packer.packRejection(record);
    }
    // The slice's checksum stays what it is without the list, so that it still knows a withdrawn
    // load.
    omitted[slice] += hash.ofRecord(record.array(), 0, record.length());
    record.truncate(cellsFrom);
    Varint.put(record, excludeNumber);
    omitted[slice] -= hash.ofRecord(record.array(), 0, record.length());
    send(key, slice);
  }

  private ObjIntConsumer<Values> writtenRows(SourceEncoding encoding) {
    RowPacker packer = new RowPacker(encoding);
    int width = encoding.job().sourceWidth();
    Arrays.setAll(nulls, slice -> new long[width]);
    return (row, slice) -> {
      read[slice]++;
      try {
        byte[] key = packer.packKey(row, slice, record);
        int cellsFrom = record.length();
        try {
          packer.packCells(row, key, record);
        } catch (UnfitValue reason) {
          // The key still goes to its task, so that the rejected row neither removes the row that
          // was loaded before nor lets a duplicate that it outranks win.
          record.truncate(cellsFrom);
          packer.packRejection(record);
          send(key, slice);
          throw reason;
        }
        send(key, slice);
        if (!packer.deletes(row)) {
          upserts[slice]++;
          packer.countNulls(row, nulls[slice]);
        }
      } catch (UnfitValue reason) {
        SideRecords.packRejected(encoding, slice, row, reason, record);
        out.toSide(record);
      }
    };
  }

  /** A row that an earlier load saved. Of several with one key, that of the first load wins. */
  public void savedRow(PriorKey row, @Nullable ListedEntries listed) {
    read[0]++;
    PackedRecord.begin(record, row.key(), 1);
    Varint.put(record, 0);
    Varint.put(record, Integer.BYTES);
    record.putBits(Integer.MAX_VALUE - row.load(), Integer.BYTES);
    if (listed != null && listed.leavesOut(row)) {
      Varint.put(record, MergeSpec.excludeNumber(listed.columns()));
    } else {
      record.put(row.columns());
    }
    send(row.key(), 0);
  }

  /** {@code row} has a key and cells. Two that come from different main keys are found to be so. */
  void indexRow(VarintReader row, int slice, long ofMainKey) {
    read[slice]++;
    byte[] key = row.field();
    PackedRecord.begin(record, key, slice + 1);
    Varint.put(record, Integer.BYTES);
    record.putBits(ofMainKey, Integer.BYTES);
    Varint.put(record, 0);
    record.put(row.rest());
    send(key, slice);
  }

  public void priorKey(PriorKey prior) {
    PackedRecord.begin(record, prior.key(), PackedRecord.KNOWN_KEY_SLOT);
    Varint.put(record, prior.load());
    record.put(prior.columns());
    out.toKey(prior.key(), record);
  }

  /** Sends what was read, for the driver to compare with what was sorted. */
  public void finish() {
    for (int slice = 0; slice < read.length; slice++) {
      if (read[slice] > 0) {
        SideRecords.packCount(slice, read[slice], checksums[slice], omitted[slice], record);
        out.toSide(record);
        SideRecords.packNulls(slice, upserts[slice], nulls[slice], record);
        out.toSide(record);
      }
    }
  }

  private void send(byte[] key, int slice) {
    checksums[slice] += hash.ofRecord(record.array(), 0, record.length());
    out.toKey(key, record);
  }
}
