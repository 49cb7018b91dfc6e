package io.saltload.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.model.EventHistory;
import io.saltload.model.IndexHistory;
import io.saltload.model.ModelJob;
import io.saltload.model.RandomHistory;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The simulation's random histories, against real Spark, Hive and HBase. */
class ModelTest {
  private static final int STEPS = Integer.getInteger("model.steps", 36);
  private static final long FIRST_SEED = Long.getLong("model.seed", 0);
  private static final int KINDS = 3;
  private static final int LONGEST_HISTORY = 42;
  private static final String MAX_CELL = "spark.hadoop.hbase.client.keyvalue.maxsize";

  @AfterEach
  void mend() {
    RegionGate.open();
    System.clearProperty(MAX_CELL);
  }

  @Test
  void exitZeroIsNeverWrongAndAdviceAlwaysWorks() {
    System.setProperty(MAX_CELL, String.valueOf(ModelJob.MAX_CELL_BYTES));
    int steps = Math.min(LONGEST_HISTORY, STEPS / KINDS);
    Map<String, Integer> outcomes = new TreeMap<>();
    for (int done = 0; done < STEPS; done += steps) {
      long seed = FIRST_SEED + done / steps;
      Duration ttl = seed % 4 == 3 ? Duration.ofSeconds(90) : null;
      new RandomHistory(new ClusterWorld(ttl, 1 + (int) (seed % 5 / 3) * 2), seed, outcomes)
          .play(steps);
      System.out.printf("%d steps: %s%n", done + steps, outcomes);
    }

    assertThat(outcomes).containsKeys("run 0", "backfill 0");
  }

  @Test
  void eventsNeverGoBackInTimeAndIndexesFollowTheirTable() {
    System.setProperty(MAX_CELL, String.valueOf(ModelJob.MAX_CELL_BYTES));
    int steps = Math.min(LONGEST_HISTORY, STEPS / KINDS / 2);
    Map<String, Integer> outcomes = new TreeMap<>();
    for (long seed = FIRST_SEED; seed < FIRST_SEED + STEPS / KINDS / steps / 2; seed++) {
      new EventHistory(new ClusterWorld(null, 1 + (int) (seed % 2) * 2), seed, outcomes)
          .play(steps);
      new IndexHistory(new ClusterWorld(null, 1), seed, outcomes).play(steps);
      System.out.println(outcomes);
    }

    assertThat(outcomes).containsKeys("events backfill", "indexes run");
  }
}
