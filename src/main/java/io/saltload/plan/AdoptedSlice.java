package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.Load;
import io.saltload.ledger.LoadState;
import io.saltload.ledger.Probes;
import io.saltload.ledger.RunFiles;
import io.saltload.merge.Probe;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an adoption found for one slice.
 *
 * @param files their key list, with the highest timestamp that the adoption saw in any row
 * @param oldest the lowest timestamp seen in these rows
 * @param newest the highest
 */
public record AdoptedSlice(
    Slice slice, RunFiles files, long rows, long oldest, long newest, List<Probe> probes) {

  AdoptedSlice as(Slice other) {
    return new AdoptedSlice(other, files, rows, oldest, newest, probes);
  }

  /** Its entry. One whose own load is all that was found keeps its state, and gets the new list. */
  Entry over(@Nullable Entry entry, TableEvidence evidence) {
    if (entry != null && isOnly(entry)) {
      List<RunFiles> readable = evidence.readable(entry.keyLists());
      return readable.size() == entry.keyLists().size()
          ? entry
          : entry
              .edit()
              .keyLists(List.of(RunFiles.written(files.slice(), newest, files.folder())))
              .build();
    }
    // A restore may spare the older adopted cells, and then shows only in what it brings back.
    List<Probe> absent = entry == null ? List.of() : entry.probes().absent();
    // Earlier lists stay where they can: they know columns that the job no longer maps, and cells
    // that a stalled run may still deliver.
    return Entry.of(slice, LoadState.ADOPTED, Load.ofAdoptedRows(files.timestamp(), rows))
        .edit()
        .wholeRows(rows)
        .probes(new Probes(probes, List.of(), absent))
        .keyLists(
            entry == null || entry.is(LoadState.ADOPTED)
                ? List.of()
                : evidence.readable(entry.keyLists()))
        .addKeyLists(List.of(files))
        .build();
  }

  private boolean isOnly(Entry entry) {
    return (entry.is(LoadState.LOADED) || entry.is(LoadState.WITHDRAWN))
        && !entry.keyLists().isEmpty()
        && oldest == newest
        && newest == entry.load().timestamp()
        && rows == entry.load().counts().rowsLoaded();
  }
}
