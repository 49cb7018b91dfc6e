package io.saltload.model;

import io.saltload.merge.RowCell;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;

/** A table with HBase's rules for timestamps, delete markers, TTLs and major compactions. */
final class MemoryTable implements Store {
  /** A null value is a marker, and with a null qualifier one for the whole family. */
  record Entry(String key, String family, String qualifier, long timestamp, String value) {

    boolean hides(Entry other) {
      return value == null
          && family.equals(other.family)
          && (qualifier == null || qualifier.equals(other.qualifier))
          && timestamp >= other.timestamp;
    }

    String address() {
      return key + " " + family + ":" + qualifier;
    }
  }

  private final Clock clock;
  private final Duration ttl;

  /** Each row's entries in the order of their arrival, which decides between equal timestamps. */
  private Map<String, List<Entry>> rows = new TreeMap<>();

  private List<Entry> saved = List.of();
  private long enabledAt = 1;

  MemoryTable(Clock clock, Duration ttl) {
    this.clock = clock;
    this.ttl = ttl;
  }

  void add(Entry entry) {
    rows.computeIfAbsent(entry.key(), key -> new ArrayList<>()).add(entry);
  }

  void add(RowCell cell) {
    add(
        new Entry(
            Bytes.toString(cell.getRowArray()),
            Bytes.toString(cell.getFamilyArray()),
            cell.clearsFamily() ? null : Bytes.toString(cell.getQualifierArray()),
            cell.getTimestamp(),
            cell.isValue() ? Bytes.toString(CellUtil.cloneValue(cell)) : null));
  }

  /**
   * With its markers, and what they or newer cells hide. Of equal times, the last to arrive is
   * first.
   */
  List<Entry> raw(String key) {
    List<Entry> row = new ArrayList<>(rows.getOrDefault(key, List.of()));
    Collections.reverse(row);
    row.sort(Comparator.comparingLong(entry -> -entry.timestamp()));
    return row;
  }

  /** The newest cell of each column that no marker hides, whichever of the two came first. */
  List<Entry> visible(String key) {
    return visible(key, timestamp -> true);
  }

  /** A read of an earlier time may find older versions. */
  List<Entry> visible(String key, LongPredicate time) {
    Map<String, Entry> newest = new TreeMap<>();
    for (Entry entry : versions(key)) {
      if (time.test(entry.timestamp())) {
        newest.putIfAbsent(entry.address(), entry);
      }
    }
    return List.copyOf(newest.values());
  }

  /** Newest first, and of those with one timestamp only the one that came last. */
  List<Entry> versions(String key) {
    List<Entry> row = rows.getOrDefault(key, List.of());
    List<Entry> markers = row.stream().filter(entry -> entry.value() == null).toList();
    Map<Map.Entry<String, Long>, Entry> live = new HashMap<>();
    for (Entry entry : row) {
      boolean expired = ttl != null && entry.timestamp() < clock.millis() - ttl.toMillis();
      if (entry.value() != null
          && !expired
          && markers.stream().noneMatch(marker -> marker.hides(entry))) {
        live.put(Map.entry(entry.address(), entry.timestamp()), entry);
      }
    }
    return live.values().stream()
        .sorted(Comparator.comparingLong(entry -> -entry.timestamp()))
        .toList();
  }

  List<Entry> visible() {
    return rows.keySet().stream().flatMap(key -> visible(key).stream()).toList();
  }

  Set<String> keys() {
    return rows.keySet();
  }

  void compact(int mostVersions) {
    Map<String, Integer> seen = new HashMap<>();
    replace(
        rows.keySet().stream()
            .flatMap(key -> versions(key).stream())
            .filter(cell -> seen.merge(cell.address(), 1, Integer::sum) <= mostVersions)
            .toList());
  }

  List<Entry> snapshot() {
    return rows.values().stream().flatMap(List::stream).toList();
  }

  long enabledAt() {
    return enabledAt;
  }

  @Override
  public SortedMap<String, World.Stored> table() {
    SortedMap<String, World.Stored> cells = new TreeMap<>();
    visible()
        .forEach(
            cell -> cells.put(cell.address(), new World.Stored(cell.value(), cell.timestamp())));
    return cells;
  }

  @Override
  public void truncate() {
    restore(List.of());
  }

  @Override
  public void takeSnapshot() {
    saved = snapshot();
  }

  @Override
  public void restoreSnapshot() {
    restore(saved);
  }

  void restore(List<Entry> entries) {
    enabledAt = Math.max(enabledAt + 1, clock.millis());
    replace(entries);
  }

  /** As if it were dropped and added again, for which the table stays enabled. */
  void empty(String family) {
    replace(snapshot().stream().filter(entry -> !entry.family().equals(family)).toList());
  }

  private void replace(List<Entry> entries) {
    rows = new TreeMap<>();
    entries.forEach(this::add);
  }
}
