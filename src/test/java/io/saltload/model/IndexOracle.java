package io.saltload.model;

import io.saltload.model.World.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Works out from the main table what a job's indexes must have. */
record IndexOracle(World world, ModelJob job) {
  /** The cells in which the indexes differ from that, for a day's rows. */
  List<String> differences(int day) {
    Predicate<String> ofDay = cell -> !job.is("separate") || cell.contains(Invocation.slice(day));
    Map<String, Stored> main = world.table();
    List<String> wrong = new ArrayList<>();
    for (int number = 1; number <= job.indexes; number++) {
      Map<String, String> expected = new TreeMap<>();
      String keyedBy = number == 1 ? " d:a" : " d:b0";
      String family = number == 1 ? " e:" : " d:";
      for (Map.Entry<String, Stored> cell : main.entrySet()) {
        if (cell.getKey().endsWith(keyedBy) && ofDay.test(cell.getKey())) {
          String mainKey = ModelJob.keyOf(cell.getKey());
          String row = cell.getValue().value() + "#" + mainKey + family;
          expected.put(row + "_slice", job.is("separate") ? Invocation.slice(day) : "whole");
          if (number == 1 && main.containsKey(mainKey + " d:b0")) {
            expected.put(row + "b", main.get(mainKey + " d:b0").value());
          }
        }
      }
      Map<String, String> found = CellComparison.values(world.index(number).table(), ofDay);
      if (!found.equals(expected)) {
        wrong.add("index %d has %s and should have %s".formatted(number, found, expected));
      }
    }
    return wrong;
  }
}
