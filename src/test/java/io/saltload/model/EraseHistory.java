package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.apache.hbase.thirdparty.com.google.common.collect.Sets;

/**
 * A seeded history of a job whose list grows, shrinks and cannot be read. Commands fail at any
 * step. Each value of a row has the name of its person in it, so that a search finds whatever is
 * left.
 */
final class EraseHistory {
  private static final int DAYS = 3;
  private static final List<String> PEOPLE = List.of("ANN", "BOB", "CAT", "DAN", "EVE");
  private static final List<String> KINDS = List.of("separate", "snapshots", "changes", "events");
  private static final Map<String, String> WAIVERS =
      Map.of(
          "SHRUNK",
          "shrink",
          "WITHDRAWN",
          "withdrawn",
          "OLDER_SLICE",
          "older",
          "LIST_SHRUNK",
          "unerase",
          "EARLIER_SLICE_MISSING",
          "gaps");

  private final MemoryWorld world;
  private final Random random;
  private final ModelJob job;
  private final Traces traces;
  private final Map<String, Integer> outcomes;
  private final List<String> log = new ArrayList<>();
  private final Set<String> listed = new TreeSet<>();

  /** Those who were erased, have stayed on the list, and cannot have been restored. */
  private final Set<String> erased = new TreeSet<>();

  /** The size of the list at the last command that is known to have written under it. */
  private int sizeAtLastWrite;

  private final Set<Store> withSnapshot = new HashSet<>();
  private final boolean mayReject;
  private int versions;
  private int hintsLeft;

  EraseHistory(long seed, Map<String, Integer> outcomes) {
    this.outcomes = outcomes;
    random = new Random(new SplittableRandom(seed).nextLong());
    world = new MemoryWorld(null, random.nextBoolean() ? 1 : 3);
    job = new ModelJob("one", KINDS.get((int) (seed % 4)));
    boolean replaces = seed % 4 < 2;
    job.excludeBy = replaces && random.nextBoolean() ? "a" : "k";
    job.indexes = replaces ? random.nextInt(3) : 0;
    job.keepLoads = job.is("events") ? 0 : random.nextInt(3);
    job.mapFamily = random.nextBoolean() ? null : "t";
    job.rewriteAfter = job.is("snapshots") && random.nextBoolean() ? Duration.ofHours(720) : null;
    job.listed = listed;
    mayReject = random.nextInt(3) == 0;
    traces = new Traces(world, job);
    log.add("Erasing, seed " + seed + ": " + job.yaml(world).replaceAll("\\s+", " "));
  }

  void play(int steps) {
    try {
      IntStream.rangeClosed(1, DAYS).forEach(this::write);
      for (int step = 0; step < steps; step++) {
        step(1 + random.nextInt(DAYS));
      }
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(String.join("\n", log) + "\n" + e, e);
    }
  }

  private void step(int day) {
    String person = PEOPLE.get(random.nextInt(PEOPLE.size()));
    int number = random.nextInt(job.indexes + 1);
    Store store = number == 0 ? world.table : world.index(number);
    switch (random.nextInt(33)) {
      case 0 -> act("compaction", () -> world.compact(random));
      case 1 ->
          act(
              "snapshot of table " + number,
              () -> {
                store.takeSnapshot();
                withSnapshot.add(store);
              });
      case 2 ->
          act(
              "restore of table " + number,
              () -> {
                if (withSnapshot.contains(store)) {
                  store.restoreSnapshot();
                  erased.clear();
                }
              });
      case 3, 4, 5 -> act("the list gains " + person, () -> listed.add(person));
      case 6 ->
          act(
              "the list loses " + person,
              () -> {
                listed.remove(person);
                erased.remove(person);
              });
      case 7 ->
          withoutTheList(
              random.nextBoolean() ? Invocation.of("erase") : Invocation.onDay("run", day));
      case 8, 9, 10, 11 -> attempt(Invocation.of("erase"));
      case 12, 13 ->
          attempt(job.is("separate") ? Invocation.onDay("undo", day) : Invocation.of("undo"));
      case 14 -> judgeStatus();
      case 15 -> undoAfterAnErase(day, person);
      case 16, 17 ->
          attempt(anyWay(Invocation.onRange("backfill", 1, DAYS).with("--batch", "" + day)));
      case 18 -> interruptPuts(day);
      case 19 ->
          attempt(job.is("separate") ? Invocation.onDay("unload", day) : Invocation.of("erase"));
      case 20 -> restoreToBeforeAnErase(number, store, person);
      case 21 -> attempt(Invocation.of(job.is("events") || job.is("changes") ? "erase" : "adopt"));
      case 22 ->
          stall(
              random.nextBoolean() ? Invocation.of("erase") : anyWay(Invocation.onDay("run", day)),
              day,
              person);
      case 23 -> act("truncation of table " + number, store::truncate);
      case 24, 25 -> act("two days pass", () -> world.pass(Duration.ofDays(2)));
      default -> {
        if (random.nextBoolean()) {
          write(day);
        }
        attempt(anyWay(Invocation.onDay("run", day)));
      }
    }
  }

