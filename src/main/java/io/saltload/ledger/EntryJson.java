package io.saltload.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.saltload.job.Grain;
import io.saltload.job.Slice;
import io.saltload.json.Json;
import io.saltload.merge.Changes;
import io.saltload.merge.Counts;
import io.saltload.merge.Probe;
import io.saltload.merge.ValueCounts;
import io.saltload.merge.Watermark;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The stored forms of entries and trails. A field that would be empty or false may be left out. */
final class EntryJson {
  private EntryJson() {}

  static ObjectNode versioned() {
    return Json.object().put("version", LedgerFormat.VERSION);
  }

  static JsonNode write(Entry entry) {
    ObjectNode json = versioned().put("slice", entry.slice().toString());
    if (entry.state() instanceof State.Loaded loaded) {
      json.put("state", "loaded").put("outlives_source", loaded.outlivesSource());
    } else if (entry.state() instanceof State.Undoing undoing) {
      json.put("state", "undoing").put("back_to", undoing.backTo());
    } else {
      json.put("state", entry.state().toString().toLowerCase(Locale.ROOT));
    }
    json.put("whole_rows", entry.footprint().wholeRows()).set("load", write(entry.load()));
    setList(json, "key_lists", entry.keyLists(), EntryJson::write);
    setList(json, "dropped_key_lists", entry.footprint().droppedKeyLists(), EntryJson::write);
    Withdrawal withdrawal = entry.withdrawal();
    if (withdrawal != null) {
      ObjectNode stored = json.putObject("withdrawal").put("by_undo", withdrawal.byUndo());
      stored.set("digests", write(withdrawal.digests()));
      setList(
          stored, "checksums", withdrawal.checksums(), sum -> new TextNode(Long.toHexString(sum)));
    }
    return json;
  }

  static Entry entry(JsonNode json, Grain grain) {
    JsonNode withdrawal = json.path("withdrawal");
    return new Entry(
        slice(json, grain),
        state(json),
        load(json.path("load")),
        footprint(json),
        withdrawal.isMissingNode()
            ? null
            : new Withdrawal(
                digests(withdrawal.path("digests")),
                withdrawal.path("by_undo").asBoolean(),
                Json.list(withdrawal.path("checksums"), EntryJson::checksum)));
  }

  static State state(JsonNode json) {
    String name = json.path("state").asText();
    return switch (name) {
      case "loaded" -> new State.Loaded(json.path("outlives_source").asBoolean());
      case "undoing" -> new State.Undoing(json.path("back_to").asLong());
      default -> State.Is.valueOf(name.toUpperCase(Locale.ROOT));
    };
  }

  static Footprint footprint(JsonNode json) {
    return new Footprint(
        json.path("whole_rows").asLong(),
        Json.list(json.path("key_lists"), EntryJson::files),
        Json.list(json.path("dropped_key_lists"), EntryJson::files));
  }

  /** Null if there is nothing to store. */
  static @Nullable JsonNode probesOf(Trail trail) {
    ObjectNode json = versioned();
    put(trail.probes(), json);
    if (!trail.indexes().isEmpty()) {
      ObjectNode indexes = json.putObject("indexes");
      trail.indexes().forEach((table, probes) -> put(probes, indexes.putObject(table)));
    }
    if (trail.suspect()) {
      json.put("suspect", true);
    }
    return json.size() == 1 ? null : json;
  }

  private static void put(Probes probes, ObjectNode json) {
    setList(json, "present", probes.present(), EntryJson::write);
    setList(json, "pending", probes.pending(), EntryJson::write);
    setList(json, "absent", probes.absent(), EntryJson::write);
    if (probes.enabledAt() != 0) {
      json.put("enabled_at", probes.enabledAt());
    }
  }

  static @Nullable JsonNode undoOf(Trail trail) {
    ObjectNode json = versioned();
    setList(json, "undo", trail.undo(), EntryJson::write);
    if (trail.undoneTo() != 0) {
      json.put("undone_to", trail.undoneTo());
    }
    return json.size() == 1 ? null : json;
  }

  static Trail trail(JsonNode probes, JsonNode undo, Grain grain) {
    Map<String, Probes> indexes = new TreeMap<>();
    probes
        .path("indexes")
        .fields()
        .forEachRemaining(
            index -> indexes.put(index.getKey(), probes(index.getValue(), EntryJson::probe)));
    return new Trail(
        probes(probes, EntryJson::probe),
        indexes,
        probes.path("suspect").asBoolean(),
        Json.list(undo.path("undo"), point -> undoPoint(point, grain)),
        undo.path("undone_to").asLong());
  }

  static Probes probes(JsonNode json, Function<JsonNode, Probe> reader) {
    return new Probes(
        Json.list(json.path("present"), reader),
        Json.list(json.path("pending"), reader),
        Json.list(json.path("absent"), reader),
        json.path("enabled_at").asLong());
  }

