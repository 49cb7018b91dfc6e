package io.saltload.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.model.EventHistory;
import io.saltload.model.IndexHistory;
import io.saltload.model.RandomHistory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The simulation's histories and its oracle, on a cluster whose servers fail. */
@Tag("soak")
class SoakIT {
  private static final int COMMANDS = Integer.getInteger("soak.commands", 1000);
  private static final int STEPS = 30;

  @Test
  void exitZeroIsNeverWrongNoForeignCellIsLostAndAdviceAlwaysWorks() throws Exception {
    BusyCluster cluster = new BusyCluster("soak");
    Map<String, Integer> outcomes = new TreeMap<>();
    Map<String, Integer> counts = new TreeMap<>(Map.of("commands", 0));
    List<Long> failed = new ArrayList<>();
    for (long seed = Long.getLong("soak.seed", 0); counts.get("commands") < COMMANDS; seed++) {
      Duration ttl = seed % 8 == 5 ? Duration.ofMinutes(2) : null;
      BusyWorld world = new BusyWorld(cluster, "soak" + seed, ttl, seed % 3 == 1 ? 3 : 1, counts);
      try {
        switch ((int) (seed % 8)) {
          case 3 -> new EventHistory(world, seed, outcomes).play(STEPS);
          case 7 -> new IndexHistory(world, seed, outcomes).play(STEPS);
          default -> {
            world.carriesFaultsOver = true;
            new RandomHistory(world, seed, outcomes).play(STEPS);
          }
        }
      } catch (AssertionError e) {
        // One run shows all that is wrong.
        e.printStackTrace(System.out);
        failed.add(seed);
        assertThat(failed).hasSizeLessThan(6);
      }
      world.end();
      System.out.printf("After seed %d: %s %s%n", seed, counts, outcomes);
    }

    assertThat(failed).as("the seeds that failed").isEmpty();
    assertThat(outcomes).containsKeys("run 0", "backfill 0");
  }
}