  private void restoreToBeforeAnErase(int number, Store store, String person) {
    act("snapshot, and the list gains " + person, store::takeSnapshot);
    withSnapshot.add(store);
    listed.add(person);
    settle(Invocation.of("erase"));
    act("restore of table " + number, store::restoreSnapshot);
    erased.clear();
  }

  /** While the command has lost its lease, the person is erased and the day is loaded. */
  private void stall(Invocation command, int day, String person) {
    Runnable others =
        () -> {
          act("meanwhile, the list gains " + person, () -> listed.add(person));
          settle(Invocation.of("erase"));
          write(day);
          settle(Invocation.onDay("run", day));
          if (command.has("puts") && !job.is("events")) {
            // The batch in hand may bring them back, which status must then report.
            erased.clear();
          }
        };
    Fuse.Trap trap = new Fuse.Trap(null, random.nextInt(140), Fuse.Fault.STALL, others);
    log.add("stalled " + command + " -> " + world.run(job, command, Duration.ZERO, trap).code());
    world.pass(Duration.ofSeconds(100));
    judgeStatus();
  }

  private Invocation anyWay(Invocation load) {
    return load.with("--via", random.nextInt(4) == 0 ? "puts" : "hfiles");
  }

  /** Its key lists are then watched, and one of its slices gets other rows. */
  private void interruptPuts(int day) {
    Invocation all = Invocation.onRange("backfill", 1, DAYS).with("--reload");
    Fuse.Trap kill = Fuse.Trap.at("row", Fuse.Fault.KILL).sparing(random.nextInt(PEOPLE.size()));
    run(all.with("--batch", "" + DAYS, "--via", "puts"), kill);
    write(day);
    settle(random.nextBoolean() ? all : Invocation.onDay("run", day));
  }

  /** Where the list goes by a cell, a key passes from one person to another. */
  private void write(int day) {
    int id = ++versions;
    boolean byKey = job.excludeBy.equals("k");
    List<ModelJob.Row> rows = new ArrayList<>();
    for (int at = 0; at < PEOPLE.size(); at++) {
      String person = PEOPLE.get(byKey ? at : random.nextInt(PEOPLE.size()));
      if (job.is("events") || random.nextInt(5) > 0) {
        rows.add(
            new ModelJob.Row(
                byKey ? person : "k" + at,
                person,
                random.nextInt(6) == 0 ? null : person + "b" + id,
                Map.of(random.nextBoolean() ? "p" : person, person + id),
                job.deletes && random.nextInt(6) == 0,
                mayReject && random.nextInt(10) == 0,
                job.is("events") ? world.now() - 60_000 + id : 0));
      }
    }
    job.source.put(day, new ModelJob.Version(id, rows));
    log.add("day " + day + " is " + rows);
  }

  private void act(String what, Runnable action) {
    log.add(what);
    action.run();
  }

  private void withoutTheList(Invocation command) {
    Set<MemoryTable.Entry> before = traces.cells();
    job.listed = null;
    assertThat(run(command, false).exit()).as("without its list").isNotZero();
    job.listed = listed;
    assertThat(traces.cells()).isEqualTo(before);
  }

  private World.Outcome run(Invocation command, boolean faulty) {
    return run(command, faulty ? Fuse.Trap.anywhere(random, null) : Fuse.Trap.NONE);
  }

  private World.Outcome run(Invocation command, Fuse.Trap trap) {
    Set<MemoryTable.Entry> before = traces.cells();
    Map<String, World.Stored> others = othersCells();
    World.Outcome outcome = world.run(job, command, Duration.ZERO, trap);
    log.add(command + " -> " + outcome.exit() + " " + outcome.code());
    outcomes.merge(
        "erasing " + (outcome.exit() == 0 ? command.name() : outcome.code()), 1, Integer::sum);
    assertThat(outcome.exit()).as(outcome.advice()).isNotEqualTo(1);
    world.pass(Duration.ofSeconds(100));
    assertThat(Sets.difference(traces.cells(), before))
        .as("cells that it wrote")
        .noneMatch(cell -> isListed(cell.toString()));
    if (command.is("erase")) {
      assertThat(othersCells()).as("everyone else's cells").isEqualTo(others);
    }
    if (outcome.exit() == 0 && (command.is("run") || command.is("erase"))) {
      assertThat(listed.size() >= sizeAtLastWrite || command.accepts("unerase"))
          .as("a shorter list needs a waiver")
          .isTrue();
      sizeAtLastWrite = listed.size();
      judgeExitZero(command);
    } else if (command.accepts("unerase")) {
      sizeAtLastWrite = Math.min(sizeAtLastWrite, listed.size());
    }
    erased.forEach(
        person -> assertThat(traces.of(person)).as("what is stored of %s", person).isEmpty());
    return outcome;
  }

