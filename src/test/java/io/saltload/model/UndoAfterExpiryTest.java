package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An undo can bring back cells that had expired, after the ledger has let go of their story. */
class UndoAfterExpiryTest {
  private final MemoryWorld world = new MemoryWorld(Duration.ofDays(10));
  private final ModelJob job = new ModelJob("one", "changes", false, "one", 2, false);
  private int versions;

  @Test
  void aCorrectionRemovesThem() {
    load(1, "old");
    load(2, "stays", "goes");
    load(2, "stays", "goes");
    succeed(Invocation.of("undo"));
    world.pass(Duration.ofDays(6));
    load(2, "stays", "goes");
    long overwroteTheCopy = world.table().get("one#goes d:a").timestamp();
    world.pass(Duration.ofDays(6));
    load(2, "stays", "goes");
    succeed(Invocation.of("undo", "--load", "" + overwroteTheCopy));
    assertThat(world.table().get("one#goes d:a").value()).isEqualTo("v2");

    publish(2, "stays");
    succeed(Invocation.onRange("backfill", 2, 2).with("--reload"));
    assertThat(world.table()).containsOnlyKeys("one#stays d:a");
  }

  private void load(int day, String... keys) {
    publish(day, keys);
    succeed(Invocation.onDay("run", day));
  }

  private void publish(int day, String... keys) {
    String value = "v" + ++versions;
    List<ModelJob.Row> rows =
        Stream.of(keys)
            .map(key -> new ModelJob.Row(key, value, null, Map.of(), false, false))
            .toList();
    job.source.put(day, new ModelJob.Version(versions, rows));
  }

  private void succeed(Invocation command) {
    World.Outcome outcome = world.run(job, command, Duration.ZERO, null);
    assertThat(outcome.exit()).as("%s: %s", command, outcome).isZero();
  }
}
