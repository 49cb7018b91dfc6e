package io.saltload.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.job.Grain;
import io.saltload.job.Target;
import io.saltload.json.Json;
import io.saltload.merge.ColumnName;
import io.saltload.rowkey.KeyShape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The stored forms of a job's definition and of a run. */
final class JobJson {
  private JobJson() {}

  /** A forgotten job keeps its version, which keeps earlier releases away. */
  static JsonNode write(@Nullable JobRecord job) {
    ObjectNode json = EntryJson.versioned();
    if (job != null) {
      json.put("layout", job.layout())
          .put("grain", job.grain().name())
          .put("slices_are", job.slicesAre().name());
      json.set(
          "columns",
          Json.array(
              job.schema(),
              c -> Json.object().put("name", c.name()).put("type", c.type().toString())));
      json.set("claim", write(job.claim()));
      json.set(
          "former_cells",
          Json.array(
              job.formerColumns().entrySet(),
              former -> former.getKey().toJson().put("until", former.getValue())));
      job.vars().forEach(json.putObject("vars")::put);
      job.indexes().forEach(json.putObject("indexes")::put);
      json.put("drops_tags", job.dropsTags());
      job.lifeMillis().forEach(json.putObject("life_millis")::put);
    }
    return json;
  }

  static @Nullable JobRecord definition(JsonNode json) {
    return definition(
        json, kind -> claim(json.path("claim")), former -> former.path("until").asLong());
  }

  static @Nullable JobRecord definition(
      JsonNode json, Function<Target.SlicesAre, Claim> claim, Function<JsonNode, Long> until) {
    if (!json.has("layout")) {
      return null;
    }
    Map<ColumnName, Long> former = new LinkedHashMap<>();
    json.path("former_cells").forEach(c -> former.put(ColumnName.fromJson(c), until.apply(c)));
    Target.SlicesAre kind = Target.SlicesAre.valueOf(json.path("slices_are").asText());
    return new JobRecord(
        json.path("layout").asText(),
        Grain.valueOf(json.path("grain").asText()),
        kind,
        schema(json),
        claim.apply(kind),
        former,
        vars(json),
        numbers(json.path("indexes")),
        json.path("drops_tags").asBoolean(),
        numbers(json.path("life_millis")));
  }

  private static Map<String, Long> numbers(JsonNode byName) {
    Map<String, Long> numbers = new TreeMap<>();
    byName
        .fields()
        .forEachRemaining(field -> numbers.put(field.getKey(), field.getValue().asLong()));
    return numbers;
  }

  static Map<String, String> vars(JsonNode definition) {
    Map<String, String> vars = new TreeMap<>();
    JsonNode stored = definition.path("vars");
    stored.fieldNames().forEachRemaining(name -> vars.put(name, stored.path(name).asText()));
    return vars;
  }

  static List<Column> schema(JsonNode definition) {
    return Json.list(
        definition.path("columns"),
        c -> new Column(c.path("name").asText(), ColumnType.parse(c.path("type").asText())));
  }

  private static JsonNode write(Claim claim) {
    ObjectNode json =
        Json.object()
            .put("keys", String.join(" ", claim.keys().steps()))
            .put("sliced_by", claim.slicedBy())
            .put("lays_over", claim.laysOver())
            .put("clears_maps", claim.clearsMaps())
            .put("inherited", claim.inherited());
    json.set("cells", Json.array(claim.columns(), ColumnName::toJson));
    return json.set("shared_with", Json.texts(claim.sharedWith()));
  }

  private static Claim claim(JsonNode json) {
    return new Claim(
        Json.list(json.path("cells"), ColumnName::fromJson),
        new KeyShape(List.of(StringUtils.split(json.path("keys").asText()))),
        json.path("sliced_by").asText(),
        json.path("lays_over").asBoolean(),
        json.path("clears_maps").asBoolean(),
        new TreeSet<>(Json.list(json.path("shared_with"), JsonNode::asText)),
        json.path("inherited").asBoolean());
  }

  static JsonNode write(LeaseHolder run) {
    ObjectNode json =
        EntryJson.versioned()
            .put("id", run.id())
            .put("who", run.who())
            .put("since", run.since())
            .put("from", run.from())
            .put("to", run.to())
            .put("whole_job", run.wholeJob());
    return run.claim() == null ? json : json.set("claim", write(run.claim()));
  }

  /** A run of an earlier format would write over a migrated ledger, so none may work beside it. */
  static LeaseHolder run(JsonNode json) {
    return new LeaseHolder(
        json.path("id").asText(),
        json.path("who").asText(),
        json.path("since").asText(),
        json.path("from").asText(),
        json.path("to").asText(),
        OldFormats.isOld(json) || json.path("whole_job").asBoolean(),
        json.has("claim") ? claim(json.path("claim")) : null);
  }
}