  private void judgeExitZero(Invocation command) {
    if (command.is("erase")) {
      erased.addAll(listed);
    } else if (!job.is("events")) {
      Map<String, String> expected = new TreeMap<>();
      ModelJob.Version version = job.sourceOf(command.to());
      job.layOver(
          expected,
          command.to(),
          new ModelJob.Content(
              new ModelJob.Version(
                  0, version.rows().stream().filter(row -> !listed.contains(row.a())).toList()),
              0));
      Predicate<String> isOfTheLoad =
          job.is("changes")
              ? expected::containsKey
              : cell -> job.is("snapshots") || cell.contains(Invocation.slice(command.to()));
      Set<String> rejected =
          version.rows().stream()
              .filter(ModelJob.Row::oversized)
              .map(row -> job.rowKey(row.key(), command.to()))
              .collect(Collectors.toSet());
      assertThat(new IndexOracle(world, job).differences(command.to())).isEmpty();
      assertThat(
              CellComparison.values(
                  world.table(), isOfTheLoad.and(cell -> !rejected.contains(ModelJob.keyOf(cell)))))
          .as("the rows that are not listed")
          .isEqualTo(expected);
    }
  }

  private boolean isListed(String text) {
    return listed.stream().anyMatch(text::contains);
  }

  private Map<String, World.Stored> othersCells() {
    Map<String, World.Stored> table = world.table();
    Set<String> theirs =
        table.entrySet().stream()
            .filter(cell -> isListed(cell.toString()))
            .map(cell -> ModelJob.keyOf(cell.getKey()))
            .collect(Collectors.toSet());
    return new TreeMap<>(Maps.filterKeys(table, cell -> !theirs.contains(ModelJob.keyOf(cell))));
  }

  private void judgeStatus() {
    if (run(Invocation.of("status", "--check"), false).exit() == 0
        && world.ledgers.get(job.name).size() > 3) {
      listed.forEach(
          person -> assertThat(traces.of(person)).as("what status missed of %s", person).isEmpty());
    }
  }

  /** The rows of those who stay come back as they were. */
  private void undoAfterAnErase(int day, String person) {
    int last = job.is("separate") ? day : DAYS;
    Invocation load = Invocation.onDay("run", last);
    if (job.keepLoads == 0 || mayReject || job.is("changes") || !settle(load)) {
      return;
    }
    Map<String, World.Stored> before = world.table();
    write(last);
    boolean isLoaded = settle(load);
    act("the list gains " + person, () -> listed.add(person));
    if (isLoaded && settle(Invocation.of("erase"))) {
      assertThat(run(Invocation.onDay("undo", last), false).exit()).as("the undo").isZero();
      Predicate<String> stays =
          cell -> job.is("snapshots") || cell.contains(Invocation.slice(last));
      assertThat(CellComparison.values(world.table(), stays))
          .isEqualTo(
              CellComparison.values(
                  before,
                  stays.and(cell -> !isListed(before.get(ModelJob.keyOf(cell) + " d:a").value()))));
    }
  }

  private void attempt(Invocation command) {
    World.Outcome outcome = run(command, random.nextInt(3) == 0);
    hintsLeft = 20;
    if (random.nextInt(4) > 0) {
      settle(command, outcome);
    }
  }

  private boolean settle(Invocation command) {
    hintsLeft = 20;
    return settle(command, run(command, false));
  }

  /** Does what a user who reads the message would, and is false if there is no way. */
  private boolean settle(Invocation first, World.Outcome failure) {
    Invocation command = first;
    for (World.Outcome outcome = failure; outcome.exit() != 0; outcome = run(command, false)) {
      assertThat(hintsLeft--).as("the advice leads nowhere: %s", outcome.advice()).isPositive();
      Optional<Invocation> advised = Invocation.advisedBy(outcome.advice());
      if (outcome.code().matches("CANNOT_UNDO|REJECTED_ROWS")
          || outcome.advice().contains("can still deliver listed rows")) {
        return false;
      } else if (WAIVERS.containsKey(outcome.code())) {
        command = command.accepting(WAIVERS.get(outcome.code()));
      } else if (advised.isPresent()) {
        if (!settle(advised.get(), run(advised.get(), false)) || advised.get().loads()) {
          return false;
        }
      } else if (outcome.exit() < 5) {
        assertThat(outcome.advice()).contains("--accept dropped");
        command = command.accepting("dropped");
      }
    }
    return true;
  }
}
