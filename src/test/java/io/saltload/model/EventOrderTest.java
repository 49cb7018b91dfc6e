package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.hbase.thirdparty.com.google.common.collect.Collections2;
import org.junit.jupiter.api.Test;

/** Events give one table, in whichever order their slices load. */
class EventOrderTest {
  @Test
  void everyOrderGivesWhatTheLatestTimesSay() {
    for (List<Integer> order : Collections2.permutations(List.of(1, 2, 3, 4))) {
      Script script = Script.of("events");
      long time = script.world.now() - 10_000;
      script.world.put("a", "d", "b0", "stream", time + 25);
      for (int day : order) {
        List<ModelJob.Row> rows =
            List.of(
                new ModelJob.Row(
                    "a",
                    day == 4 ? null : "a" + day,
                    day < 3 ? "b" + day : null,
                    Map.of(),
                    false,
                    false,
                    time + 10L * day),
                new ModelJob.Row("b", "a" + day, null, Map.of(), false, false, time - day));
        script.job.source.put(day, new ModelJob.Version(day, rows));
        script.does("run " + day);
      }

      assertThat(CellComparison.values(script.world.table(), cell -> true))
          .isEqualTo(Map.of("a d:a", "a3", "a d:b0", "stream", "b d:a", "a1"));
      order.forEach(day -> script.does("verify " + day));
    }
  }
}
