package io.saltload.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.saltload.job.Grain;
import io.saltload.job.Slice;
import io.saltload.json.Json;
import io.saltload.merge.Counts;
import io.saltload.merge.Probe;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The stored form of an entry. A field that would be empty, false or 0 may be left out. */
final class EntryJson {
  private EntryJson() {}

  static JsonNode write(Entry entry) {
    ObjectNode json =
        Json.object()
            .put("version", LedgerFormat.VERSION)
            .put("slice", entry.slice().toString())
            .put("state", entry.state().id())
            .put("whole_rows", entry.wholeRows());
    json.set("load", write(entry.load()));
    setList(json, "present", entry.probes().present(), EntryJson::write);
    setList(json, "pending", entry.probes().pending(), EntryJson::write);
    setList(json, "absent", entry.probes().absent(), EntryJson::write);
    setList(json, "key_lists", entry.keyLists(), EntryJson::write);
    setList(json, "dropped_key_lists", entry.droppedKeyLists(), EntryJson::write);
    setList(json, "undo", entry.undo(), EntryJson::write);
    if (entry.undoing() != 0) {
      json.put("undoing", entry.undoing());
    }
    if (entry.rejected() != null) {
      json.set("rejected", write(entry.rejected()));
    }
    return entry.suspect() ? json.put("suspect", true) : json;
  }

  static Entry read(JsonNode json, Grain grain) {
    return new Entry(
        slice(json, grain),
        LoadState.valueOf(json.path("state").asText().toUpperCase(Locale.ROOT)),
        load(json.path("load")),
        json.path("whole_rows").asLong(),
        new Probes(
            Json.list(json.path("present"), EntryJson::probe),
            Json.list(json.path("pending"), EntryJson::probe),
            Json.list(json.path("absent"), EntryJson::probe)),
        Json.list(json.path("key_lists"), EntryJson::files),
        Json.list(json.path("dropped_key_lists"), EntryJson::files),
        Json.list(json.path("undo"), point -> undoPoint(point, grain)),
        json.path("undoing").asLong(),
        json.has("rejected") ? digests(json.path("rejected")) : null,
        json.path("suspect").asBoolean());
  }

  private static JsonNode write(Load load) {
    ObjectNode json =
        Json.object().put("timestamp", load.timestamp()).put("origin", load.origin().name());
    ObjectNode counts = json.putObject("counts");
    load.counts().byName().forEach(counts::put);
    counts.put("checksum", load.counts().checksumInHex());
    json.set("digests", write(load.digests()));
    json.set("accepted", Json.texts(load.accepted()));
    return load.savedRows() == null ? json : json.set("saved_rows", write(load.savedRows()));
  }

  private static Load load(JsonNode json) {
    return new Load(
        json.path("timestamp").asLong(),
        Load.Origin.valueOf(json.path("origin").asText()),
        counts(json.path("counts")),
        digests(json.path("digests")),
        Json.list(json.path("accepted"), JsonNode::asText),
        json.has("saved_rows") ? files(json.path("saved_rows")) : null);
  }

  static Counts counts(JsonNode json) {
    return new Counts(
        json.path("rows_read").asLong(),
        json.path("rows_loaded").asLong(),
        json.path("rows_rejected").asLong(),
        json.path("rows_duplicate").asLong(),
        json.path("rows_empty").asLong(),
        json.path("rows_deleted").asLong(),
        json.path("rows_removed").asLong(),
        json.path("cells").asLong(),
        Long.parseUnsignedLong(json.path("checksum").asText("0"), 16));
  }

  private static JsonNode write(Digests digests) {
    return Json.object()
        .put("format", digests.format())
        .put("mapping", digests.mapping())
        .put("source", digests.source());
  }

  private static Digests digests(JsonNode json) {
    return new Digests(
        json.path("format").asInt(),
        json.path("mapping").asText(),
        json.path("source").textValue());
  }

  private static JsonNode write(Probe probe) {
    return Json.object()
        .put("key", probe.key())
        .put("family", probe.family())
        .put("qualifier", probe.qualifier())
        .put("timestamp", probe.timestamp());
  }

  private static Probe probe(JsonNode json) {
    return new Probe(
        bytes(json.path("key")),
        json.path("family").textValue(),
        json.hasNonNull("qualifier") ? bytes(json.path("qualifier")) : null,
        json.path("timestamp").asLong());
  }

  static byte[] bytes(JsonNode base64) {
    return Base64.getDecoder().decode(base64.asText());
  }

  static JsonNode write(RunFiles files) {
    ObjectNode json =
        Json.object()
            .put("slice", files.slice())
            .put("timestamp", files.timestamp())
            .put("folder", files.folder());
    return files.adopted() ? json.put("adopted", true) : json;
  }

  static RunFiles files(JsonNode json) {
    return new RunFiles(
        json.path("slice").asText(),
        json.path("timestamp").asLong(),
        json.path("folder").asText(),
        json.path("adopted").asBoolean());
  }

  private static JsonNode write(UndoPoint point) {
    ObjectNode json =
        Json.object()
            .put("slice", point.slice().toString())
            .put("id", point.id())
            .put("replaced", point.replaced().name());
    json.set("digests", write(point.digests()));
    setList(json, "saved_rows", point.savedRows(), EntryJson::write);
    UndoPoint.Earlier earlier = point.earlier();
    if (earlier != null) {
      ObjectNode stored = json.putObject("earlier").put("slice", earlier.slice().toString());
      stored.set("load", write(earlier.load()));
      setList(stored, "key_lists", earlier.keyLists(), EntryJson::write);
    }
    return json;
  }

  private static UndoPoint undoPoint(JsonNode json, Grain grain) {
    JsonNode earlier = json.path("earlier");
    return new UndoPoint(
        slice(json, grain),
        json.path("id").asLong(),
        digests(json.path("digests")),
        UndoPoint.Replaced.valueOf(json.path("replaced").asText()),
        earlier.isMissingNode()
            ? null
            : new UndoPoint.Earlier(
                slice(earlier, grain),
                load(earlier.path("load")),
                Json.list(earlier.path("key_lists"), EntryJson::files)),
        Json.list(json.path("saved_rows"), EntryJson::files));
  }

  private static Slice slice(JsonNode owner, Grain grain) {
    return Slice.ofId(owner.path("slice").asText(), grain);
  }

  private static <T> void setList(
      ObjectNode json, String name, List<T> items, Function<T, JsonNode> writer) {
    if (!items.isEmpty()) {
      json.set(name, Json.array(items, writer));
    }
  }
}
