package io.saltload.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/**
 * The JSON of the ledger, manifests and reports. It is built and read as trees, so that the name of
 * every stored field stands in the code and no renaming of a class can change it.
 */
public final class Json {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private Json() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static <T> ArrayNode array(Collection<T> items, Function<T, JsonNode> writer) {
    ArrayNode array = MAPPER.createArrayNode();
    items.forEach(item -> array.add(writer.apply(item)));
    return array;
  }

  public static ArrayNode texts(Collection<String> items) {
    return array(items, TextNode::valueOf);
  }

  /** The items of an array, or none if it is absent. */
  public static <T> List<T> list(JsonNode array, Function<JsonNode, T> reader) {
    List<T> items = new ArrayList<>();
    array.forEach(item -> items.add(reader.apply(item)));
    return List.copyOf(items);
  }

  public static byte[] write(JsonNode value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static byte[] writeIndented(JsonNode value) throws IOException {
    return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(value);
  }

  public static JsonNode read(String json) throws IOException {
    return MAPPER.readTree(json);
  }

  /** Reads a stored object, unless its {@code version} says that a later release wrote it. */
  public static JsonNode readStored(byte[] json, int version, String where) throws IOException {
    JsonNode tree = MAPPER.readTree(json);
    if (!tree.has("version")) {
      throw new JsonParseException(null, where + " has no format version");
    }
    checkVersion(tree.get("version").asInt(), version, where);
    return tree;
  }

  public static void checkVersion(int found, int known, String where) {
    if (found > known) {
      throw new Failure(
          ErrorCode.NEWER_FORMAT,
          "%s has format version %d, and this saltload reads up to %d."
              .formatted(where, found, known),
          "Use the newer saltload that wrote it.");
    }
  }
}
