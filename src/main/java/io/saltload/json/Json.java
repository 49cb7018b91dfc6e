package io.saltload.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** The JSON of the ledger, manifests and reports: records with snake_case names. */
public final class Json {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private Json() {}

  public static byte[] write(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static byte[] writeIndented(Object value) throws IOException {
    return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(value);
  }

  /** A record's components, under their JSON names. */
  public static Map<String, Object> fields(Object value) {
    return MAPPER.convertValue(value, new TypeReference<>() {});
  }

  /** Reads a stored record, unless its {@code version} says that a later release wrote it. */
  public static <T> T readStored(byte[] json, Class<T> type, int version, String where)
      throws IOException {
    JsonNode tree = MAPPER.readTree(json);
    if (!tree.has("version")) {
      throw new JsonParseException(null, where + " has no format version");
    }
    checkVersion(tree.get("version").asInt(), version, where);
    return MAPPER.treeToValue(tree, type);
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
