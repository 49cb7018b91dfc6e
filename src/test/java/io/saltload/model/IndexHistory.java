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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A seeded history of a job with one or two indexes. Commands fail at any step, indexes come and
 * go, and each table is truncated or restored by itself.
 */
public final class IndexHistory {
  private static final int DAYS = 3;
  private static final List<String> WAIVED =
      List.of("SHRUNK shrink", "WITHDRAWN withdrawn", "OLDER_SLICE older");

  private final World world;
  private final Random random;
  private final ModelJob job;
  private final IndexOracle oracle;
  private final Map<String, Integer> outcomes;
  private final List<String> log = new ArrayList<>();
  private final Set<Store> withSnapshot = new HashSet<>();
  private final Set<Integer> maybeWithdrawn = new HashSet<>();
  private int versions;
  private int hintsLeft;

  public IndexHistory(World world, long seed, Map<String, Integer> outcomes) {
    this.world = world;
    this.outcomes = outcomes;
    random = new Random(new SplittableRandom(seed).nextLong());
    job = new ModelJob("one", seed % 2 == 0 ? "separate" : "snapshots");
    job.indexes = 1 + random.nextInt(2);
    job.keepLoads = random.nextInt(3);
    job.dayInKey &= random.nextInt(3) > 0;
    job.mapFamily = random.nextBoolean() ? null : "t";
    job.rewriteAfter = job.is("snapshots") && random.nextBoolean() ? Duration.ofHours(720) : null;
    oracle = new IndexOracle(world, job);
    log.add("Indexes, seed " + seed + ": " + job.yaml(world).replaceAll("\\s+", " "));
  }

  public void play(int steps) {
    try {
      IntStream.rangeClosed(1, DAYS).forEach(day -> write(day, true));
      for (int step = 0; step < steps; step++) {
        step(1 + random.nextInt(DAYS));
      }
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(String.join("\n", log) + "\n" + e, e);
    }
  }

  private void step(int day) {
    int number = random.nextInt(job.indexes + 1);
    Store store = number == 0 ? world : world.index(number);
    switch (random.nextInt(24)) {
      case 0 -> act("compaction", () -> world.compact(random));
      case 1, 2 -> act("snapshot of table " + number, () -> snapshot(store));
      case 3 -> act("truncation of table " + number, store::truncate);
      case 4, 5 ->
          act(
              "restore of table " + number,
              withSnapshot.contains(store) ? store::restoreSnapshot : () -> {});
      case 6 -> act("work_dir is lost", world::loseWorkDir);
      case 7 -> act("indexes are added or dropped", () -> job.indexes = random.nextInt(3));
      case 8, 9, 10 ->
          attempt(job.is("separate") ? Invocation.onDay("undo", day) : Invocation.of("undo"));
      case 11 -> attempt(Invocation.onDay("unload", day));
      case 12 -> judgeVerify(day);
      case 13, 14, 15 -> attempt(Invocation.onRange("backfill", 1, DAYS).with("--batch", "" + day));
      default -> {
        write(day, true);
        attempt(
            Invocation.onDay("run", day).with("--via", random.nextInt(4) == 0 ? "puts" : "hfiles"));
      }
    }
  }

  private void snapshot(Store store) {
    store.takeSnapshot();
    withSnapshot.add(store);
  }

  /** Few values, so that rows often keep their keys in an index. */
  private void write(int day, boolean mayReject) {
    List<ModelJob.Row> rows = new ArrayList<>();
    for (String key : job.keys) {
      if (random.nextInt(4) > 0) {
        rows.add(
            new ModelJob.Row(
                job.sourceKey(key, day),
                someValue(),
                someValue(),
                random.nextBoolean() ? Map.of() : Map.of("p", "v"),
                false,
                mayReject && random.nextInt(10) == 0));
      }
    }
    job.source.put(day, new ModelJob.Version(++versions, rows));
    act("day " + day + " is " + rows, () -> world.publish(job, day));
  }

  private String someValue() {
    return random.nextInt(4) == 0 ? null : "v" + random.nextInt(3);
  }

