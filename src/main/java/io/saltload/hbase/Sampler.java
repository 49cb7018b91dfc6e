package io.saltload.hbase;

import io.saltload.merge.CellRun;
import io.saltload.merge.MergedRow;
import io.saltload.merge.RowCell;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Picks cells from the first, a middle and the last row of each family, so from every file, and all
 * cells of the rows that something from the future may hide.
 */
public final class Sampler {
  private static final int CELLS_PER_ROW = 4;

  private final long[] rows;
  private final MergedRow[] first;
  private final MergedRow[] middle;
  private final MergedRow[] nextMiddle;
  private final MergedRow[] last;

  private final FutureCells future;
  private final List<Sample> threatened = new ArrayList<>();

  public Sampler(int families, FutureCells future) {
    this.future = future;
    rows = new long[families];
    first = new MergedRow[families];
    middle = new MergedRow[families];
    nextMiddle = new MergedRow[families];
    last = new MergedRow[families];
  }

  public void offer(List<MergedRow> merged) {
    for (MergedRow row : merged) {
      offer(row);
    }
  }

  private void offer(MergedRow row) {
    int family = -1;
    for (CellRun run : row.runs()) {
      if (run.familyIndex() != family) {
        family = run.familyIndex();
        offer(row, family);
      }
    }
  }

  private void offer(MergedRow row, int family) {
    last[family] = row;
    if (future.has(row.key())) {
      addNewestCells(row, family, Integer.MAX_VALUE, threatened);
    }
    long count = ++rows[family];
    if (count == 1) {
      first[family] = row;
      nextMiddle[family] = row;
    }
    // The last power of two but one lies between a quarter and a half of the way.
    if (Long.bitCount(count) == 1) {
      middle[family] = nextMiddle[family];
      nextMiddle[family] = row;
    }
  }

  public List<Sample> samples() {
    List<Sample> samples = new ArrayList<>(threatened);
    for (int family = 0; family < rows.length; family++) {
      if (rows[family] > 0) {
        Set<MergedRow> picked =
            new LinkedHashSet<>(List.of(first[family], middle[family], last[family]));
        for (MergedRow row : picked) {
          if (!future.has(row.key())) {
            addNewestCells(row, family, CELLS_PER_ROW, samples);
          }
        }
      }
    }
    return samples;
  }

  private static void addNewestCells(MergedRow row, int family, int most, List<Sample> samples) {
    long limit = (long) samples.size() + most;
    RowCell previous = null;
    for (RowCell cell : row.cells()) {
      boolean newest = previous == null || !cell.sameColumn(previous);
      if (newest && cell.familyIndex() == family && samples.size() < limit) {
        samples.add(Sample.of(cell));
      }
      previous = cell;
    }
  }
}
