package io.saltload.infer;

import io.saltload.cell.JavaValues;
import io.saltload.job.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** Runs the search on rows in memory. */
final class InMemory {
  private static final int SAMPLE = 3000;

  private InMemory() {}

  /** {@code table} has each row's values by family:qualifier. */
  static JobSearch.Result search(
      SourceTable source,
      Map<Slice, List<List<Object>>> rows,
      Map<byte[], Map<String, byte[]>> table)
      throws IOException {
    Map<String, StoredRow> stored = new TreeMap<>();
    table.forEach((key, cells) -> stored.put(ByteStrings.of(key), row(key, cells)));
    List<StoredRow> all = new ArrayList<>(stored.values());
    Collections.shuffle(all, new Random(0));
    List<StoredRow> sample = all.subList(0, Math.min(SAMPLE, all.size()));
    List<Slice> slices = List.copyOf(rows.keySet());
    RowMatcher.Scan scan = new RowMatcher(source, slices, sample).scan(0, Long.MAX_VALUE);
    rows.forEach(
        (slice, own) -> own.forEach(row -> scan.offer(new JavaValues(row), slices.indexOf(slice))));
    TableReader reader =
        keys -> {
          Map<String, StoredRow> found = new HashMap<>();
          keys.stream().filter(stored::containsKey).forEach(key -> found.put(key, stored.get(key)));
          return found;
        };
    return new JobSearch(source, "old", sample, scan.matches(), reader).search();
  }

  static StoredRow row(byte[] key, Map<String, byte[]> cells) {
    Map<StoredRow.Address, String> values = new HashMap<>();
    cells.forEach(
        (name, value) -> {
          String[] parts = name.split(":", 2);
          values.put(
              new StoredRow.Address(parts[0], ByteStrings.ofText(parts[1])), ByteStrings.of(value));
        });
    return new StoredRow(ByteStrings.of(key), values, Set.of());
  }
}
