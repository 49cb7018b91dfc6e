package io.saltload.bench;

import static io.saltload.bench.Contender.SALTLOAD;
import static io.saltload.bench.Workload.ERASED;
import static io.saltload.bench.Workload.SELLERS;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Locale;

/** The benchmarks of {@code source.exclude} and {@code erase}. */
record Erasures(Rig rig, int rounds) {
  private static final int SMALL = 1000;
  private static final int REGIONS = 16;

  void ofAHundredThousand() throws IOException {
    String list = list(ERASED.rows);
    Timings loads = new Timings();
    Timings erases = new Timings();
    for (int round = 0; round < rounds; round++) {
      Rig.Load small = rig.prepare(SELLERS, SMALL, 1, REGIONS);
      Rig.Load full = rig.prepare(SELLERS, SELLERS.rows, 1, REGIONS);
      loads.add("the main job", rig.time(SALTLOAD, full), rig.time(SALTLOAD, small));
      erases.add("adopt", rig.adopt(full), rig.adopt(small));
      rig.moreSource = list;
      double erased = rig.saltload(full, "erase");
      require("rows_erased");
      erases.add("erase", erased, rig.saltload(small, "erase"));
      rig.drop(small);
      rig.drop(full);
      loads.add("with the list", load(SELLERS.rows), load(SMALL));
      rig.moreSource = "";
    }
    loads.print("A list of 100,000 sellers");
    erases.print("Erasing them from 4 million rows");
  }

  void inASmallHeap() throws IOException {
    String list = list(10_000_000);
    Rig.Load full = rig.prepare(SELLERS, SELLERS.rows, 1, REGIONS);
    String heap = rig.heap;
    rig.heap = "1g";
    rig.time(SALTLOAD, full);
    rig.moreSource = list;
    double erased = rig.saltload(full, "erase");
    require("rows_erased");
    rig.drop(full);
    System.out.printf(
        Locale.ROOT,
        "A list of 10 million in a 1 GiB heap: erase %.1f s, load %.1f s%n",
        erased,
        load(SELLERS.rows));
    rig.moreSource = "";
    rig.heap = heap;
  }

  private String list(long size) throws IOException {
    rig.generate(SELLERS, SELLERS.rows, 1);
    rig.generate(ERASED, size, 1);
    return "exclude: {table: %s, columns: seller_id}, ".formatted(ERASED.hiveTable(size, 1));
  }

  private double load(long rows) throws IOException {
    Rig.Load load = rig.prepare(SELLERS, rows, 1, REGIONS);
    double seconds = rig.time(SALTLOAD, load);
    if (rows > SMALL) {
      require("rows_excluded");
    }
    rig.drop(load);
    return seconds;
  }

  private void require(String count) throws IOException {
    JsonNode report = rig.report();
    System.err.println("  " + count + " " + report.get(count) + report.findValues("seconds"));
    if (report.get(count).asLong() < ERASED.rows) {
      throw new IllegalStateException("Listed rows were missed: " + report);
    }
  }
}
