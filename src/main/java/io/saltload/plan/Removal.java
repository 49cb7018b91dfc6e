package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.Load;
import io.saltload.ledger.LoadState;
import io.saltload.merge.PriorLoad;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The ledger's side of an unload. If {@code retires}, the entries go with their rows. */
record Removal(boolean retires) implements Transition {

  /** Nothing if none of the entries has rows in the table or is still to be withdrawn. */
  static Optional<Rollback> of(List<Entry> entries, boolean retires) {
    List<Entry> standing =
        entries.stream()
            .filter(
                entry -> retires || !entry.is(LoadState.WITHDRAWN) || !entry.keyLists().isEmpty())
            .toList();
    List<BatchPlan.PriorKeys> replaced = new ArrayList<>();
    for (int position = 0; position < standing.size(); position++) {
      replaced.addAll(
          BatchPlan.PriorKeys.of(standing.get(position), PriorLoad.Role.REPLACED, position));
    }
    List<Slice> slices = standing.stream().map(Entry::slice).toList();
    return slices.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Rollback(slices, null, List.of(), replaced, slices, new Removal(retires)));
  }

  @Override
  public History begin(History history, List<StagedSlice> staged) {
    return history.with(
        staged.stream()
            .map(slice -> history.require(slice.slice()))
            .map(entry -> entry.edit().state(LoadState.LOADING).withoutUndo().build())
            .toList());
  }

  @Override
  public History complete(History history, List<StagedSlice> staged) {
    if (retires) {
      return history.without(staged.stream().map(StagedSlice::slice).toList());
    }
    List<Entry> withdrawn = new ArrayList<>();
    for (StagedSlice slice : staged) {
      Entry entry = history.require(slice.slice());
      withdrawn.add(
          Entry.of(entry.slice(), LoadState.WITHDRAWN, Load.ofNoRows(slice.load().timestamp()))
              .edit()
              .rejected(entry.rejected() != null ? entry.rejected() : entry.load().digests())
              .probes(entry.probes())
              .build());
    }
    return history.with(withdrawn).withCurrent(history.state().current());
  }
}
