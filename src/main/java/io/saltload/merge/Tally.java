package io.saltload.merge;

import io.saltload.cell.Column;
import io.saltload.job.Slice;
import io.saltload.problem.SampledCount;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What became of one slice's rows: first in a task, then summed over the tasks. */
public final class Tally implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int PROBED_ROWS = 4;

  long read;
  long loaded;
  long duplicate;
  long empty;
  long deleted;
  long expired;
  long excluded;
  long removed;
  long kept;
  long cells;
  long leftOut;
  long added;
  long changed;
  long unchanged;
  long rewritten;
  long checksumRead;
  long checksumSorted;

  /** What the cells of listed rows, which are never sorted, add to the checksum. */
  long checksumOmitted;

  final ProbeSample sample;
  final ProbeSample written = new ProbeSample(PROBED_ROWS);
  private final List<Probe> removals = new ArrayList<>();
  private long upserts;
  private long[] nulls = new long[0];
  private final Map<String, SampledCount> rejected = new TreeMap<>();
  private final Map<String, SampledCount> taken = new TreeMap<>();
  private final SampledCount conflicts = new SampledCount();
  private final SampledCount ambiguous = new SampledCount();
  private final SampledCount overlaps = new SampledCount();
  private final SampledCount dropped = new SampledCount();
  private final List<byte[]> cleared = new ArrayList<>();
  private @Nullable Slice earliestHidden;

  Tally(int sampleSize) {
    sample = new ProbeSample(sampleSize);
  }

  void reject(String reason, String row) {
    rejected.computeIfAbsent(reason, any -> new SampledCount()).add(row);
  }

  void take(String owner, String key) {
    taken.computeIfAbsent(owner, any -> new SampledCount()).add(key);
  }

  void clear(byte[] key) {
    if (cleared.size() < PROBED_ROWS) {
      cleared.add(key);
    }
  }

  boolean wantsRemovals() {
    return removals.size() < PROBED_ROWS;
  }

  void addNulls(long rows, long[] byColumn) {
    upserts += rows;
    nulls = Arrays.copyOf(nulls, Math.max(nulls.length, byColumn.length));
    for (int at = 0; at < byColumn.length; at++) {
      nulls[at] += byColumn[at];
    }
  }

  void hide(Slice slice) {
    if (earliestHidden == null || slice.compareTo(earliestHidden) < 0) {
      earliestHidden = slice;
    }
  }

  void add(Tally other) {
    read += other.read;
    loaded += other.loaded;
    duplicate += other.duplicate;
    empty += other.empty;
    deleted += other.deleted;
    expired += other.expired;
    excluded += other.excluded;
    checksumOmitted += other.checksumOmitted;
    removed += other.removed;
    kept += other.kept;
    cells += other.cells;
    leftOut += other.leftOut;
    checksumRead += other.checksumRead;
    checksumSorted += other.checksumSorted;
    added += other.added;
    changed += other.changed;
    unchanged += other.unchanged;
    rewritten += other.rewritten;
    addNulls(other.upserts, other.nulls);
    sample.addAll(other.sample);
    written.addAll(other.written);
    if (wantsRemovals()) {
      removals.addAll(other.removals);
    }
    other.rejected.forEach(
        (reason, rows) -> rejected.computeIfAbsent(reason, any -> new SampledCount()).addAll(rows));
    other.taken.forEach(
        (owner, keys) -> taken.computeIfAbsent(owner, any -> new SampledCount()).addAll(keys));
    conflicts.addAll(other.conflicts);
    ambiguous.addAll(other.ambiguous);
    overlaps.addAll(other.overlaps);
    dropped.addAll(other.dropped);
    other.cleared.forEach(this::clear);
    if (other.earliestHidden != null) {
      hide(other.earliestHidden);
    }
  }

  public Counts counts() {
    long rejectedRows = rejected.values().stream().mapToLong(SampledCount::count).sum();
    return new Counts(
        read,
        loaded,
        rejectedRows,
        duplicate,
        empty,
        deleted,
        expired,
        excluded,
        removed,
        cells,
        checksumRead + checksumOmitted,
        new Changes(added, changed, unchanged, rewritten));
  }

  /** {@code columns} are those that the job reads from its source. */
  public ValueCounts values(List<Column> columns) {
    Map<String, Long> values = new LinkedHashMap<>();
    for (int at = 0; at < nulls.length; at++) {
      values.put(columns.get(at).name().toLowerCase(Locale.ROOT), upserts - nulls[at]);
    }
    return new ValueCounts(upserts, values);
  }

  /** Under {@code write: changed}, a cell from each of a few rows that are written. */
  public List<Probe> written() {
    return written.probes();
  }

  /** Under {@code write: changed}, cells of a few rows that are removed. */
  public List<Probe> removals() {
    return removals;
  }

  /** Rejected rows by column and reason. */
  public Map<String, SampledCount> rejected() {
    return rejected;
  }

  /** Keys that belong to someone else, by the job's name. This job's is empty. */
  public Map<String, SampledCount> taken() {
    return taken;
  }

  /** Keys whose rows differ, with no single winner. */
  public SampledCount conflicts() {
    return conflicts;
  }

  /** Keys that different key values give. */
  public SampledCount ambiguous() {
    return ambiguous;
  }

  /** Keys that an earlier slice of the batch has too, though the slices are separate. */
  public SampledCount overlaps() {
    return overlaps;
  }

  /** Keys, or their map entries, that a corrected slice of changes or events no longer has. */
  public SampledCount dropped() {
    return dropped;
  }

  /** The first slice of the history whose values the removal of dropped keys would hide. */
  public @Nullable Slice earliestHidden() {
    return earliestHidden;
  }

  /** Rows whose keys later slices wrote again. */
  public long leftOut() {
    return leftOut;
  }

  /** Keys that keep their earlier cells because their rows were rejected. */
  public long kept() {
    return kept;
  }

  /** A cell from each of a sample of the loaded rows. In a small slice, from every row. */
  public List<Probe> sample() {
    return sample.probes();
  }

  /** A few keys whose rows only remove values. */
  public List<byte[]> cleared() {
    return cleared;
  }
}
