package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.Footprint;
import io.saltload.ledger.History;
import io.saltload.ledger.JobList;
import io.saltload.ledger.JobState;
import io.saltload.ledger.Load;
import io.saltload.ledger.Probes;
import io.saltload.ledger.RunFiles;
import io.saltload.ledger.State;
import io.saltload.ledger.Trail;
import io.saltload.ledger.UnknownRows;
import io.saltload.merge.ValueCounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The ledger's side of an adoption. */
public final class Adoptions {
  private Adoptions() {}

  /** The history in which the rows that were found are all that the job has. */
  public static History ofRows(
      History history, AuditPolicy audit, List<AdoptedSlice> found, TableEvidence evidence) {
    History.Draft draft = history.edit();
    for (Entry entry : audit.holdersOf(history, List.copyOf(history.entries().keySet()))) {
      Slice scope = audit.scopeOf(entry.slice());
      ReplacingAudit.withNoRows(entry, scope, history.trail(scope), evidence, draft);
    }
    Slice current = history.state().current();
    for (AdoptedSlice rows : found) {
      // A snapshot that is adopted before any load belongs to no slice, and has the id "whole".
      Entry entry = audit.holderOf(history, rows.slice());
      Slice slice = entry == null ? rows.slice() : entry.slice();
      adopt(slice, rows, entry, audit.scopeOf(slice), history, evidence, draft);
      current = current == null ? slice : current;
    }
    return draft.done().withCurrent(current);
  }

  private static void adopt(
      Slice slice,
      AdoptedSlice rows,
      @Nullable Entry entry,
      Slice scope,
      History history,
      TableEvidence evidence,
      History.Draft draft) {
    Trail trail = history.trail(scope);
    // Earlier lists stay where they can: they know cells that a stalled run may still deliver.
    List<RunFiles> readable =
        entry == null || entry.is(State.Is.ADOPTED)
            ? List.of()
            : evidence.readable(entry.keyLists());
    // A list from a scan does not have the rows' keys in the indexes.
    boolean isIndexed = history.definition() != null && !history.definition().indexes().isEmpty();
    if (entry != null
        && isOnly(rows, entry)
        && !evidence.mayHaveErasedRowsBack(history, entry, scope)
        && (!isIndexed || readable.equals(entry.keyLists()))) {
      RunFiles relisted =
          RunFiles.written(rows.files().slice(), rows.newest(), rows.files().folder());
      draft
          .put(readable.equals(entry.keyLists()) ? entry : entry.withKeyLists(List.of(relisted)))
          .put(scope, trail);
    } else if (entry != null && entry.isUndoing()) {
      draft
          .put(entry.withKeyLists(readable).plusKeyLists(List.of(rows.files())))
          .put(scope, trail.suspect(false));
    } else {
      Load load =
          Load.ofAdoptedRows(rows.files().timestamp(), rows.rows())
              .with(entry == null ? ValueCounts.NONE : entry.load().values());
      Footprint footprint = Footprint.NONE.settled(rows.rows(), readable);
      // A restore may spare the older adopted cells, and then shows only in what it brings back.
      draft
          .put(
              new Entry(
                      slice,
                      State.Is.ADOPTED,
                      load,
                      footprint,
                      entry == null ? null : entry.withdrawal())
                  .plusKeyLists(List.of(rows.files())))
          .put(
              scope,
              Trail.NONE.with(new Probes(rows.probes(), List.of(), trail.probes().absent())));
    }
  }

  /** An entry whose own load is all that was found keeps its state. */
  private static boolean isOnly(AdoptedSlice rows, Entry entry) {
    return entry.isWhole()
        && !entry.keyLists().isEmpty()
        && rows.oldest() == rows.newest()
        && rows.newest() == entry.load().timestamp()
        && rows.rows() == entry.load().counts().rowsLoaded();
  }