  private void act(String what, Runnable action) {
    log.add(what);
    action.run();
  }

  private World.Outcome run(Invocation command, boolean faulty) {
    World.Outcome outcome =
        world.run(job, command, Duration.ZERO, faulty ? new Random(random.nextLong()) : null, null);
    log.add(command + " -> " + outcome.exit() + " " + outcome.code());
    outcomes.merge(
        "indexes " + (outcome.exit() == 0 ? command.name() : outcome.code()), 1, Integer::sum);
    assertThat(outcome.exit()).as(outcome.advice()).isNotEqualTo(1);
    world.pass(Duration.ofSeconds(100));
    if (command.is("undo") || command.is("unload")) {
      IntStream.rangeClosed(1, DAYS)
          .filter(day -> !job.is("separate") || day == command.to())
          .forEach(maybeWithdrawn::add);
    }
    if (outcome.exit() == 0 && (command.loads() || command.is("undo") || command.is("unload"))) {
      judge(command);
    }
    return outcome;
  }

  private void attempt(Invocation command) {
    World.Outcome outcome = run(command, random.nextInt(3) == 0);
    hintsLeft = 20;
    if (random.nextInt(4) > 0) {
      settle(command, outcome);
    }
  }

  /** Does what a user who reads the message would, and is false if there is no way. */
  private boolean settle(Invocation first, World.Outcome failure) {
    Invocation command = first;
    for (World.Outcome outcome = failure; outcome.exit() != 0; outcome = run(command, false)) {
      assertThat(hintsLeft--).as("the advice leads nowhere: %s", outcome.advice()).isPositive();
      String code = outcome.code();
      Optional<String> waiver =
          WAIVED.stream().filter(pair -> pair.startsWith(code + " ")).findAny();
      Optional<Invocation> advised = Invocation.advisedBy(outcome.advice());
      Matcher filled =
          Pattern.compile("The index table \\S+_(\\d) has rows").matcher(outcome.advice());
      if (code.startsWith("CANNOT")) {
        return false;
      } else if (waiver.isPresent()) {
        command = command.accepting(waiver.get().split(" ")[1]);
      } else if (filled.find()) {
        act(
            "truncation of index " + filled.group(1),
            world.index(Integer.parseInt(filled.group(1)))::truncate);
      } else if (code.equals("REJECTED_ROWS")) {
        IntStream.rangeClosed(command.from(), command.to()).forEach(day -> write(day, false));
      } else if (advised.isPresent()) {
        if (!settle(advised.get(), run(advised.get(), false))) {
          return false;
        }
      } else if (outcome.exit() < 5) {
        assertThat(outcome.advice()).contains("truncate the table");
        act("truncation", world::truncate);
      }
    }
    return true;
  }

  /** Only a load has to leave the indexes right. Other commands may leave that to an alert. */
  private void judge(Invocation command) {
    for (int day = Math.max(1, command.from()); day <= Math.max(1, command.to()); day++) {
      boolean isLoaded = command.is("run") || (command.loads() && !maybeWithdrawn.contains(day));
      List<String> wrong = oracle.differences(day);
      if (!wrong.isEmpty() && (isLoaded || !needsAttention())) {
        assertThat(wrong).as("exit 0 over a wrong index").isEmpty();
      }
    }
    if (command.is("run")) {
      maybeWithdrawn.remove(command.to());
    }
  }

  private boolean needsAttention() {
    World.Outcome status = run(Invocation.onRange("status", 1, DAYS).with("--check"), false);
    return status.exit() != 0;
  }

  /** A rejected row is not compared, so what the tables keep for it may differ. */
  private void judgeVerify(int day) {
    boolean isCompared =
        job.is("separate")
            && job.sourceOf(day).rows().stream().noneMatch(ModelJob.Row::oversized)
            && !maybeWithdrawn.contains(day);
    if (run(Invocation.onDay("verify", day), false).exit() == 0
        && isCompared
        && job.dayInKey
        && !needsAttention()) {
      assertThat(oracle.differences(day)).as("what verify missed").isEmpty();
    }
  }
}
