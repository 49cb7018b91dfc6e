package io.saltload.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.saltload.json.Json;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What the ledger knows of {@code source.exclude}. It has no listed value.
 *
 * @param listed how many values the list had at the last write, or -1 if the job never had one
 * @param cleanOf the version of the list of which no row is in the tables or files, or empty
 * @param enabledAt by table, when it had last been enabled then. No restore leaves that as it is
 * @param places the job's folders in earlier work directories, as long as they have files
 */
public record Erasure(
    long listed, String cleanOf, Map<String, Long> enabledAt, List<String> places) {
  public static final Erasure NONE = new Erasure(-1, "", Map.of(), List.of());

  public boolean everHadAList() {
    return listed >= 0;
  }

  /** For a write under this list, which may put in rows that another had. */
  public Erasure under(long size, String version) {
    return version.equals(cleanOf)
        ? new Erasure(size, cleanOf, enabledAt, places)
        : new Erasure(size, "", Map.of(), places);
  }

  public Erasure inDoubt() {
    return under(listed, "none");
  }

  public Erasure provenFor(String version, Map<String, Long> tables) {
    return new Erasure(listed, version, tables, places);
  }

  public Erasure in(Collection<String> others) {
    return new Erasure(listed, cleanOf, enabledAt, others.stream().distinct().sorted().toList());
  }

  /** For two histories that become one. */
  public Erasure joinedTo(Erasure other) {
    return under(Math.max(listed, other.listed), "none")
        .in(Stream.concat(places.stream(), other.places.stream()).toList());
  }

  String toJson() {
    if (equals(NONE)) {
      return "";
    }
    ObjectNode json = EntryJson.versioned().put("listed", listed).put("clean_of", cleanOf);
    enabledAt.forEach(json.putObject("enabled_at")::put);
    return json.set("places", Json.texts(places)).toString();
  }

  static Erasure fromJson(JsonNode json) {
    Map<String, Long> enabledAt = new TreeMap<>();
    json.path("enabled_at")
        .fields()
        .forEachRemaining(table -> enabledAt.put(table.getKey(), table.getValue().asLong()));
    return new Erasure(
        json.path("listed").asLong(-1),
        json.path("clean_of").asText(),
        enabledAt,
        Json.list(json.path("places"), JsonNode::asText));
  }
}