  /** For each timestamp whose cells no key list can tell any more, the id to list them under. */
  public static Map<Long, String> lostLists(History history, TableEvidence evidence) {
    Map<Long, String> ids = new TreeMap<>();
    for (Entry entry : history.entries().values()) {
      entry.keyLists().stream()
          .filter(evidence.isReadable().negate())
          .forEach(
              list -> ids.put(list.timestamp(), RunFiles.idOf(entry.slice(), list.timestamp())));
    }
    // A cell that an undo put back may be any slice's, so only a replay of all can remove it.
    List<RunFiles> putBack = history.listsOf(JobList.Kind.PUT_BACK);
    if (!history.entries().isEmpty()
        && (!ids.isEmpty() || !evidence.readable(putBack).equals(putBack))) {
      putBack.forEach(
          list ->
              ids.put(
                  list.timestamp(), RunFiles.idOf(history.entries().firstKey(), list.timestamp())));
    }
    return ids;
  }

  /** The history in which the lists of these {@link #lostLists} are those in the folder. */
  public static History ofLostLists(
      History history, AuditPolicy audit, Map<Long, String> ids, String folder) {
    History.Draft draft = history.edit();
    Map<String, List<RunFiles>> rebuilt = new HashMap<>();
    ids.forEach(
        (timestamp, id) ->
            rebuilt
                .computeIfAbsent(RunFiles.sliceOf(id), any -> new ArrayList<>())
                .add(new RunFiles(id, timestamp, folder, true)));
    for (Entry entry : history.entries().values()) {
      draft.put(
          entry
              .withKeyLists(
                  entry.keyLists().stream()
                      .filter(list -> !ids.containsKey(list.timestamp()))
                      .toList())
              .plusKeyLists(rebuilt.getOrDefault(entry.slice().toString(), List.of())));
      // What a rejected row kept has an older timestamp, so no list can vouch for the slice.
      if (audit.ownsKeys()
          && rebuilt.containsKey(entry.slice().toString())
          && mayHaveKeptRows(entry)) {
        ReplacingAudit.lose(
            Objects.requireNonNull(draft.get(entry.slice())),
            entry.slice(),
            history.trail(entry.slice()).suspect(true),
            draft);
      }
    }
    List<RunFiles> putBack = history.listsOf(JobList.Kind.PUT_BACK);
    if (!putBack.isEmpty()) {
      draft
          .remove(JobList.Kind.PUT_BACK, putBack)
          .put(Slice.WHOLE, history.trail(Slice.WHOLE).withoutUndo());
    }
    return draft.done();
  }

  private static boolean mayHaveKeptRows(Entry entry) {
    return entry.load().origin() == Load.Origin.SOURCE_AND_EARLIER_LOAD
        || (!entry.isWhole() && entry.footprint().wholeRows() > 0);
  }

  /** The history of a renamed job, which may have loaded under both names. */
  public static History ofOldName(History own, History old, AuditPolicy audit) {
    if (own.entries().isEmpty() || own.entries().equals(old.entries())) {
      return old;
    }
    History later = lastWrite(old) > lastWrite(own) ? old : own;
    History.Draft draft = own.edit().put(Slice.WHOLE, later.trail(Slice.WHOLE).withoutUndo());
    old.jobLists().forEach(draft::add);
    for (Entry theirs : old.entries().values()) {
      Slice slice = theirs.slice();
      Entry ours = own.get(slice);
      boolean takesTheirs = ours == null || theirs.load().timestamp() > ours.load().timestamp();
      Entry entry = ours == null || takesTheirs ? theirs : ours;
      Entry joined =
          entry
              .plusKeyLists(ours == null ? List.of() : ours.keyLists())
              .plusKeyLists(theirs.keyLists());
      draft.put(joined.equals(entry) ? entry : joined.in(State.Is.LOADING));
      if (!slice.equals(Slice.WHOLE)) {
        Trail trail = (takesTheirs ? old : own).trail(slice);
        draft.put(slice, joined.equals(entry) ? trail : trail.withoutUndo());
      }
    }
    boolean accepted = own.state().unknownRows().accepted() || old.state().unknownRows().accepted();
    JobState state = later.state().with(accepted ? UnknownRows.ACCEPTED : UnknownRows.UNCHECKED);
    return audit.reconcile(draft.done().with(state.withFilled(true)), state.current());
  }

  private static long lastWrite(History history) {
    return history.entries().values().stream().mapToLong(e -> e.load().timestamp()).max().orElse(0);
  }
}
