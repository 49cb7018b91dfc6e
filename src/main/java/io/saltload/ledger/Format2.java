package io.saltload.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.saltload.job.Grain;
import io.saltload.job.Slice;
import io.saltload.job.Target;
import io.saltload.json.Json;
import io.saltload.ledger.LedgerStore.Address;
import io.saltload.merge.ColumnName;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a ledger of format 2, in which an entry also had the probes and the undo points. */
final class Format2 {
  private Format2() {}

  static History head(JsonNode record, Map<String, String> stored, Ledger ledger)
      throws IOException {
    long lastTimestamp = Long.parseLong(stored.getOrDefault("last_timestamp", "0"));
    JobRecord definition =
        JobJson.definition(
            record,
            kind -> Claim.inherited(Json.list(record.path("cells"), ColumnName::fromJson), kind),
            // A whole family may be a guess from format 1.
            former -> former.hasNonNull("qualifier") ? lastTimestamp : 0);
    if (definition == null) {
      return History.EMPTY;
    }
    JobState state = LedgerFormat.state(stored, definition.grain());
    History.Draft head =
        History.EMPTY
            .definedAs(definition)
            .with(state.with(unknownRows(stored, definition, state.newest())))
            .edit();
    Json.read(stored.getOrDefault("undos", "[]"))
        .forEach(list -> head.add(new JobList(JobList.Kind.PUT_BACK, EntryJson.files(list))));
    if (state.current() != null) {
      JsonNode current = ledger.json(new Address(LedgerFormat.SLICES, state.current().toString()));
      head.put(Slice.WHOLE, trail(current, definition.grain()));
    }
    return head.done();
  }

  /** Separate slices were checked by a sample, so rows may be unknown wherever none was loaded. */
  static UnknownRows unknownRows(
      Map<String, String> stored, JobRecord job, @Nullable Slice newest) {
    String known = stored.getOrDefault("unknown_rows", "UNCHECKED");
    if (known.equals("ACCEPTED")) {
      return UnknownRows.ACCEPTED;
    }
    if (known.equals("UNCHECKED") || !stored.getOrDefault("adopted_at", "0").equals("0")) {
      return UnknownRows.UNCHECKED;
    }
    return job.slicesAre() == Target.SlicesAre.SEPARATE && newest != null
        ? new UnknownRows(false, List.of(new UnknownRows.Span("0", newest.toString())))
        : UnknownRows.NONE;
  }

  static void addEntry(JsonNode json, JobRecord job, History.Draft history) {
    Slice slice = EntryJson.slice(json, job.grain());
    Trail trail = trail(json, job.grain());
    Load load = EntryJson.load(json.path("load"));
    String stored = json.path("state").asText();
    State state = stored.equals("withdrawn") ? State.LOADED : EntryJson.state(json);
    Withdrawal withdrawal = null;
    if (json.has("rejected")) {
      // Only an unload leaves probes and no mark of an undo.
      boolean unloaded = trail.undoneTo() == 0 && json.has("absent");
      withdrawal = new Withdrawal(EntryJson.digests(json.path("rejected")), !unloaded, List.of());
    } else if (stored.equals("withdrawn")) {
      withdrawal = Withdrawal.byUnload(Digests.NONE);
    }
    if (state == State.Is.LOADING && trail.undoneTo() != 0) {
      state = new State.Undoing(trail.undoneTo());
      withdrawal = new Withdrawal(load.digests(), true, List.of(load.counts().checksum()));
    }
    history.put(new Entry(slice, state, load, EntryJson.footprint(json), withdrawal));
    if (job.slicesAre() == Target.SlicesAre.SEPARATE) {
      history.put(slice, trail);
    }
  }

  private static Trail trail(JsonNode entry, Grain grain) {
    JsonNode load = entry.path("load");
    for (JsonNode point : entry.path("undo")) {
      if (point.path("id").equals(load.path("timestamp"))) {
        ((ObjectNode) point).set("checksum", load.path("counts").path("checksum"));
      }
    }
    return new Trail(
        EntryJson.probes(
            entry,
            p ->
                EntryJson.probe(
                    p.path("key"), p.path("family"), p.path("qualifier"), p.path("timestamp"))),
        Map.of(),
        entry.path("suspect").asBoolean(),
        Json.list(entry.path("undo"), point -> EntryJson.undoPoint(point, grain)),
        entry.path("undoing").asLong());
  }
}
