package io.saltload.merge;

import io.saltload.job.Slice;
import io.saltload.shuffle.VarintReader;
import java.io.Serializable;
import java.util.List;

/**
 * Another load, whose key list is sorted along with a batch's rows.
 *
 * @param job the name of the job that it belongs to, or empty if that is the batch's
 * @param timestamp that of its cells, which the markers that remove them get
 * @param replacedBy the position of the batch's slice that takes its place, if any
 * @param columns what the column numbers in its key list stand for
 * @param mappedColumns how many of those are the job's. The rest go only if their row does
 * @param indexes those whose keys its list has
 */
public record PriorLoad(
    Role role,
    String job,
    Slice slice,
    long timestamp,
    int replacedBy,
    List<ColumnName> columns,
    int mappedColumns,
    List<IndexColumns> indexes)
    implements Serializable {

  /** Why the batch needs the load's keys. */
  public enum Role {
    /** What it wrote and the batch does not write is removed. */
    REPLACED,
    /** An earlier slice of changes: removing one of its keys would lose its values too. */
    HISTORY,
    /**
     * An undo of changes: the cells that it put back have its timestamp, whichever slice's they
     * are.
     */
    PUT_BACK,
    /** Another slice or job that owns its keys, so that the batch may not write them. */
    OWNER,
    /** A later slice or another job: its keys are left out. */
    LEFT_OUT,
    /** It tells only which index rows belong to rows that are now rejected. */
    INDEXED,
    /** No load, but the rows in which others have written or deleted cells since the last. */
    OVERWRITTEN
  }

  public static PriorLoad ofOverwrittenRows() {
    return new PriorLoad(Role.OVERWRITTEN, "", Slice.WHOLE, 0, 0, List.of(), 0, List.of());
  }

  /** Reads the start of one of its entries, up to the columns. */
  long readDigest(VarintReader entry) {
    long digest = readOnlyDigest(columns, entry);
    if (readIf(MergeSpec.indexNumber(columns), entry)) {
      entry.skipField();
    }
    return digest;
  }

  /** The same, for {@link MergedRow.Written#indexKeys}. */
  static byte[] readIndexKeys(List<ColumnName> columns, VarintReader entry) {
    readOnlyDigest(columns, entry);
    return readIf(MergeSpec.indexNumber(columns), entry)
        ? entry.field()
        : MergedRow.Written.NOT_INDEXED;
  }

  private static long readOnlyDigest(List<ColumnName> columns, VarintReader entry) {
    return readIf(MergeSpec.digestNumber(columns), entry)
        ? entry.fixedLong()
        : MergedRow.Written.NO_DIGEST;
  }

  private static boolean readIf(int number, VarintReader entry) {
    return entry.hasMore() && entry.peek() == number && entry.varint() == number;
  }
}
