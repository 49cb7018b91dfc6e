package io.saltload.bench;

import static io.saltload.bench.Contender.HBASE_SPARK;
import static io.saltload.bench.Contender.SALTLOAD;
import static io.saltload.bench.Workload.SELLERS;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;

/** The benchmarks in which start-up is most of the cost. Nothing is subtracted from their times. */
record SmallJobs(Rig rig, int rounds) {
  private static final int ROWS = 10_000;
  private static final int REGIONS = 4;

  void start() throws IOException {
    Timings table = new Timings();
    String slice = Workload.SLICE.toString();
    for (int round = 0; round < rounds; round++) {
      table.add(HBASE_SPARK.label, once(HBASE_SPARK), 0);
      Rig.Load load = rig.prepare(SELLERS, 1000, 1, 16);
      table.add("saltload", rig.time(SALTLOAD, load), 0);
      System.err.println("  " + rig.report().get("seconds") + rig.report().get("start_up_seconds"));
      table.add(
          "a backfill with nothing to load",
          rig.saltload(load, "backfill", "--from", slice, "--to", slice),
          0);
      rig.drop(load);
      rig.usesCache = false;
      table.add("saltload without its cache", once(SALTLOAD), 0);
      rig.usesCache = true;
    }
    table.print("1,000 rows");
  }

  private double once(Contender contender) throws IOException {
    Rig.Load load = rig.prepare(SELLERS, 1000, 1, 16);
    double seconds = rig.time(contender, load);
    rig.drop(load);
    return seconds;
  }

  void night() throws IOException {
    Timings table = new Timings();
    for (int round = 0; round < rounds; round++) {
      List<Rig.Load> loads = prepare(30, REGIONS);
      table.add("sync", sync(loads), 0);
      table.add("sync with nothing to do", rig.sync(loads), 0);
      Set<String> contents = loads.stream().map(rig::contents).collect(Collectors.toSet());
      List<Rig.Load> others = prepare(31, REGIONS);
      table.add("one run", rig.time(SALTLOAD, others.get(30)), 0);
      double submissions = 0;
      for (Rig.Load load : others.subList(0, 30)) {
        submissions += rig.time(HBASE_SPARK, load);
        contents.add(rig.contents(load));
      }
      table.add("30 submissions of hbase-spark", submissions, 0);
      if (contents.size() != 1) {
        throw new IllegalStateException("The tables differ: " + contents);
      }
      for (Rig.Load load : Iterables.concat(loads, others)) {
        rig.drop(load);
      }
    }
    table.print("30 jobs of 10,000 rows");
  }

  void inASmallHeap() throws IOException {
    String heap = rig.heap;
    rig.heap = "1g";
    System.out.printf(Locale.ROOT, "300 jobs in a 1 GiB heap: %.1f s%n", sync(prepare(300, 1)));
    rig.heap = heap;
  }

  private List<Rig.Load> prepare(int jobs, int regions) throws IOException {
    List<Rig.Load> loads = new ArrayList<>();
    while (loads.size() < jobs) {
      loads.add(rig.prepare(SELLERS, ROWS, 1, regions));
    }
    return loads;
  }

  private double sync(List<Rig.Load> loads) throws IOException {
    double seconds = rig.sync(loads);
    if (rig.report().get("rows_loaded").asLong() != (long) ROWS * loads.size()) {
      throw new IllegalStateException("Rows are missing: " + rig.report());
    }
    return seconds;
  }
}
