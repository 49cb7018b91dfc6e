package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A seeded history of a job that {@code sync} keeps up to date, among other commands, failures and
 * losses.
 */
final class SyncHistory {
  private static final List<String> KINDS = List.of("separate", "snapshots", "changes", "events");
  private static final Invocation SYNC = Invocation.of("sync");

  private final MemoryWorld world = new MemoryWorld(null);
  private final Random random;
  private final ModelJob job;
  private final Map<String, Integer> outcomes;
  private final List<String> log = new ArrayList<>();
  private boolean hasSnapshot;

  /**
   * Whether an undo, a dropped day or a waiver may have left the table other than the source has
   * it.
   */
  private boolean mayDiffer;

  private int versions;
  private int last;

  SyncHistory(long seed, Map<String, Integer> outcomes) {
    this.outcomes = outcomes;
    random = new Random(new SplittableRandom(seed).nextLong());
    job = new ModelJob("one", KINDS.get((int) (seed % 4)));
    job.keepLoads = job.is("events") ? 0 : random.nextInt(2);
    job.maxShrink = 100;
    job.deletes = false;
    log.add("Sync, seed " + seed + ": " + job.yaml(world).replaceAll("\\s+", " "));
  }

  void play(int steps) {
    try {
      write(1);
      if (job.is("changes")) {
        assertThat(run(SYNC, false).code()).isEqualTo("NOT_STARTED");
      }
      assertThat(run(job.is("changes") ? Invocation.onRange("backfill", 1, 1) : SYNC, false).exit())
          .isZero();
      for (int step = 0; step < steps; step++) {
        step(1 + random.nextInt(Math.min(ModelJob.DAYS, 2 + step / 6)));
      }
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(String.join("\n", log) + "\n" + e, e);
    }
  }

  private void step(int day) {
    int dice = random.nextInt(40);
    if (dice < 12) {
      write(day);
    } else if (dice < 15) {
      run(Invocation.onDay("run", day), random.nextBoolean());
    } else if (dice == 15) {
      mayDiffer = true;
      run(
          job.is("separate") ? Invocation.onDay("undo", day) : Invocation.of("undo"),
          random.nextBoolean());
    } else if (dice == 16 && day > 1) {
      mayDiffer = true;
      log.add("day " + day + " is dropped");
      job.source.remove(day);
    } else if (dice < 19) {
      log.add("snapshot");
      world.takeSnapshot();
      hasSnapshot = true;
    } else if (dice < 21) {
      boolean restores = dice == 20 && hasSnapshot;
      log.add(restores ? "restore" : "truncation");
      (restores ? (Runnable) world::restoreSnapshot : (Runnable) world::truncate).run();
    } else if (dice == 21) {
      log.add("the mapping changes");
      job.where += " and true";
    } else if (dice < 30) {
      run(SYNC.with("--max-slices", "" + random.nextInt(4)), true);
    } else {
      judge();
    }
  }

  /** Each version has the same keys and a later time, so that no check stands in the way. */
  private void write(int day) {
    int id = ++versions;
    last = Math.max(last, day);
    job.source.put(
        day,
        new ModelJob.Version(
            id,
            Stream.of("a", "d" + day)
                .map(
                    key ->
                        new ModelJob.Row(
                            key,
                            "v" + id,
                            null,
                            Map.of(),
                            false,
                            false,
                            job.is("events") ? 1000L * day + id : 0))
                .toList()));
    log.add("day " + day + " has version " + id);
  }

  private World.Outcome run(Invocation command, boolean faulty) {
    World.Outcome outcome =
        world.run(job, command, Duration.ZERO, faulty ? new Random(random.nextLong()) : null, null);
    log.add(command + " -> " + outcome.exit() + " " + outcome.code());
    outcomes.merge(
        "sync " + (outcome.exit() == 0 ? command.name() : outcome.code()), 1, Integer::sum);
    assertThat(outcome.exit()).as(outcome.advice()).isNotEqualTo(1);
    world.pass(Duration.ofSeconds(100));
    return outcome;
  }

  private void judge() {
    Map<String, World.Stored> before = world.table();
    run(SYNC.with("--dry-run"), false);
    assertThat(world.table()).as("after a dry run").isEqualTo(before);
    World.Outcome outcome = run(SYNC, false);

    Map<String, World.Stored> synced = world.table();
    if (outcome.exit() == 0) {
      if (!mayDiffer) {
        assertThat(CellComparison.values(synced, any -> true))
            .as("exit 0 over wrong data")
            .isEqualTo(expected());
      }
      run(Invocation.onRange("backfill", 1, last), false);
      assertThat(world.table()).as("after a backfill").isEqualTo(synced);
      return;
    }
    assertThat(outcome.exit())
        .as("nothing failed, so a person is needed: %s", outcome.advice())
        .isLessThan(5);
    assertThat(run(Invocation.onRange("backfill", 1, ModelJob.DAYS), false).exit())
        .as("a backfill")
        .isNotZero();
    Optional<Invocation> advised = Invocation.advisedBy(outcome.advice());
    if (advised.isPresent()) {
      mayDiffer |= !advised.get().loads() && !advised.get().is("adopt");
      run(advised.get(), false);
    } else {
      assertThat(outcome.code()).as(outcome.advice()).isEqualTo("NO_PARTITION");
    }
  }

  private Map<String, String> expected() {
    Map<String, String> cells = new TreeMap<>();
    (job.is("snapshots") ? job.source.tailMap(job.source.lastKey()) : job.source)
        .forEach((day, version) -> job.layOver(cells, day, new ModelJob.Content(version, 0)));
    return cells;
  }
}
