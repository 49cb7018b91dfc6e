package io.saltload.ledger;

import io.saltload.job.Slice;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger knows of a slice. In a job whose slices have an order, the entry of the slice
 * that was written last has the probes and undo points of the whole job.
 *
 * @param load the last that began
 * @param wholeRows the rows of the last whole load, which the next is measured against
 * @param keyLists those of all loads whose cells may be in the table
 * @param droppedKeyLists those of replaced changes that had further keys, in case a restore brings
 *     their cells back
 * @param undo newest first
 * @param undoing the id of the load that an unfinished undo is taking back, or 0
 * @param rejected what a withdrawn load was made from
 * @param suspect whether it was lost from a table that has rows, which no key list may know
 */
public record Entry(
    Slice slice,
    LoadState state,
    Load load,
    long wholeRows,
    Probes probes,
    List<RunFiles> keyLists,
    List<RunFiles> droppedKeyLists,
    List<UndoPoint> undo,
    long undoing,
    @Nullable Digests rejected,
    boolean suspect) {

  /** An entry with no files and no past. */
  public static Entry of(Slice slice, LoadState state, Load load) {
    return new Entry(
        slice, state, load, 0, Probes.NONE, List.of(), List.of(), List.of(), 0, null, false);
  }

  public boolean is(LoadState other) {
    return state == other;
  }

  /** The folders whose key lists it needs. */
  Stream<String> keyListFolders() {
    Stream<RunFiles> ofEarlier =
        undo.stream()
            .map(UndoPoint::earlier)
            .filter(Objects::nonNull)
            .flatMap(earlier -> earlier.keyLists().stream());
    return Stream.of(keyLists.stream(), droppedKeyLists.stream(), ofEarlier)
        .flatMap(lists -> lists)
        .map(RunFiles::folder);
  }

  /** The folders whose saved rows it needs. */
  Stream<String> savedRowFolders() {
    return Stream.concat(
            Stream.ofNullable(load.savedRows()),
            undo.stream().flatMap(point -> point.savedRows().stream()))
        .map(RunFiles::folder);
  }

  public Builder edit() {
    return new Builder(this);
  }

  /** A copy of an entry with some parts changed. */
  public static final class Builder {
    private final Slice slice;
    private LoadState state;
    private Load load;
    private long wholeRows;
    private Probes probes;
    private List<RunFiles> keyLists;
    private List<RunFiles> droppedKeyLists;
    private List<UndoPoint> undo;
    private long undoing;
    private @Nullable Digests rejected;
    private boolean suspect;

    private Builder(Entry entry) {
      slice = entry.slice;
      state = entry.state;
      load = entry.load;
      wholeRows = entry.wholeRows;
      probes = entry.probes;
      keyLists = entry.keyLists;
      droppedKeyLists = entry.droppedKeyLists;
      undo = entry.undo;
      undoing = entry.undoing;
      rejected = entry.rejected;
      suspect = entry.suspect;
    }

    public Builder state(LoadState value) {
      state = value;
      return this;
    }

    public Builder load(Load value) {
      load = value;
      return this;
    }

    public Builder wholeRows(long value) {
      wholeRows = value;
      return this;
    }

    public Builder probes(Probes value) {
      probes = value;
      return this;
    }

    public Builder keyLists(List<RunFiles> value) {
      keyLists = value;
      return this;
    }

    public Builder addKeyLists(List<RunFiles> more) {
      return keyLists(Stream.concat(keyLists.stream(), more.stream()).distinct().toList());
    }

    public Builder droppedKeyLists(List<RunFiles> value) {
      droppedKeyLists = value;
      return this;
    }

    public Builder addDroppedKeyLists(List<RunFiles> more) {
      return droppedKeyLists(
          Stream.concat(droppedKeyLists.stream(), more.stream()).distinct().toList());
    }

    public Builder undo(List<UndoPoint> value) {
      undo = value;
      return this;
    }

    public Builder undoing(long value) {
      undoing = value;
      return this;
    }

    /** Gives up all that an undo would need. */
    public Builder withoutUndo() {
      return undo(List.of()).undoing(0).load(load.withoutSavedRows());
    }

    public Builder rejected(@Nullable Digests value) {
      rejected = value;
      return this;
    }

    public Builder suspect(boolean value) {
      suspect = value;
      return this;
    }

    public Entry build() {
      return new Entry(
          slice,
          state,
          load,
          wholeRows,
          probes,
          keyLists,
          droppedKeyLists,
          undo,
          undoing,
          rejected,
          suspect);
    }
  }
}
