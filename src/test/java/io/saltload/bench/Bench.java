package io.saltload.bench;

import static io.saltload.bench.Contender.HBASE_SPARK;
import static io.saltload.bench.Contender.SALTLOAD;
import static io.saltload.bench.Workload.SELLERS;

import com.fasterxml.jackson.databind.JsonNode;
import io.saltload.job.Slice;
import java.io.IOException;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmarks of docs/performance.md. Net time is less the same run on 1,000 rows. */
@Command(name = "scripts/bench", mixinStandardHelpOptions = true)
public final class Bench implements Callable<Integer> {
  private static final int SMALL = 1000;
  private static final int REGIONS = 16;
  private static final String[] SLICE = {"--slice", Workload.SLICE.toString()};

  enum Part {
    MAIN,
    SMALL,
    NARROW,
    SPARSE,
    NULLS,
    LARGE,
    SKEW,
    SCALE,
    BACKFILL,
    CHANGED,
    CHANGED_SCALE,
    NIGHTS,
    TRANSACTIONAL,
    TRANSACTIONAL_SCALE,
    EVENTS,
    INDEX,
    EXCLUDE,
    EXCLUDE_SCALE,
    START,
    SYNC,
    SYNC_SCALE,
    READERS,
    UNDO,
    ADOPT,
    VERIFY
  }

  @Parameters(paramLabel = "PART", description = "${COMPLETION-CANDIDATES}. Default: MAIN.")
  private List<Part> parts = List.of(Part.MAIN);

  @Option(names = "--rounds", description = "Alternating runs of each. Default: ${DEFAULT-VALUE}.")
  private int rounds = 3;

  @Option(names = "--pair", description = "Races saltload against hbase-spark alone.")
  private boolean pairOnly;

  @Option(names = "--night-rows", description = "The rows of NIGHTS. Default: ${DEFAULT-VALUE}.")
  private long nightRows = Workload.PROFILES.rows;

  @Option(names = "--nights", description = "How many, up to 23. Default: ${DEFAULT-VALUE}.")
  private int nights = 14;

  @Option(names = "--no-cache", description = "Adds saltload without its class cache to races.")
  private boolean alsoWithoutCache;

  private Rig rig;