  private static JsonNode write(Load load) {
    ObjectNode json =
        Json.object().put("timestamp", load.timestamp()).put("origin", load.origin().name());
    ObjectNode counts = json.putObject("counts");
    load.counts().byName().forEach(counts::put);
    counts.put("checksum", load.counts().checksumInHex());
    if (load.values().rows() > 0) {
      load.values()
          .byColumn()
          .forEach(
              json.putObject("values").put("rows", load.values().rows()).putObject("by_column")
                  ::put);
    }
    Load.Basis basis = load.basis();
    if (basis != null) {
      json.put("rewrite_millis", basis.rewriteMillis());
      json.put("seen_up_to", basis.watermark().seenUpTo());
      setList(json, "later_loads", basis.watermark().laterLoads(), LongNode::new);
    }
    json.set("digests", write(load.digests()));
    setList(json, "accepted", load.accepted(), TextNode::new);
    return load.savedRows() == null ? json : json.set("saved_rows", write(load.savedRows()));
  }

  static Load load(JsonNode json) {
    return new Load(
        json.path("timestamp").asLong(),
        Load.Origin.valueOf(json.path("origin").asText()),
        counts(json.path("counts")),
        values(json.path("values")),
        json.has("rewrite_millis") ? basis(json) : null,
        digests(json.path("digests")),
        Json.list(json.path("accepted"), JsonNode::asText),
        json.has("saved_rows") ? files(json.path("saved_rows")) : null);
  }

  private static Load.Basis basis(JsonNode load) {
    return new Load.Basis(
        load.path("rewrite_millis").asLong(),
        new Watermark(
            load.path("seen_up_to").asLong(),
            Json.list(load.path("later_loads"), JsonNode::asLong)));
  }

  static Counts counts(JsonNode json) {
    return new Counts(
        json.path("rows_read").asLong(),
        json.path("rows_loaded").asLong(),
        json.path("rows_rejected").asLong(),
        json.path("rows_duplicate").asLong(),
        json.path("rows_empty").asLong(),
        json.path("rows_deleted").asLong(),
        json.path("rows_expired").asLong(),
        json.path("rows_excluded").asLong(),
        json.path("rows_removed").asLong(),
        json.path("cells").asLong(),
        checksum(json.path("checksum")),
        new Changes(
            json.path("rows_new").asLong(),
            json.path("rows_changed").asLong(),
            json.path("rows_unchanged").asLong(),
            json.path("rows_rewritten").asLong()));
  }

  private static ValueCounts values(JsonNode json) {
    Map<String, Long> byColumn = new LinkedHashMap<>();
    json.path("by_column")
        .fields()
        .forEachRemaining(column -> byColumn.put(column.getKey(), column.getValue().asLong()));
    return new ValueCounts(json.path("rows").asLong(), byColumn);
  }

  private static long checksum(JsonNode hex) {
    return Long.parseUnsignedLong(hex.asText("0"), 16);
  }

  private static JsonNode write(Digests digests) {
    return Json.object()
        .put("format", digests.format())
        .put("mapping", digests.mapping())
        .put("source", digests.source());
  }

  static Digests digests(JsonNode json) {
    return new Digests(
        json.path("format").asInt(),
        json.path("mapping").asText(),
        json.path("source").textValue());
  }

  private static JsonNode write(Probe probe) {
    return Json.object()
        .arrayNode()
        .add(probe.key())
        .add(probe.family())
        .add(probe.qualifier())
        .add(probe.timestamp());
  }

  private static Probe probe(JsonNode json) {
    return probe(json.path(0), json.path(1), json.path(2), json.path(3));
  }

  static Probe probe(JsonNode key, JsonNode family, JsonNode qualifier, JsonNode timestamp) {
    return new Probe(
        bytes(key),
        family.textValue(),
        qualifier.isTextual() ? bytes(qualifier) : null,
        timestamp.asLong());
  }

  static byte[] bytes(JsonNode base64) {
    return Base64.getDecoder().decode(base64.asText());
  }

  static ObjectNode write(RunFiles files) {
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
            .put("checksum", Long.toHexString(point.checksum()))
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

  static UndoPoint undoPoint(JsonNode json, Grain grain) {
    JsonNode earlier = json.path("earlier");
    return new UndoPoint(
        slice(json, grain),
        json.path("id").asLong(),
        digests(json.path("digests")),
        checksum(json.path("checksum")),
        UndoPoint.Replaced.valueOf(json.path("replaced").asText()),
        earlier.isMissingNode()
            ? null
            : new UndoPoint.Earlier(
                slice(earlier, grain),
                load(earlier.path("load")),
                Json.list(earlier.path("key_lists"), EntryJson::files)),
        Json.list(json.path("saved_rows"), EntryJson::files));
  }

  static Slice slice(JsonNode owner, Grain grain) {
    return Slice.ofId(owner.path("slice").asText(), grain);
  }

  private static <T> void setList(
      ObjectNode json, String name, List<T> items, Function<T, JsonNode> writer) {
    if (!items.isEmpty()) {
      json.set(name, Json.array(items, writer));
    }
  }
}
