package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.Probes;
import io.saltload.ledger.RunFiles;
import io.saltload.ledger.Trail;
import io.saltload.merge.ColumnName;
import io.saltload.merge.Lifetimes;
import io.saltload.merge.Probe;
import io.saltload.merge.VisibleCells;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a look at the table has shown.
 *
 * @param empty whether the job's columns have no cell at all
 * @param cells those of the rows that the probes name
 * @param isReadable whether a key list is still there, which is asked only after a loss
 */
public record TableEvidence(
    boolean empty,
    VisibleCells cells,
    Lifetimes lifetimes,
    List<ColumnName> columns,
    long now,
    Predicate<RunFiles> isReadable,
    Looks table) {
  /** Further looks at the table, which are taken only in doubt. */
  public interface Looks {
    long enabledAt();

    /** Whether it stores a cell or marker of that time. */
    boolean storesAnyAt(long timestamp);

    /** Whether the job's columns in the probe's family have a cell that is no newer. */
    boolean hasAnyUpTo(Probe probe);
  }

  /** A restore or a truncation requires that. */
  boolean wasDisabledSince(Probes probes, long load) {
    return probes.enabledAt() == 0
        ? table.enabledAt() >= load
        : table.enabledAt() != probes.enabledAt();
  }

  /**
   * An erase leaves no probe, so a restore to just before it loses no load. It brings back rows
   * that the entry's key lists no longer have.
   */
  public boolean mayHaveErasedRowsBack(History history, Entry entry, Slice scope) {
    return history.erasure().everHadAList()
        && wasDisabledSince(history.trail(scope).probes(), entry.load().timestamp());
  }

  private boolean mayHaveLost(Probes probes, long load) {
    return wasDisabledSince(probes, load) && !table.storesAnyAt(load);
  }

  /** For rows that are replaced. An unfinished write may itself have removed those of the last. */
  public boolean showsLoss(Entry entry, Trail trail) {
    return showsAbsent(trail.probes(), entry)
        || (!entry.isUnfinished() && lacksPresent(trail.probes()));
  }

  /**
   * Whether a cell is back that a load had removed or overwritten. If {@code last} wrote no cell,
   * only these can show a restore, and another program may have covered them since.
   */
  boolean showsAbsent(Probes probes, @Nullable Entry last) {
    if (probes.absent().stream().anyMatch(cells::showsOrOlder)) {
      return true;
    }
    if (last == null || !last.isWhole()) {
      return false;
    }
    long load = last.load().timestamp();
    return probes.present().stream().allMatch(probe -> probe.timestamp() < load)
        && probes.absent().stream().anyMatch(probe -> cells.showsNewerThan(load, probe))
        && mayHaveLost(probes, load);
  }

  /**
   * Whether the cells of the last whole load are gone, though some cannot have expired. Those that
   * another program has overwritten prove nothing. If most are so, the rest of the table decides.
   */
  boolean lacksPresent(Probes probes) {
    if (probes.haveOnlyATime()) {
      return probes.enabledAt() != table.enabledAt();
    }
    List<Probe> lasting =
        probes.present().stream().filter(probe -> lifetimes.outlasts(probe, columns, now)).toList();
    if (lasting.isEmpty()
        || Stream.concat(probes.present().stream(), probes.pending().stream())
            .anyMatch(cells::showsUnchanged)) {
      return false;
    }
    long showing = probes.present().stream().filter(cells::shows).count();
    boolean mostAreGone =
        !lasting.stream().allMatch(cells::shows)
            && probes.pending().stream().noneMatch(cells::shows)
            && showing <= (probes.pending().isEmpty() ? probes.present().size() / 2 : 0);
    return mostAreGone
        || lasting.stream()
            .map(Probe::timestamp)
            .distinct()
            .allMatch(load -> mayHaveLost(probes, load));
  }

  List<RunFiles> readable(List<RunFiles> lists) {
    return lists.stream().filter(isReadable).toList();
  }
}
