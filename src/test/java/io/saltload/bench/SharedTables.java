package io.saltload.bench;

import static io.saltload.bench.Workload.SELLERS;

import java.io.IOException;

/** The benchmarks of events and of an index, each against what it takes without the feature. */
record SharedTables(Rig rig, int rounds) {
  private static final int SMALL = 1000;
  private static final int REGIONS = 16;

  /** Returns the seconds that its commands took. */
  private interface Loading {
    double of(long rows) throws IOException;
  }

  void events() throws IOException {
    race(
        "Cells with their rows' times",
        "the main job",
        rows -> load(SELLERS, rows, ""),
        "events",
        rows ->
            load(SELLERS, rows, ", slices_are: events, timestamp: {column: seller_id, unit: s}"));
  }

  void index() throws IOException {
    race(
        "The main job and a table of two columns by seller",
        "two jobs",
        rows -> load(SELLERS, rows, "") + load(Workload.BY_SELLER, rows, ""),
        "one job with an index",
        this::loadWithIndex);
  }

  private void race(String title, String base, Loading without, String label, Loading with)
      throws IOException {
    Timings table = new Timings();
    for (int round = 0; round < rounds; round++) {
      table.add(base, without.of(SELLERS.rows), without.of(SMALL));
      table.add(label, with.of(SELLERS.rows), with.of(SMALL));
    }
    table.print(title);
  }

  private double loadWithIndex(long rows) throws IOException {
    Rig.Load index = rig.prepare(Workload.BY_SELLER, rows, 1, REGIONS);
    rig.moreJob = Workload.BY_SELLER.asIndex(index.target().toString());
    double seconds = load(SELLERS, rows, "");
    rig.moreJob = "";
    rig.drop(index);
    return seconds;
  }

  private double load(Workload workload, long rows, String moreTarget) throws IOException {
    Rig.Load load = rig.prepare(workload, rows, 1, REGIONS);
    rig.moreTarget = moreTarget;
    double seconds = rig.time(Contender.SALTLOAD, load);
    if (rig.report().get("rows_loaded").asLong() != rows) {
      throw new IllegalStateException("Rows are missing: " + rig.report());
    }
    System.err.println("  " + rig.report().get("seconds"));
    rig.drop(load);
    return seconds;
  }
}
