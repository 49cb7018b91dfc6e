package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.RunFiles;
import io.saltload.merge.ColumnName;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.PriorLoad;
import io.saltload.source.SourceSlice;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that one Spark job is to do to the table. Running, previewing and verifying a slice start
 * from the same plan, so they cannot disagree about what the slice means.
 *
 * @param firstTimestamp of the first slice's cells; each further slice is a millisecond later
 * @param marksNulls whether a NULL has to hide a value that the table may have
 */
public record BatchPlan(
    List<Slice> slices,
    Rows rows,
    long firstTimestamp,
    MergeSpec.KeyRule keyRule,
    boolean marksNulls,
    List<PriorKeys> priorKeys,
    Saving saving) {

  /** Where the rows come from. */
  public sealed interface Rows {}

  /** From the job's source, as it was surveyed. */
  public record SourceRows(List<SourceSlice> slices) implements Rows {}

  /** From files of saved rows, of which the first that has a key wins. With none, no rows. */
  public record SavedRows(List<RunFiles> files) implements Rows {}

  /** What is kept in the work directory for an undo. */
  public enum Saving {
    NOTHING,
    LOADED_ROWS,
    OVERWRITTEN_CELLS
  }

  /**
   * A key list that is sorted along with the rows.
   *
   * @param replacedBy the position of the slice that takes its place, if any
   */
  public record PriorKeys(RunFiles files, Slice slice, PriorLoad.Role role, int replacedBy) {

    static List<PriorKeys> of(Entry entry, PriorLoad.Role role, int replacedBy) {
      return entry.keyLists().stream()
          .map(files -> new PriorKeys(files, entry.slice(), role, replacedBy))
          .toList();
    }

    public static List<PriorKeys> leftOut(Entry entry) {
      return of(entry, PriorLoad.Role.LEFT_OUT, 0);
    }

    public PriorLoad withColumns(List<ColumnName> columns, int mappedColumns) {
      return new PriorLoad(role, slice, files.timestamp(), replacedBy, columns, mappedColumns);
    }
  }

  /** A plan that removes what {@code replaced} wrote, and puts {@code rows} in its place. */
  public static BatchPlan rollback(
      List<Slice> slices, Rows rows, long timestamp, List<PriorKeys> replaced) {
    return new BatchPlan(
        slices, rows, timestamp, MergeSpec.KeyRule.RESTORED, false, replaced, Saving.NOTHING);
  }

  public BatchPlan plus(List<PriorKeys> more) {
    List<PriorKeys> all = Stream.concat(priorKeys.stream(), more.stream()).toList();
    return new BatchPlan(slices, rows, firstTimestamp, keyRule, marksNulls, all, saving);
  }

  public Slice first() {
    return slices.get(0);
  }

  public Slice last() {
    return slices.get(slices.size() - 1);
  }

  /** Such as "slice 2026-12-30T07" or "48 slices from 2026-12-29T00 to 2026-12-30T23". */
  @Override
  public String toString() {
    if (slices.size() > 1) {
      return "%d slices from %s to %s".formatted(slices.size(), first(), last());
    }
    return first().equals(Slice.WHOLE) ? "the whole source" : "slice " + first();
  }
}
