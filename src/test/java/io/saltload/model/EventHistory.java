package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.model.World.Stored;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A seeded history of a job of events beside a stream that writes and deletes with event times.
 * Slices are loaded in any order, corrected, interrupted and lost.
 */
public final class EventHistory {
  private static final List<String> KEYS = List.of("a", "b", "m", "x");

  private final World world;
  private final Random random;
  private final ModelJob job = new ModelJob("one", "events");
  private final Map<String, Integer> outcomes;
  private final List<String> log = new ArrayList<>();

  /** The latest time up to which the stream has ever deleted each cell. */
  private final Map<String, Long> deleted = new HashMap<>();

  /** The versions whose loads are known to have finished, with their key lists in place. */
  private final Map<Integer, ModelJob.Version> listed = new HashMap<>();

  private final long start;
  private int versions;
  private boolean hasSnapshot;

  public EventHistory(World world, long seed, Map<String, Integer> outcomes) {
    this.world = world;
    this.outcomes = outcomes;
    random = new Random(new SplittableRandom(seed).nextLong());
    start =
        (world.now() - (world.ttl() == null ? 600_000 : world.ttl().toMillis() + 2000)) / 10 * 10;
    job.mapFamily = random.nextBoolean() ? null : "t";
    job.maxShrink = 100;
    log.add("Events, seed " + seed + ", ttl " + world.ttl());
  }

  public void play(int steps) {
    try {
      IntStream.rangeClosed(1, ModelJob.DAYS).forEach(this::write);
      for (int step = 0; step < steps; step++) {
        step(1 + random.nextInt(ModelJob.DAYS));
      }
      see(Invocation.onRange("backfill", 1, ModelJob.DAYS), false);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(String.join("\n", log) + "\n" + e, e);
    }
  }

  private void step(int day) {
    switch (random.nextInt(20)) {
      case 0, 1, 2 -> write(day);
      case 3, 4, 5, 6, 7 -> stream();
      case 8 -> act("compaction", () -> world.compact(random));
      case 9 -> {
        act("snapshot", world::takeSnapshot);
        hasSnapshot = true;
      }
      case 10 -> {
        listed.clear();
        List<Runnable> losses =
            List.of(
                world::truncate,
                world::loseWorkDir,
                () -> world.damageAFile(random),
                world::restoreSnapshot);
        int loss = random.nextInt(hasSnapshot ? 4 : 3);
        act("loss " + loss, losses.get(loss));
      }
      case 11 -> act("time passes", () -> world.pass(Duration.ofMinutes(random.nextInt(60))));
      case 12 -> judgeVerify(day);
      case 13 -> {
        // A run that could not give up its lease would pass for one that is at work.
        world.pass(Duration.ofSeconds(100));
        if (run(Invocation.onRange("status", day, day).with("--check"), false).exit() == 0
            && listed.containsKey(day)) {
          assertThat(wrongCells(day)).as("what status missed").isEmpty();
        }
      }
      case 14, 15 ->
          see(
              Invocation.onRange("backfill", 1 + random.nextInt(day), day)
                  .with("--batch", "" + (1 + random.nextInt(3))),
              random.nextInt(3) == 0);
      default ->
          see(
              Invocation.onDay("run", day)
                  .with("--via", random.nextInt(4) == 0 ? "puts" : "hfiles"),
              random.nextInt(3) == 0);
    }
  }

  /** Its last digit tells who has a time, so that no two writers tie. */
  private long someTime(int writer) {
    return start
        + (world.ttl() == null ? 1000 : world.ttl().toMillis() / 80 * 10) * random.nextInt(8)
        + writer;
  }

  /** A correction mostly keeps the times of its rows. */
  private void write(int day) {
    int id = ++versions;
    ModelJob.Version before = job.sourceOf(day);
    Map<String, ModelJob.Row> rows = new TreeMap<>();
    for (ModelJob.Row row : before == null ? List.<ModelJob.Row>of() : before.rows()) {
      if (random.nextInt(12) > 0) {
        rows.put(
            row.key() + row.time(),
            new ModelJob.Row(
                row.key(),
                "v" + id,
                row.b(),
                row.tags(),
                false,
                random.nextInt(15) == 0,
                row.time()));
      }
    }
    for (int left = random.nextInt(before == null ? 6 : 2); left > 0; left--) {
      String key = KEYS.get(random.nextInt(KEYS.size()));
      long time = someTime(day);
      rows.putIfAbsent(
          key + time,
          new ModelJob.Row(
              key,
              someValue(id),
              someValue(id),
              random.nextBoolean() ? Map.of() : Map.of("p", "v" + id),
              false,
              false,
              time));
    }
    job.source.put(day, new ModelJob.Version(id, List.copyOf(rows.values())));
    act("day " + day + " is " + rows.values(), () -> world.publish(job, day));
  }

  private String someValue(int id) {
    return random.nextInt(3) == 0 ? null : "v" + id + "n" + random.nextInt(100);
  }

