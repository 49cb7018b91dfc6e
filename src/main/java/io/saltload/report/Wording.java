package io.saltload.report;

import io.saltload.job.Slice;
import io.saltload.merge.Counts;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Phrases that several summaries share. */
final class Wording {
  private static final int MOST_LISTED = 5;

  private Wording() {}

  /** The first few items, and how many more there are. */
  static String some(List<String> items) {
    int more = items.size() - MOST_LISTED;
    return more > 0
        ? String.join(", ", items.subList(0, MOST_LISTED)) + " and " + more + " more"
        : String.join(", ", items);
  }

  static String name(Slice slice) {
    return slice.equals(Slice.WHOLE) ? "the whole source" : "slice " + slice;
  }

  static String names(List<Slice> slices) {
    return slices.size() == 1
        ? name(slices.get(0))
        : "%,d slices from %s to %s"
            .formatted(slices.size(), Collections.min(slices), Collections.max(slices));
  }

  static String otherRows(Counts counts) {
    Map<String, Long> kinds = new LinkedHashMap<>();
    kinds.put("new", counts.changes().added());
    kinds.put("changed", counts.changes().changed());
    kinds.put("unchanged", counts.changes().unchanged());
    kinds.put("rewritten", counts.changes().rewritten());
    kinds.put("deleted", counts.rowsDeleted());
    kinds.put("duplicate", counts.rowsDuplicate());
    kinds.put("empty", counts.rowsEmpty());
    kinds.put("excluded", counts.rowsExcluded());
    kinds.put("expired", counts.rowsExpired());
    kinds.put("rejected", counts.rowsRejected());
    kinds.put("removed", counts.rowsRemoved());
    String others =
        kinds.entrySet().stream()
            .filter(kind -> kind.getValue() > 0)
            .map(kind -> Units.number(kind.getValue()) + " " + kind.getKey())
            .collect(Collectors.joining(", "));
    return others.isEmpty() ? "" : " (rows: " + others + ")";
  }
}
