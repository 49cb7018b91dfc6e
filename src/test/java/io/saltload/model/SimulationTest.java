package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Random histories against the real deciding layer, with everything outside it in memory. */
class SimulationTest {
  private static final int STEPS = Integer.getInteger("simulation.steps", 8000);
  private static final long FIRST_SEED = Long.getLong("simulation.seed", 0);
  private static final int STEPS_PER_HISTORY = 40;

  @Test
  void exitZeroIsNeverWrongNobodyElseIsHarmedAndAdviceAlwaysWorks() {
    Map<String, Integer> outcomes = new TreeMap<>();
    for (long seed = FIRST_SEED; seed < FIRST_SEED + STEPS / STEPS_PER_HISTORY; seed++) {
      play(seed, outcomes);
    }

    System.out.printf(
        "%,d steps, %,d commands: %s%n",
        STEPS, outcomes.values().stream().mapToInt(n -> n).sum(), outcomes);
    assertThat(outcomes)
        .containsKeys(
            "run 0",
            "backfill 0",
            "undo 0",
            "unload 0",
            "adopt 0",
            "forget 0",
            "verify 0",
            "status 0")
        .containsKeys(
            "LOAD_LOST",
            "UNKNOWN_ROWS",
            "KEY_LIST_LOST",
            "DROPPED_KEYS",
            "LOAD_INTERRUPTED",
            "LEASE_LOST")
        .containsKeys(
            "OTHER_JOB",
            "UNFINISHED",
            "WITHDRAWN",
            "SOURCE_GONE",
            "LEASE_HELD",
            "DIFFERENCES",
            "NEEDS_ATTENTION");
  }

  @Test
  void eventsNeverGoBackInTimeAndIndexesFollowTheirTable() {
    Map<String, Integer> outcomes = new TreeMap<>();
    for (long seed = FIRST_SEED; seed < FIRST_SEED + STEPS / STEPS_PER_HISTORY / 2; seed++) {
      Duration ttl = seed % 4 == 3 ? Duration.ofHours(3) : null;
      new EventHistory(new MemoryWorld(ttl, seed % 5 < 3 ? 1 : 3), seed, outcomes)
          .play(STEPS_PER_HISTORY);
      new IndexHistory(new MemoryWorld(null), seed, outcomes).play(STEPS_PER_HISTORY);
    }
    System.out.println(outcomes);
    assertThat(outcomes)
        .containsKeys(
            "events run", "events DROPPED_KEYS", "events LOAD_INTERRUPTED", "events DIFFERENCES")
        .containsKeys(
            "indexes undo",
            "indexes unload",
            "indexes adopt",
            "indexes LOAD_INTERRUPTED",
            "indexes UNKNOWN_ROWS");
  }

  @Test
  void anErasedPersonStaysOutAndSyncReachesWhatABackfillWould() {
    Map<String, Integer> outcomes = new TreeMap<>();
    for (long seed = FIRST_SEED; seed < FIRST_SEED + STEPS / STEPS_PER_HISTORY / 2; seed++) {
      new EraseHistory(seed, outcomes).play(STEPS_PER_HISTORY);
      new SyncHistory(seed, outcomes).play(STEPS_PER_HISTORY);
    }
    System.out.println(outcomes);
    assertThat(outcomes)
        .containsKeys(
            "erasing erase",
            "erasing undo",
            "erasing status",
            "erasing LIST_SHRUNK",
            "erasing NEEDS_ATTENTION")
        .containsKeys(
            "sync sync",
            "sync TOO_MANY_SLICES",
            "sync LOAD_INTERRUPTED",
            "sync NO_PARTITION",
            "sync LOAD_LOST");
  }

  static void play(long seed, Map<String, Integer> outcomes) {
    Duration ttl = seed % 4 == 3 ? Duration.ofHours(3) : null;
    new RandomHistory(new MemoryWorld(ttl, seed % 5 < 3 ? 1 : 3), seed, outcomes)
        .play(STEPS_PER_HISTORY);
  }
}
