package io.saltload.infer;

import io.saltload.cell.Column;
import io.saltload.infer.StoredRow.Address;
import io.saltload.job.Slice;
import io.saltload.problem.Printable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A test of a draft on random source rows: it computes their keys and gets them from the table. */
final class Trial {
  private static final double MIN_SHARE = 0.7;
  private static final int MIN_FILTERED_ROWS = 5;

  /** A source row with its key, which is null if a load would reject it, and the stored row. */
  private record Tested(
      SourceRow row, @Nullable String key, @Nullable StoredRow stored, List<Address> differences) {
    boolean isSame() {
      return stored != null && differences.isEmpty();
    }
  }

  private final SourceTable source;
  private final DraftEncoder encoder;

  /** The keys that the search has used. */
  private final Set<String> searched;

  private final Slice slice;
  private final Set<Slice> loaded = new HashSet<>();
  private final List<Tested> tested;

  Trial(
      SourceTable source,
      DraftEncoder encoder,
      SortedMap<Slice, List<SourceRow>> rows,
      TableReader table,
      Set<String> searched)
      throws IOException {
    this.searched = searched;
    this.source = source;
    this.encoder = encoder;
    SortedMap<Slice, List<Tested>> bySlice = new TreeMap<>(Comparator.reverseOrder());
    for (Map.Entry<Slice, List<SourceRow>> sample : rows.entrySet()) {
      List<Tested> results = test(sample.getValue(), table);
      bySlice.put(sample.getKey(), results);
      if (results.stream().filter(one -> one.stored() != null).count()
          >= MIN_SHARE * results.size()) {
        loaded.add(sample.getKey());
      }
    }
    // The table may not have the newest slice yet. Of those that it has, take the newest.
    double best =
        bySlice.values().stream().mapToDouble(results -> sameShare(results)).max().orElse(0);
    double margin = encoder.keyHasSlice() ? 0.2 : 0;
    slice =
        bySlice.entrySet().stream()
            .filter(one -> sameShare(one.getValue()) >= best - margin)
            .findFirst()
            .orElseThrow()
            .getKey();
    tested =
        bySlice.entrySet().stream()
            .filter(
                one ->
                    one.getKey().equals(slice)
                        || (encoder.keyHasSlice() && loaded.contains(one.getKey())))
            .flatMap(one -> one.getValue().stream())
            .toList();
  }

  private List<Tested> test(List<SourceRow> rows, TableReader table) throws IOException {
    List<SourceRow> written = rows.stream().filter(row -> !encoder.isEmpty(row)).toList();
    Map<String, StoredRow> found =
        table.get(written.stream().map(encoder::key).filter(Objects::nonNull).toList());
    List<Tested> results = new ArrayList<>();
    for (SourceRow row : written) {
      String key = encoder.key(row);
      StoredRow stored = key == null ? null : found.get(key);
      results.add(
          new Tested(
              row, key, stored, stored == null ? List.of() : encoder.differences(row, stored)));
    }
    return results;
  }

  double sameShare() {
    return sameShare(tested);
  }

  private static double sameShare(List<Tested> results) {
    return (double) results.stream().filter(Tested::isSame).count() / Math.max(results.size(), 1);
  }

  /** The newest slice that the table shows. */
  Slice slice() {
    return slice;
  }

  boolean isLoaded(Slice other) {
    return other.equals(slice) || loaded.contains(other);
  }

  /** How many rows the draft reproduces that the search did not use. */
  long unusedSameRows() {
    return tested.stream().filter(one -> one.isSame() && !searched.contains(one.key())).count();
  }

  /** Sentences on how many rows the draft reproduces. */
  List<String> summary() {
    long slices = tested.stream().map(one -> one.row().slice()).distinct().count();
    String of =
        slices > 1
            ? " of " + slices + " slices up to " + slice
            : slice.equals(Slice.WHOLE) ? "" : " of slice " + slice;
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "This job reproduces %d of %d sampled rows%s."
            .formatted(tested.stream().filter(Tested::isSame).count(), tested.size(), of));
    sentences.add("The search for the key did not use " + unusedSameRows() + " of them.");
    long missing = tested.stream().filter(one -> one.stored() == null).count();
    if (missing > 0) {
      sentences.add("The table lacks " + Printable.count(missing, "sampled row") + ".");
    }
    differencesByCell()
        .forEach(
            (cell, count) ->
                sentences.add(
                    "The cell " + cell + " differs in " + Printable.count(count, "row") + "."));
    return sentences;
  }

  private Map<String, Long> differencesByCell() {
    return tested.stream()
        .flatMap(one -> one.differences().stream())
        .collect(Collectors.groupingBy(Address::toString, TreeMap::new, Collectors.counting()));
  }

  /** Sentences on what is more than some rows that are missing or out of date. */
  List<String> problems() {
    List<String> problems = new ArrayList<>();
    long rejected = tested.stream().filter(one -> one.key() == null).count();
    if (rejected > 0) {
      problems.add(
          "A load would reject %s, for a NULL or a value that does not fit the key. Leave them out with source.where, or add if_null."
              .formatted(Printable.count(rejected, "sampled row")));
    }
    sharedKey()
        .ifPresent(
            key ->
                problems.add(
                    "Different source rows have the key "
                        + ByteStrings.shown(key)
                        + ". Choose between them with duplicates.keep_highest."));
    filter().ifPresent(problems::add);
    if (problems.isEmpty() && sameShare(tested) < MIN_SHARE) {
      problems.add(
          "Too many sampled rows are missing or different. If the old job filters rows, add source.where. If the table is behind the source, give the loaded slice with --slice.");
    }
    return problems;
  }

  private Optional<String> sharedKey() {
    Map<String, Tested> byKey = new HashMap<>();
    for (Tested one : tested) {
      Tested other = one.key() == null ? null : byKey.put(one.key(), one);
      if (other != null && other.isSame() != one.isSame()) {
        return Optional.ofNullable(one.key());
      }
    }
    return Optional.empty();
  }

  /** Whether the missing rows are those with a few values in one column. */
  private Optional<String> filter() {
    for (int at = 0; at < source.columns().size(); at++) {
      Column column = source.columns().get(at);
      Map<String, Integer> missing = new TreeMap<>();
      Set<String> present = new HashSet<>();
      for (Tested one : tested) {
        String value = String.valueOf(one.row().objects().get(at));
        if (one.stored() != null) {
          present.add(value);
        } else if (one.key() != null) {
          missing.merge(value, 1, Integer::sum);
        }
      }
      int rows = missing.values().stream().mapToInt(Integer::intValue).sum();
      if (rows > 0
          && rows >= MIN_FILTERED_ROWS * missing.size()
          && missing.keySet().stream().noneMatch(present::contains)) {
        return Optional.of(
            "The table lacks every sampled row in which %s is %s. Leave those out with source.where."
                .formatted(
                    column.name(), Printable.shortened(String.join(" or ", missing.keySet()))));
      }
    }
    return Optional.empty();
  }
}
