package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.model.Fuse.Fault;
import io.saltload.model.Fuse.Trap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plays each random history twice, with {@code write: all} and with {@code write: changed}. */
class SameAsWritingAllTest {
  private static final int HISTORIES = Integer.getInteger("twins.histories", 60);
  private static final int STEPS = 40;
  private static final int KEYS = 12;
  private static final Duration REWRITE_AFTER = Duration.ofHours(8);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theTablesAreTheSameAfterEveryLoad(boolean expires) {
    long unchanged = 0;
    for (int seed = 0; seed < HISTORIES; seed++) {
      Twins twins = new Twins(seed, expires ? Duration.ofHours(12) : null);
      for (int step = 0; step < STEPS; step++) {
        twins.step();
      }
      twins.heal();
      unchanged += twins.unchanged;
    }

    assertThat(unchanged).as("rows that were not written").isGreaterThan(HISTORIES * KEYS);
  }

  private static final class Twins {
    private final Random random;
    private final Script all;
    private final Script changed;
    private final Map<String, String> source = new TreeMap<>();
    private final Set<String> deleted = new HashSet<>();
    private final Set<String> blind = new HashSet<>();
    private final Set<String> backdated = new HashSet<>();
    private final List<String> log = new ArrayList<>();
    private long unchanged;

    Twins(int seed, Duration ttl) {
      log.add("seed " + seed);
      random = new Random(new SplittableRandom(seed).nextLong());
      all = Script.of("snapshots", ttl);
      changed = Script.of("snapshots", ttl).with(it -> it.rewriteAfter = REWRITE_AFTER);
      both("keep a load", job -> job.with(it -> it.keepLoads = 1).with(it -> it.maxShrink = 100));
      IntStream.range(0, KEYS).forEach(key -> source.put("k" + key, "k" + key + "=first"));
    }

    private void both(String what, Consumer<Script> step) {
      log.add(what);
      step.accept(all);
      step.accept(changed);
    }

    void step() {
      String key = "k" + random.nextInt(KEYS);
      String value = "v" + random.nextInt(3);
      Duration time = Duration.ofMinutes(random.nextInt(200));
      switch (random.nextInt(23)) {
        case 0, 1 -> source.put(key, key + "=" + value + (random.nextBoolean() ? "+" + value : ""));
        case 2 -> source.put(key, random.nextBoolean() ? key + "=NULL" : "!" + key + "=" + value);
        case 3 -> source.remove(key);
        case 4 -> both("another program writes " + key, job -> job.otherWrites(key, "theirs"));
        case 5 ->
            both(
                "another program fills a NULL of " + key,
                job -> job.world.put(key, "d", "b0", "theirs"));
        case 6 -> {
          both("another program deletes " + key, job -> job.otherDeletes(key));
          deleted.add(key + " d:a");
        }
        case 7 -> {
          both("compaction", job -> job.world.compact(null));
          blind.addAll(deleted);
        }
        case 8 -> both("snapshot", job -> job.world.takeSnapshot());
        case 9 ->
            both(
                key.equals("k0") ? "truncate" : "restore",
                job -> job.then(key.equals("k0") ? World::truncate : World::restoreSnapshot));
        case 10, 11 -> both(time + " pass", job -> job.after(time));
        case 12 -> {
          both(
              "a killed load",
              job -> publish(job).meeting(Trap.at("row", Fault.KILL)).tries("run 1"));
          both("its lease runs out", job -> job.after(Duration.ofMinutes(2)));
          load();
        }
        case 13 -> {
          String family = random.nextBoolean() ? "d" : "t";
          both("family " + family + " is made anew", job -> job.world.table.empty(family));
        }
        case 14, 15 -> {
          load();
          String column = random.nextBoolean() ? "a" : "b0";
          backdated.add(key + " d:" + column);
          both(
              "a server with a slow clock writes " + key + " d:" + column,
              job -> job.world.put(key, "d", column, "late", job.world.now() - 5000));
        }
        default -> load();
      }
    }

    private Script publish(Script job) {
      return job.has(1, String.join(" ", source.values()));
    }

    /** Both adopt if either has noticed a restore, since that decides whose the other rows are. */
    private void load() {
      List<Integer> exits = new ArrayList<>();
      both("load " + source.values(), job -> exits.add(publish(job).tries("run 1").exit()));
      unchanged +=
          changed.world.reported == null
              ? 0
              : changed.world.reported.counts().changes().unchanged();
      if (!exits.equals(List.of(0, 0))) {
        both("adopt and load", job -> job.does("adopt").does("run 1"));
      }
      assertThat(cells(changed)).as(String.join("\n", log)).isEqualTo(cells(all));
    }

    void heal() {
      both("time passes", job -> job.after(REWRITE_AFTER));
      blind.clear();
      load();
    }

    /**
     * A rejected row keeps what it had, which may be a blind spot or about to expire. A removed row
     * keeps others' cells, unless their timestamps had hidden them.
     */
    private Map<String, String> cells(Script job) {
      return CellComparison.values(
          job.world.table(),
          cell ->
              !blind.contains(cell)
                  && (source.containsKey(ModelJob.keyOf(cell)) || !backdated.contains(cell))
                  && !source.getOrDefault(ModelJob.keyOf(cell), "").startsWith("!"));
    }
  }
}
