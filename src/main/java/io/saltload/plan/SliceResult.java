package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.Load;
import io.saltload.ledger.State;
import io.saltload.ledger.Withdrawal;
import io.saltload.merge.Counts;
import io.saltload.source.SourceSlice;

/**
 * One slice in a result.
 *
 * @param timestamp of its cells, or 0
 * @param detail why it is in that state, or empty
 */
public record SliceResult(
    Slice slice, SliceState state, Counts counts, long timestamp, String detail) {

  public static final String NOT_INDEXED = "an index may lack its rows";

  public static SliceResult unloaded(Slice slice, SliceState state, String detail) {
    return new SliceResult(slice, state, Counts.NONE, 0, detail);
  }

  public static SliceResult of(Entry entry, SliceState state, String detail) {
    return new SliceResult(
        entry.slice(), state, entry.load().counts(), entry.load().timestamp(), detail);
  }

  public SliceResult in(SliceState other, String why) {
    return new SliceResult(slice, other, counts, timestamp, why);
  }

  /** Where a slice stands, now that the source has {@code source} and the job this mapping. */
  static SliceResult of(History history, SourceSlice source, String mapping) {
    Entry entry = history.get(source.slice());
    if (entry == null) {
      Slice mark = history.state().retiredBefore();
      SliceState state = source.ready() ? SliceState.MISSING : SliceState.NO_PARTITION;
      boolean retired = mark != null && source.slice().compareTo(mark) < 0;
      return unloaded(source.slice(), retired ? SliceState.RETIRED : state, "");
    }
    Withdrawal withdrawal = entry.withdrawal();
    if (entry.isWhole()) {
      return withdrawal == null
          ? ofLoaded(entry, source, mapping)
          : of(
              entry,
              SliceState.WITHDRAWN,
              withdrawal.isOutdatedBy(source) ? "its source has changed since" : "");
    }
    if (!(entry.state() instanceof State.Is state)) {
      return of(entry, SliceState.PARTLY_LOADED, "repeat the undo");
    }
    return switch (state) {
      case LOADING -> of(entry, SliceState.PARTLY_LOADED, "run it again");
      case UNLOADING -> of(entry, SliceState.PARTLY_LOADED, "repeat the unload");
      case SUPERSEDED -> of(entry, SliceState.SUPERSEDED, "");
      case NEEDS_REPLAY ->
          of(entry, SliceState.NEEDS_REPLAY, "an earlier slice was loaded over it");
      case LOST -> of(entry, SliceState.LOST, "the table was truncated, recreated or restored");
      case ADOPTED -> of(entry, SliceState.ADOPTED, "");
    };
  }

  private static SliceResult ofLoaded(Entry entry, SourceSlice source, String mapping) {
    Load load = entry.load();
    if (!mapping.equals(load.digests().mapping())) {
      return of(entry, SliceState.STALE, "the job's source or mapping has changed");
    }
    // A partition that the source no longer keeps does not make its load wrong.
    if (source.ready() && !load.digests().matches(source)) {
      return !load.digests().canTell(source)
          ? of(entry, SliceState.UNKNOWN, "its source has no version to compare")
          : of(entry, SliceState.STALE, "its source has changed");
    }
    String waived = String.join(", ", load.accepted());
    return of(entry, SliceState.LOADED, waived.isEmpty() ? "" : "accepted " + waived);
  }
}
