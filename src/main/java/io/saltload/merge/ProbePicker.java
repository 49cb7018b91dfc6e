package io.saltload.merge;

import java.util.ArrayList;
import java.util.List;

/** Counts loaded rows, and picks the cells by which some of them are looked for later. */
final class ProbePicker {
  private final MergeSpec spec;
  private final List<Candidate> candidates = new ArrayList<>();

  /** A row that a sample wants, by the run of its values that lives longest. */
  private record Candidate(ProbeSample sample, long hash, CellRun run) {}

  ProbePicker(MergeSpec spec) {
    this.spec = spec;
  }

  void countLoaded(Tally tally, int values, CellRun longestLived) {
    tally.loaded++;
    tally.cells += values;
    offer(tally.sample, ProbeSample.hashOf(longestLived.getRowArray()), longestLived);
  }

  void offer(ProbeSample sample, long hash, CellRun run) {
    if (sample.wants(hash)) {
      candidates.add(new Candidate(sample, hash, run));
    }
  }

  /** Brings the samples up to date with the rows that were offered. */
  void sample() {
    for (Candidate row : candidates) {
      if (row.sample().wants(row.hash())) {
        row.sample().add(row.hash(), probeOf(row.run()));
      }
    }
    candidates.clear();
  }

  /** A cell that may have expired proves nothing by its absence. */
  CellRun longestLived(List<CellRun> runs, int from) {
    CellRun longest = runs.get(from);
    for (int at = from + 1; at < runs.size(); at++) {
      longest = lifeOf(runs.get(at)) > lifeOf(longest) ? runs.get(at) : longest;
    }
    return longest;
  }

  private long lifeOf(CellRun run) {
    return run.values() > 0 ? spec.families().get(run.familyIndex()).lifeMillis() : -1;
  }

  private Probe probeOf(CellRun run) {
    RowCell best = run instanceof PackedCells packed ? packed.firstValue() : (RowCell) run;
    return new Probe(
        best.getRowArray(),
        spec.families().get(best.familyIndex()).name(),
        best.getQualifierArray(),
        best.getTimestamp());
  }
}