  public static void main(String[] args) {
    // HBase's threads would keep the JVM alive after an Error.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, e) -> {
              e.printStackTrace();
              System.exit(1);
            });
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws IOException {
    try (Rig started = new Rig()) {
      rig = started;
      rig.fillCache();
      for (Part part : parts) {
        rig.moreTarget = "";
        switch (part) {
          case MAIN -> race(SELLERS, SELLERS.rows);
          case SMALL -> race(SELLERS, 100_000);
          case NARROW -> race(Workload.NARROW, Workload.NARROW.rows);
          case SPARSE -> race(Workload.SPARSE, Workload.SPARSE.rows);
          case NULLS -> nulls();
          case LARGE -> race(Workload.LARGE_VALUES, Workload.LARGE_VALUES.rows, Contender.PUTS);
          case SKEW -> skewAndRerun();
          case SCALE -> scale();
          case BACKFILL -> backfill();
          case CHANGED -> new Nights(rig, Workload.PROFILES.rows).oneNight(rounds);
          case CHANGED_SCALE -> new Nights(rig, Workload.PROFILES.rows).inASmallHeap();
          case NIGHTS -> new Nights(rig, nightRows).withCompactions(nights);
          case TRANSACTIONAL, TRANSACTIONAL_SCALE -> transactional(part);
          case EVENTS -> new SharedTables(rig, rounds).events();
          case INDEX -> new SharedTables(rig, rounds).index();
          case EXCLUDE -> new Erasures(rig, rounds).ofAHundredThousand();
          case EXCLUDE_SCALE -> new Erasures(rig, rounds).inASmallHeap();
          case START -> new SmallJobs(rig, rounds).start();
          case SYNC -> new SmallJobs(rig, rounds).night();
          case SYNC_SCALE -> new SmallJobs(rig, rounds).inASmallHeap();
          case READERS -> new Readers(rig, rounds).compare();
          case UNDO -> undo();
          case ADOPT -> afterALoad("adopt", rig::adopt);
          case VERIFY -> afterALoad("verify", load -> rig.saltload(load, "verify", SLICE));
        }
      }
    }
    return 0;
  }

  private void transactional(Part part) throws IOException {
    try (Transactions tables = new Transactions(rig)) {
      if (part == Part.TRANSACTIONAL) {
        tables.afterUpdates(rounds);
      } else {
        tables.inASmallHeap();
      }
    }
  }

  private void nulls() throws IOException {
    Timings table = new Timings();
    String[] earlier = {"--slice", Workload.lastHours(2).get(0).toString()};
    for (int round = 0; round < rounds; round++) {
      Rig.Load small = rig.prepare(Workload.SPARSE, SMALL, 2, REGIONS);
      Rig.Load full = rig.prepare(Workload.SPARSE, Workload.SPARSE.rows, 2, REGIONS);
      table.add(
          "into an empty table",
          rig.saltload(full, "run", earlier),
          rig.saltload(small, "run", earlier));
      for (String label : List.of("a new slice beside it", "a rerun of that slice")) {
        table.add(label, rig.time(SALTLOAD, full), rig.time(SALTLOAD, small));
      }
      rig.drop(small);
      rig.drop(full);
    }
    table.print("SPARSE, where each NULL needs a marker once the table has rows");
  }

  /**
   * saltload, hbase-spark and {@code close} take turns in every round. The others run in the first.
   */
  private void race(Workload workload, long rows, Contender... close) throws IOException {
    Timings table = new Timings();
    Set<String> contents = new HashSet<>();
    Set<Contender> always = EnumSet.of(SALTLOAD, HBASE_SPARK);
    always.addAll(pairOnly ? List.of() : List.of(close));
    for (int round = 0; round < rounds; round++) {
      for (Contender contender : round > 0 || pairOnly ? always : EnumSet.allOf(Contender.class)) {
        double small = timeAndDrop(contender, rig.prepare(workload, SMALL, 1, REGIONS));
        Rig.Load load = rig.prepare(workload, rows, 1, REGIONS);
        double whole = rig.time(contender, load);
        table.add(contender.label, whole, small);
        if (contender == SALTLOAD) {
          System.err.println(
              "  " + rig.report().get("seconds") + rig.report().get("start_up_seconds"));
        } else if (contender == Contender.PUTS) {
          table.add(contender.label + ", then a flush to HFiles", whole + rig.flush(load), small);
        }
        if (contender != Contender.BARE_SCAN) {
          long start = System.nanoTime();
          contents.add(rig.contents(load));
          System.err.printf(
              Locale.ROOT,
              "  read by a stock client in %.1f s%n",
              (System.nanoTime() - start) / 1e9);
        }
        rig.drop(load);
      }
      if (alsoWithoutCache) {
        rig.usesCache = false;
        addFirstLoad(table, "saltload without its cache", workload, rows, REGIONS);
        rig.usesCache = true;
      }
    }
    if (contents.size() != 1) {
      throw new IllegalStateException("The tables differ: " + contents);
    }
    table.print(workload + ", all tables equal: " + contents.iterator().next());
  }

  private void skewAndRerun() throws IOException {
    Timings table = new Timings();
    for (int round = 0; round < rounds; round++) {
      addLoadAndRerun(table);
      addFirstLoad(table, "one salt", Workload.ONE_SALT, SELLERS.rows, REGIONS);
      addFirstLoad(table, "one region", SELLERS, SELLERS.rows, 1);
    }
    table.print("Skew and reruns");
  }

  private void addLoadAndRerun(Timings table) throws IOException {
    Rig.Load small = rig.prepare(SELLERS, SMALL, 1, REGIONS);
    Rig.Load full = rig.prepare(SELLERS, SELLERS.rows, 1, REGIONS);
    for (String label : List.of("first load", "rerun that replaces the slice")) {
      table.add(label, rig.time(SALTLOAD, full), rig.time(SALTLOAD, small));
    }
    rig.drop(small);
    rig.drop(full);
  }

  private void undo() throws IOException {
    Timings table = new Timings();
    for (int round = 0; round < rounds; round++) {
      addFirstLoad(table, "first load", SELLERS, SELLERS.rows, REGIONS);
      rig.moreTarget = ", keep_loads: 1";
      Rig.Load small = rig.prepare(SELLERS, SMALL, 1, REGIONS);
      Rig.Load full = rig.prepare(SELLERS, SELLERS.rows, 1, REGIONS);
      for (String label : List.of("first load, keep_loads: 1", "rerun, keep_loads: 1")) {
        table.add(label, rig.time(SALTLOAD, full), rig.time(SALTLOAD, small));
      }
      table.add(
          "undo of the rerun",
          rig.saltload(full, "undo", SLICE),
          rig.saltload(small, "undo", SLICE));
      rig.moreTarget = "";
      rig.drop(small);
      rig.drop(full);
    }
    table.print("Saved rows and undo");
  }

  /** Returns the seconds that a command took on a loaded table. */
  private interface Timed {
    double on(Rig.Load load) throws IOException;
  }

  private void afterALoad(String label, Timed command) throws IOException {
    String heap = rig.heap;
    rig.heap = "1g";
    Timings table = new Timings();
    for (int round = 0; round < rounds; round++) {
      Rig.Load small = rig.prepare(SELLERS, SMALL, 1, REGIONS);
      Rig.Load full = rig.prepare(SELLERS, SELLERS.rows, 1, REGIONS);
      table.add("load", rig.time(SALTLOAD, full), rig.time(SALTLOAD, small));
      table.add(label, command.on(full), command.on(small));
      rig.drop(small);
      rig.drop(full);
    }
    rig.heap = heap;
    table.print("In a 1 GiB heap");
  }

  private void scale() throws IOException {
    String heap = rig.heap;
    rig.heap = "1g";
    Timings table = new Timings();
    for (int round = 0; round < rounds; round++) {
      addFirstLoad(table, "4 million rows", SELLERS, SELLERS.rows, REGIONS);
      addFirstLoad(table, "40 million rows", SELLERS, 10 * SELLERS.rows, REGIONS);
    }
    rig.heap = heap;
    table.print("In a 1 GiB heap");
    Rig.Load load = rig.prepare(SELLERS, SMALL, 1, 1);
    rig.drop(load);
    System.out.printf(
        Locale.ROOT,
        "plan for a new table of 10,000 regions: %.1f s, of 16: %.1f s, whole process%n",
        rig.planNewTable(load, 10_000),
        rig.planNewTable(load, REGIONS));
  }

  private void backfill() throws IOException {
    List<Slice> hours = Workload.lastHours(48);
    Timings table = new Timings();
    int files = 0;
    for (int round = 0; round < rounds; round++) {
      table.add(
          "run, 1 slice", timeAndDrop(SALTLOAD, rig.prepare(SELLERS, 500, hours.size(), 4)), 0);
      Rig.Load load = rig.prepare(SELLERS, 500, hours.size(), 4);
      String[] range = {"--from", hours.get(0).toString(), "--to", Workload.SLICE.toString()};
      table.add("backfill, 48 slices", rig.saltload(load, "backfill", range), 0);
      for (JsonNode region : rig.report().get("regions")) {
        files = Math.max(files, region.get("files").asInt());
      }
      rig.drop(load);
    }
    table.print("Slices of 500 rows, nothing subtracted; most files in a region: " + files);
  }

  private void addFirstLoad(Timings table, String label, Workload workload, long rows, int regions)
      throws IOException {
    double small = timeAndDrop(SALTLOAD, rig.prepare(workload, SMALL, 1, regions));
    table.add(label, timeAndDrop(SALTLOAD, rig.prepare(workload, rows, 1, regions)), small);
    if (rig.report().get("rows_loaded").asLong() != rows) {
      throw new IllegalStateException("Rows are missing: " + rig.report());
    }
    System.err.println("  " + rig.report().get("seconds"));
  }

  private double timeAndDrop(Contender contender, Rig.Load load) throws IOException {
    double seconds = rig.time(contender, load);
    rig.drop(load);
    return seconds;
  }
}
