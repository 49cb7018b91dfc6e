package io.saltload.ledger;

import io.saltload.job.Slice;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job's ledger at one moment, with those of its entries that have been read. It never changes: a
 * transition makes a new one, and {@link Lease#record} stores the difference.
 *
 * @param definition null if the job has loaded nothing, or was forgotten
 * @param trails by slice, and under {@link Slice#WHOLE} that of the whole job
 */
public record History(
    @Nullable JobRecord definition,
    JobState state,
    NavigableMap<Slice, Entry> entries,
    Map<Slice, Trail> trails,
    Set<JobList> jobLists) {
  public static final History EMPTY =
      new History(null, JobState.NEW, Collections.emptyNavigableMap(), Map.of(), Set.of());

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

  /** The entry that was written last. */
  public @Nullable Entry current() {
    return get(state.current());
  }

  public Trail trail(Slice scope) {
    return trails.getOrDefault(scope, Trail.NONE);
  }

  /** Oldest first. */
  public List<RunFiles> listsOf(JobList.Kind kind) {
    return jobLists.stream()
        .filter(list -> list.kind() == kind)
        .map(JobList::files)
        .sorted(Comparator.comparingLong(RunFiles::timestamp))
        .toList();
  }

  public History with(Entry entry) {
    return edit().put(entry).done();
  }

  public History with(JobState newState) {
    return new History(definition, newState, entries, trails, jobLists);
  }

  public Erasure erasure() {
    return state.erasure();
  }

  public History with(Erasure erasure) {
    return with(state.with(erasure));
  }

  public History definedAs(@Nullable JobRecord newDefinition) {
    return new History(newDefinition, state, entries, trails, jobLists);
  }

  public History without(Collection<Slice> slices) {
    Draft rest = edit();
    slices.forEach(rest::remove);
    return rest.done();
  }

  /** With {@code newest} worked out again, from a history that was read whole. */
  public History withCurrent(@Nullable Slice current) {
    Slice newest =
        entries.descendingMap().values().stream()
            .filter(entry -> !entry.isWithdrawn() || !entry.keyLists().isEmpty())
            .map(Entry::slice)
            .findFirst()
            .orElse(null);
    return with(state.withPosition(newest, current));
  }

  /** The key lists that it needs. */
  public Stream<RunFiles> keyLists() {
    return Stream.of(
            jobLists.stream().map(JobList::files),
            trails.values().stream().flatMap(Trail::keyLists),
            entries.values().stream().flatMap(entry -> entry.footprint().allKeyLists()))
        .flatMap(lists -> lists);
  }

  /** The saved rows that it needs. */
  public Stream<RunFiles> savedRows() {
    return Stream.concat(
        trails.values().stream().flatMap(Trail::savedRows),
        entries.values().stream().flatMap(entry -> Stream.ofNullable(entry.load().savedRows())));
  }

  /** Where those and the key lists are. */
  public Set<String> folders() {
    return Stream.concat(keyLists(), savedRows()).map(RunFiles::folder).collect(Collectors.toSet());
  }

  public Draft edit() {
    return new Draft(this);
  }

  /** Collects many changes, so that the history is copied once. */
  public static final class Draft {
    private final History base;
    private final NavigableMap<Slice, Entry> entries;
    private final Map<Slice, Trail> trails;
    private final Set<JobList> jobLists;

    private Draft(History base) {
      this.base = base;
      entries = new TreeMap<>(base.entries);
      trails = new HashMap<>(base.trails);
      jobLists = new HashSet<>(base.jobLists);
    }

    public @Nullable Entry get(Slice slice) {
      return entries.get(slice);
    }

    public Draft put(Entry entry) {
      entries.put(entry.slice(), entry);
      return this;
    }

    public Draft put(Slice scope, Trail trail) {
      trails.compute(scope, (key, was) -> trail.equals(Trail.NONE) ? null : trail);
      return this;
    }

    public Draft add(JobList list) {
      jobLists.add(list);
      return this;
    }

    public Draft remove(Slice slice) {
      entries.remove(slice);
      return slice.equals(Slice.WHOLE) ? this : put(slice, Trail.NONE);
    }

    public Draft remove(JobList.Kind kind, Collection<RunFiles> lists) {
      lists.forEach(files -> jobLists.remove(new JobList(kind, files)));
      return this;
    }

    /** The draft is not used afterwards. */
    public History done() {
      return new History(
          base.definition,
          base.state,
          Collections.unmodifiableNavigableMap(entries),
          Collections.unmodifiableMap(trails),
          Collections.unmodifiableSet(jobLists));
    }
  }
}
