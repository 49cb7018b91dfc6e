package io.saltload.merge;

import io.saltload.cell.ByteSink;
import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.Varint;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a batch does to one key. Sinks may keep it.
 *
 * @param runs values and delete markers, in HBase's order
 * @param written what each slice that has the key must remember about it
 * @param isExcluded whether the batch has only listed rows for it, so that nothing may remember the
 *     key
 */
public record MergedRow(byte[] key, List<CellRun> runs, List<Written> written, boolean isExcluded) {
  public MergedRow(byte[] key, List<CellRun> runs, List<Written> written) {
    this(key, runs, written, false);
  }

  /**
   * @param slice a position in the batch
   * @param columns the number of each column that has a value, and after a map's, the qualifier. If
   *     the slice deletes the key, the number for that comes first
   * @param listed what the key list says of them: the columns, or if an undo of changes puts them
   *     back, each with the timestamp that it had
   * @param record the row as it was packed
   * @param digest of its cells, if the job writes only what has changed
   * @param indexKeys its key in each index, as a field that is empty if it has none there
   */
  public record Written(
      int slice,
      Kind kind,
      byte[] columns,
      byte[] listed,
      PackedRecord record,
      long digest,
      byte[] indexKeys) {
    static final byte[] NOT_INDEXED = new byte[0];
    static final long NO_DIGEST = 0;

    Written(int slice, Kind kind, byte[] columns, PackedRecord record) {
      this(slice, kind, columns, columns, record, NO_DIGEST, NOT_INDEXED);
    }

    Written listing(byte[] otherColumns, byte[] otherListed) {
      return new Written(slice, kind, otherColumns, otherListed, record, digest, indexKeys);
    }

    Written withIndexKeys(byte[] keys) {
      return new Written(slice, kind, columns, listed, record, digest, keys);
    }

    Written withDigest(long ofCells) {
      return new Written(slice, kind, columns, listed, record, ofCells, indexKeys);
    }

    /** What the key list gets after the key. {@code all} are the batch's columns. */
    public byte[] entry(List<ColumnName> all) {
      if (digest == NO_DIGEST && indexKeys.length == 0) {
        return listed;
      }
      ByteSink entry = new ByteSink(2 * Long.BYTES + indexKeys.length + listed.length);
      if (digest != NO_DIGEST) {
        Varint.put(entry, MergeSpec.digestNumber(all));
        entry.putBits(digest, Long.BYTES);
      }
      if (indexKeys.length > 0) {
        Varint.put(entry, MergeSpec.indexNumber(all));
        Varint.putField(entry, indexKeys);
      }
      entry.put(listed);
      return entry.copyFrom(0);
    }

    /** Like {@link #columns}, with each value after its name. */
    public byte[] cells() {
      return record.cells().rest();
    }
  }

  /** What a slice does with the key. */
  public enum Kind {
    VALUES,
    ALL_NULL,
    DELETE,
    /** Its row was rejected, so what the slice loaded before stays. */
    KEPT,
    /** The batch has no row for it, and it is in a list whose keys are left out. */
    LEFT_OUT
  }

  /** Null if the slice at this position does nothing with the key. */
  @Nullable Written writtenBy(int slice) {
    for (Written one : written) {
      if (one.slice() == slice) {
        return one;
      }
    }
    return null;
  }

  /** As HBase counts the size of cells. */
  public long bytes() {
    long bytes = 0;
    for (CellRun run : runs) {
      bytes += run.bytes();
    }
    return bytes;
  }

  /** The cells one by one. */
  public List<RowCell> cells() {
    List<RowCell> cells = new ArrayList<>();
    runs.forEach(run -> cells.addAll(run.cells()));
    return cells;
  }
}
