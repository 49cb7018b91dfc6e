package io.saltload.ledger;

import io.saltload.job.Slice;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job's ledger at one moment, with those of its entries that have been read. It never changes: a
 * transition makes a new one, and {@link Lease#record} stores the difference.
 *
 * @param definition null if the job has loaded nothing, or was forgotten
 * @param format1Ids the entries' ids if the stored ledger is still in format 1, else null
 */
public record History(
    @Nullable JobRecord definition,
    JobState state,
    NavigableMap<Slice, Entry> entries,
    @Nullable List<String> format1Ids) {
  public static final History EMPTY = new History(null, JobState.NEW, new TreeMap<>(), null);

  public History {
    entries = Collections.unmodifiableNavigableMap(entries);
  }

  public @Nullable Entry get(@Nullable Slice slice) {
    return slice == null ? null : entries.get(slice);
  }

  /** The entry of a slice that is known to have one. */
  public Entry require(Slice slice) {
    return Objects.requireNonNull(entries.get(slice), () -> "No entry for " + slice);
  }

  /** The entries of those of the slices that have one. */
  public List<Entry> entriesOf(List<Slice> slices) {
    return slices.stream().map(entries::get).filter(Objects::nonNull).toList();
  }

  /** In a job whose slices have an order, the entry that was written last. */
  public @Nullable Entry current() {
    return get(state.current());
  }

  public History with(Entry entry) {
    return with(List.of(entry));
  }

  public History with(Collection<Entry> changed) {
    NavigableMap<Slice, Entry> all = new TreeMap<>(entries);
    changed.forEach(entry -> all.put(entry.slice(), entry));
    return new History(definition, state, all, format1Ids);
  }

  public History with(JobState newState) {
    return new History(definition, newState, new TreeMap<>(entries), format1Ids);
  }

  public History definedAs(@Nullable JobRecord newDefinition) {
    return new History(newDefinition, state, new TreeMap<>(entries), format1Ids);
  }

  public History without(Collection<Slice> slices) {
    NavigableMap<Slice, Entry> rest = new TreeMap<>(entries);
    slices.forEach(rest::remove);
    return new History(definition, state, rest, format1Ids);
  }

  /** With {@code newest} worked out again, from a history that was read whole. */
  public History withCurrent(@Nullable Slice current) {
    Slice newest =
        entries.descendingMap().values().stream()
            .filter(entry -> !entry.is(LoadState.WITHDRAWN) || !entry.keyLists().isEmpty())
            .map(Entry::slice)
            .findFirst()
            .orElse(null);
    return with(state.withPosition(newest, current));
  }

  /** The folders whose key lists the state or the entries need. */
  public Stream<String> keyListFolders() {
    return Stream.concat(
        state.undos().stream().map(RunFiles::folder),
        entries.values().stream().flatMap(Entry::keyListFolders));
  }

  /** The folders whose saved rows the entries need. */
  public Stream<String> savedRowFolders() {
    return entries.values().stream().flatMap(Entry::savedRowFolders);
  }

  History asStored() {
    return new History(definition, state, new TreeMap<>(entries), null);
  }
}