  private void stream() {
    String key = KEYS.get(random.nextInt(KEYS.size()));
    String qualifier = random.nextBoolean() ? "a" : "b0";
    String value = random.nextInt(5) == 0 ? null : "s" + ++versions;
    long time = someTime(9);
    if (value == null) {
      deleted.merge(key + " d:" + qualifier, time, Math::max);
    }
    act(
        "the stream sets %s %s to %s at %d".formatted(key, qualifier, value, time),
        () -> world.put(key, "d", qualifier, value, time));
  }

  private void act(String what, Runnable action) {
    log.add(what);
    action.run();
  }

  private World.Outcome run(Invocation command, boolean faulty) {
    Map<String, Stored> before = new HashMap<>(world.table());
    Runnable meanwhile =
        () -> {
          requireNoneOlder(before);
          stream();
          before.clear();
          before.putAll(world.table());
        };
    World.Outcome outcome =
        world.run(
            job,
            command,
            Duration.ZERO,
            faulty ? new Random(random.nextLong()) : null,
            faulty && random.nextBoolean() ? meanwhile : null);
    log.add(command + " -> " + outcome.exit() + " " + outcome.code());
    outcomes.merge(
        "events " + (outcome.exit() == 0 ? command.name() : outcome.code()), 1, Integer::sum);
    assertThat(outcome.exit()).as(outcome.advice()).isNotIn(1, 2);
    requireNoneOlder(before);
    return outcome;
  }

  private void requireNoneOlder(Map<String, Stored> before) {
    Map<String, Stored> now = world.table();
    before.forEach(
        (cell, was) ->
            assertThat(
                    isOld(was.timestamp())
                        || (now.containsKey(cell) && now.get(cell).timestamp() >= was.timestamp()))
                .as("%s has not gone back from %s", cell, was)
                .isTrue());
  }

  private boolean isOld(long timestamp) {
    return world.ttl() != null && world.now() - timestamp > world.ttl().toMillis() - 35_000;
  }

  private void see(Invocation first, boolean faulty) {
    Invocation command = first;
    World.Outcome outcome = run(command, faulty);
    for (int tries = 0; outcome.exit() != 0; tries++) {
      assertThat(tries).as("the advice leads nowhere").isLessThan(4);
      if (outcome.exit() >= 5) {
        IntStream.rangeClosed(first.from(), first.to()).forEach(listed::remove);
        world.pass(Duration.ofSeconds(100));
        if (faulty && random.nextInt(3) == 0) {
          return;
        }
      } else {
        assertThat(outcome.code()).as(outcome.advice()).isEqualTo("DROPPED_KEYS");
        command = command.accepting("dropped");
      }
      outcome = run(command, false);
    }
    for (int day = first.from(); day <= first.to(); day++) {
      assertThat(wrongCells(day)).as("exit 0 over wrong data").isEmpty();
      // A backfill passes over a slice that it has loaded, whether or not its key list is there.
      ModelJob.Version earlier =
          command.is("run") || listed.containsKey(day) ? listed.put(day, job.sourceOf(day)) : null;
      if (earlier != null && !command.accepts("dropped")) {
        Map<String, Stored> now = cellsOf(job.sourceOf(day), true);
        assertThat(cellsOf(earlier, false))
            .as("cells that it would have had to take back")
            .allSatisfy(
                (cell, was) ->
                    assertThat(
                            isOld(was.timestamp())
                                || (now.containsKey(cell)
                                    && now.get(cell).timestamp() >= was.timestamp()))
                        .as(cell)
                        .isTrue());
      }
    }
  }

  private void judgeVerify(int day) {
    if (run(Invocation.onDay("verify", day), false).exit() == 0) {
      assertThat(wrongCells(day)).as("what verify missed").isEmpty();
    } else if (world.ttl() == null && deleted.isEmpty()) {
      assertThat(wrongCells(day)).as("what verify reported").isNotEmpty();
    }
  }

  /** The newest value that a version has for each cell. */
  private Map<String, Stored> cellsOf(ModelJob.Version version, boolean withRejected) {
    Map<String, Stored> cells = new TreeMap<>();
    for (ModelJob.Row row :
        version.rows().stream().sorted(Comparator.comparingLong(ModelJob.Row::time)).toList()) {
      Map<String, String> own = new HashMap<>();
      own.put("d:a", row.a());
      own.put("d:b0", row.b());
      own.put("t:p", job.mapFamily == null ? null : row.tags().get("p"));
      own.forEach(
          (column, value) -> {
            if (value != null && (withRejected || !row.oversized())) {
              cells.put(row.key() + " " + column, new Stored(value, row.time()));
            }
          });
    }
    return cells;
  }

  private List<String> wrongCells(int day) {
    Map<String, Stored> table = world.table();
    Map<String, Stored> wanted = cellsOf(job.sourceOf(day), false);
    wanted
        .entrySet()
        .removeIf(
            cell -> {
              long time = cell.getValue().timestamp();
              Stored found = table.get(cell.getKey());
              return isOld(time)
                  || deleted.getOrDefault(cell.getKey(), 0L) >= time
                  || cell.getValue().equals(found)
                  || (found != null && found.timestamp() > time);
            });
    return wanted.entrySet().stream()
        .map(cell -> cell + " is " + table.get(cell.getKey()))
        .toList();
  }
}
