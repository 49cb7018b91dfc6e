package io.saltload.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import io.saltload.cell.Column;
import io.saltload.job.BoundJob;
import io.saltload.job.Grain;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.job.Target;
import io.saltload.json.Json;
import io.saltload.ledger.LedgerStore.StoredValue;
import io.saltload.merge.ColumnName;
import io.saltload.merge.Probe;
import io.saltload.merge.ValueCounts;
import io.saltload.problem.Failure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a ledger of format 1 as a history. That format stored neither the kind of slices nor most
 * states, so the job file gives the first, and the second are worked out here once.
 */
final class Format1 {
  private Format1() {}

  static History history(JsonNode record, @Nullable String reload, Ledger ledger)
      throws IOException {
    Job job = ledger.job();
    List<JsonNode> stored = new ArrayList<>();
    for (StoredValue cell : ledger.cells(LedgerFormat.SLICES, "", null)) {
      stored.add(ledger.parse(cell.value()));
    }
    String layout = record.path("layout").asText();
    Grain grain =
        stored.stream()
            .filter(json -> layoutOf(json).equals(layout))
            .map(json -> Slice.ofId(json.path("slice").asText()).grain())
            .findAny()
            .orElse(job.source().grain());
    History.Draft draft = History.EMPTY.edit();
    stored.stream()
        .filter(json -> Slice.ofId(json.path("slice").asText()).grain() == grain)
        .forEach(json -> addEntry(json, layout, draft));
    History read = draft.done();
    Target.SlicesAre kind = job.target().slicesAre();
    List<Column> schema = JobJson.schema(record);
    Claim claim = Claim.inherited(columns(read, schema, ledger), kind);
    JobRecord definition =
        new JobRecord(
            layout, grain, kind, schema, claim, Map.of(), Map.of(), Map.of(), false, Map.of());
    Entry last =
        read.entries().values().stream()
            .max(Comparator.comparingLong(entry -> entry.load().timestamp()))
            .orElse(null);
    History history =
        read.definedAs(definition)
            .with(JobState.NEW.withFilled(true).withReload(reload == null ? null : reload(reload)));
    if (last == null) {
      return history;
    }
    UnknownRows unknown =
        Format2.unknownRows(Map.of("unknown_rows", "NONE"), definition, read.entries().lastKey());
    history = history.with(history.state().with(unknown));
    return switch (kind) {
      case SEPARATE, EVENTS -> history.withCurrent(null);
      case SNAPSHOTS -> snapshots(history, last).withCurrent(last.slice());
      case CHANGES -> changes(history, last).withCurrent(last.slice());
    };
  }

  /**
   * They are the job's own if no mapping has changed, and could otherwise be any of the table's.
   */
  private static List<ColumnName> columns(History history, List<Column> schema, Ledger ledger)
      throws IOException {
    try {
      BoundJob bound = BoundJob.bind(ledger.job(), schema);
      if (history.entries().values().stream()
          .allMatch(
              e ->
                  e.keyLists().isEmpty()
                      || e.load().digests().mapping().equals(bound.fingerprint()))) {
        return ColumnName.of(bound);
      }
    } catch (Failure changed) {
      // The job now reads other columns.
    }
    return Stream.concat(
            ledger.job().target().families().stream().map(Target.Family::name),
            ledger.store().targetFamilies().stream())
        .distinct()
        .map(family -> new ColumnName(family, null))
        .toList();
  }

  private static String layoutOf(JsonNode entry) {
    return entry.path("fingerprints").path("layout").asText();
  }

  private static JobState.Reload reload(String text) throws IOException {
    JsonNode json = Json.read(text);
    return new JobState.Reload(
        json.path("from").asText(), json.path("to").asText(), json.path("since").asLong());
  }

  private static void addEntry(JsonNode json, String layout, History.Draft history) {
    Slice slice = Slice.ofId(json.path("slice").asText());
    long timestamp = json.path("timestamp").asLong();
    JsonNode digests = json.path("fingerprints");
    Load load =
        new Load(
            timestamp,
            Load.Origin.SOURCE,
            EntryJson.counts(json.path("counts")),
            ValueCounts.NONE,
            null,
            new Digests(1, digests.path("mapping").asText(), digests.path("files").asText()),
            Json.list(json.path("accepted"), JsonNode::asText),
            null);
    boolean whole = json.path("state").asText().equals("LOADED");
    long rows = whole ? load.counts().rowsLoaded() : json.path("replaced_rows").asLong();
    Entry lost = Entry.of(slice, State.Is.LOST, load).with(Footprint.NONE.settled(rows, List.of()));
    // The layout could change only once the table had been emptied.
    if (whole && !layoutOf(json).equals(layout)) {
      history.put(lost);
      return;
    }
    List<Probe> probes =
        Json.list(
            json.path("probes"), key -> new Probe(EntryJson.bytes(key), null, null, timestamp));
    List<RunFiles> lists =
        Json.list(
            json.path("key_lists"),
            list ->
                RunFiles.written(
                    slice.toString(),
                    list.path("timestamp").asLong(),
                    list.path("folder").asText()));
    history
        .put(lost.in(whole ? State.LOADED : State.Is.LOADING).withKeyLists(lists))
        .put(
            slice,
            Trail.NONE.with(
                whole ? new Probes(probes, List.of(), List.of()) : Probes.NONE.expecting(probes)));
  }

  /** The snapshot that was written last takes over all key lists that are still needed. */
  private static History snapshots(History history, Entry last) {
    History.Draft draft = history.edit();
    Entry current = last;
    for (Entry entry : history.entries().values()) {
      boolean earlier = entry.slice().compareTo(last.slice()) < 0;
      current = current.plusKeyLists(entry.keyLists());
      draft
          .put(
              Entry.of(
                  entry.slice(),
                  earlier ? State.Is.SUPERSEDED : State.Is.NEEDS_REPLAY,
                  entry.load()))
          .put(entry.slice(), Trail.NONE);
    }
    return draft.put(current).put(Slice.WHOLE, history.trail(last.slice())).done();
  }

  private static History changes(History history, Entry last) {
    History.Draft draft = history.edit();
    long newestLoad = 0;
    Probes witnesses = Probes.NONE;
    for (Entry entry : history.entries().values()) {
      Probes probes = history.trail(entry.slice()).probes();
      if (entry.isLoaded() && entry.load().timestamp() < newestLoad) {
        draft.put(entry.in(State.Is.NEEDS_REPLAY));
      } else if (!probes.present().isEmpty()) {
        witnesses = probes;
      }
      newestLoad = Math.max(newestLoad, entry.load().timestamp());
      draft.put(entry.slice(), Trail.NONE);
      if (entry.equals(last)) {
        draft.put(Slice.WHOLE, Trail.NONE.with(witnesses.expecting(probes.pending())));
      }
    }
    return draft.done();
  }
}
