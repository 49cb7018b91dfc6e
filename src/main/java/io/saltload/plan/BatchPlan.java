package io.saltload.plan;

import io.saltload.exclusion.ListedRows;
import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.RunFiles;
import io.saltload.merge.ChangeRule;
import io.saltload.merge.ColumnName;
import io.saltload.merge.IndexColumns;
import io.saltload.merge.LaterCells;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.PriorLoad;
import io.saltload.source.SourceSlice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one Spark job is to do to the table. Running, previewing and verifying a slice start
 * from the same plan, so they cannot disagree about what the slice means.
 *
 * @param firstTimestamp of the first slice's cells; each further slice is a millisecond later
 * @param marksNulls whether a NULL has to hide a value that the table may have
 * @param spared the cells that it must not write over, if there can be any
 * @param changes null unless the job writes only what has changed
 * @param listed the rows that it must not write, if the job has a list
 */
public record BatchPlan(
    List<Slice> slices,
    Rows rows,
    long firstTimestamp,
    MergeSpec.KeyRule keyRule,
    boolean marksNulls,
    List<PriorKeys> priorKeys,
    Saving saving,
    @Nullable LaterCells spared,
    @Nullable ChangeRule changes,
    Recheck rechecked,
    @Nullable ListedRows listed) {
  /**
   * What key lists are not enough for.
   *
   * @param slices their index rows are found by a scan, and if they are events, every cell is read
   *     back
   * @param retiredBefore that scan also removes the rows of earlier slices, which a restore may
   *     have brought back
   */
  public record Recheck(Collection<Slice> slices, @Nullable Slice retiredBefore) {
    public static final Recheck NONE = new Recheck(List.of(), null);

    public boolean isEmpty() {
      return slices.isEmpty();
    }
  }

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
   * @param job the name of the job that it belongs to, or empty if that is this one
   * @param replacedBy the position of the slice that takes its place, if any
   */
  public record PriorKeys(
      RunFiles files, String job, Slice slice, PriorLoad.Role role, int replacedBy) {

    public static List<PriorKeys> of(Collection<Entry> entries, PriorLoad.Role role) {
      return of("", entries, role);
    }

    public static List<PriorKeys> of(String job, Collection<Entry> entries, PriorLoad.Role role) {
      return entries.stream()
          .flatMap(
              entry ->
                  entry.keyLists().stream()
                      .map(files -> new PriorKeys(files, job, entry.slice(), role, 0)))
          .toList();
    }

    /** The lists of the entry that each of the slices takes the place of. */
    static List<PriorKeys> replaced(List<Slice> slices, Function<Slice, @Nullable Entry> entryOf) {
      List<PriorKeys> lists = new ArrayList<>();
      for (int at = 0; at < slices.size(); at++) {
        Entry entry = entryOf.apply(slices.get(at));
        if (entry != null) {
          for (RunFiles files : entry.keyLists()) {
            lists.add(new PriorKeys(files, "", entry.slice(), PriorLoad.Role.REPLACED, at));
          }
        }
      }
      return lists;
    }

    public PriorKeys reachingTo(long timestamp) {
      return new PriorKeys(
          new RunFiles(files.slice(), timestamp, files.folder(), files.adopted()),
          job,
          slice,
          role,
          replacedBy);
    }

    public PriorKeys in(PriorLoad.Role other) {
      return new PriorKeys(files, job, slice, other, replacedBy);
    }

    public PriorLoad withColumns(
        List<ColumnName> columns, int mappedColumns, List<IndexColumns> indexes) {
      return new PriorLoad(
          role, job, slice, files.timestamp(), replacedBy, columns, mappedColumns, indexes);
    }
  }

  /** A plan that writes nothing, and only brings the lists' keys into order. */
  public static BatchPlan ofKeys(List<PriorKeys> lists) {
    return new BatchPlan(
        List.of(Slice.WHOLE),
        new SavedRows(List.of()),
        0,
        MergeSpec.KeyRule.RESTORED,
        false,
        lists,
        Saving.NOTHING,
        null,
        null,
        Recheck.NONE,
        null);
  }

  public BatchPlan excluding(@Nullable ListedRows list) {
    return new BatchPlan(
        slices,
        rows,
        firstTimestamp,
        keyRule,
        marksNulls,
        priorKeys,
        saving,
        spared,
        changes,
        rechecked,
        list);
  }

  public BatchPlan plus(List<PriorKeys> more) {
    return with(Stream.concat(priorKeys.stream(), more.stream()).toList());
  }

  public BatchPlan with(List<PriorKeys> lists) {
    return new BatchPlan(
        slices,
        rows,
        firstTimestamp,
        keyRule,
        marksNulls,
        lists,
        saving,
        spared,
        changes,
        rechecked,
        listed);
  }

  public BatchPlan with(@Nullable ChangeRule rule) {
    return new BatchPlan(
        slices,
        rows,
        firstTimestamp,
        keyRule,
        marksNulls,
        priorKeys,
        saving,
        spared,
        rule,
        rechecked,
        listed);
  }

  public BatchPlan with(Recheck more) {
    return new BatchPlan(
        slices,
        rows,
        firstTimestamp,
        keyRule,
        marksNulls,
        priorKeys,
        saving,
        spared,
        changes,
        more,
        listed);
  }

  /** Its rule for changes, if that leaves rows of the last load in place. */
  public Optional<ChangeRule> skipping() {
    return Optional.ofNullable(changes).filter(ChangeRule::skipsRows);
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
