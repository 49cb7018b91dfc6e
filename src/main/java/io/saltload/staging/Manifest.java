package io.saltload.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.saltload.json.Json;
import io.saltload.merge.ColumnName;
import io.saltload.merge.IndexColumns;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * The files that a batch's accepted task attempts wrote. No other file is ever loaded or read.
 *
 * @param columns what the column numbers in the key lists and saved rows stand for
 * @param mappedColumns how many of those the job maps. Only an adoption has others
 * @param indexes those whose keys the key lists have, and whose rows the saved rows have
 */
public record Manifest(
    List<String> slices,
    long firstTimestamp,
    List<ColumnName> columns,
    int mappedColumns,
    List<IndexColumns> indexes,
    List<HFileEntry> hfiles,
    List<KeyListEntry> keyLists,
    List<KeyListEntry> savedRows) {
  private static final int VERSION = 3;
  private static final String CHECKSUM = "checksum";

  /** The file hfiles/FAMILY/NAME, written for the region at that position in the table. */
  public record HFileEntry(String family, String name, long bytes, long cells, int region)
      implements Serializable {}

  /**
   * The file keys/NAME or rows/NAME.
   *
   * @param slices what the file's slice numbers stand for, or empty if they are the manifest's
   */
  public record KeyListEntry(String name, long bytes, long keys, List<String> slices)
      implements Serializable {}

  public static Manifest read(Configuration conf, RunFolder run) throws IOException {
    Path path = run.folder().file(RunFolder.MANIFEST);
    byte[] bytes;
    try (InputStream in = path.getFileSystem(conf).open(path)) {
      bytes = IOUtils.toByteArray(in);
    }
    JsonNode json = Json.read(new String(bytes, UTF_8));
    int version = json.path("version").asInt();
    // Earlier versions have no checksum.
    if (json.has(CHECKSUM)
        ? !((ObjectNode) json).remove(CHECKSUM).asText().equals(checksumOf(json))
        : version == 0 || version == VERSION) {
      throw new DamagedFile(path + " is damaged");
    }
    Json.checkVersion(version, VERSION, path.toString());
    List<ColumnName> columns = Json.list(json.path("columns"), ColumnName::fromJson);
    return new Manifest(
        Json.list(json.path("slices"), JsonNode::asText),
        json.path("first_timestamp").asLong(),
        columns,
        json.path("mapped_columns").asInt(columns.size()),
        Json.list(json.path("indexes"), IndexColumns::fromJson),
        Json.list(
            json.path("hfiles"),
            file ->
                new HFileEntry(
                    file.path("family").asText(),
                    file.path("name").asText(),
                    file.path("bytes").asLong(),
                    file.path("cells").asLong(),
                    file.path("region").asInt())),
        Json.list(json.path("key_lists"), Manifest::keyList),
        Json.list(json.path("saved_rows"), Manifest::keyList));
  }

  private static String checksumOf(JsonNode json) {
    return DigestUtils.sha256Hex(Json.write(json)).substring(0, 16);
  }

  private static KeyListEntry keyList(JsonNode file) {
    return new KeyListEntry(
        file.path("name").asText(),
        file.path("bytes").asLong(),
        file.path("keys").asLong(),
        Json.list(file.path("slices"), JsonNode::asText));
  }

  public void write(Configuration conf, RunFolder run) throws IOException {
    ObjectNode json = Json.object().put("version", VERSION);
    json.set("slices", Json.texts(slices));
    json.put("first_timestamp", firstTimestamp);
    json.set("columns", Json.array(columns, ColumnName::toJson));
    json.put("mapped_columns", mappedColumns);
    json.set("indexes", Json.array(indexes, IndexColumns::toJson));
    json.set(
        "hfiles",
        Json.array(
            hfiles,
            file ->
                Json.object()
                    .put("family", file.family())
                    .put("name", file.name())
                    .put("bytes", file.bytes())
                    .put("cells", file.cells())
                    .put("region", file.region())));
    json.set("key_lists", Json.array(keyLists, Manifest::toJson));
    json.set("saved_rows", Json.array(savedRows, Manifest::toJson));
    try (OutputStream out = run.folder().create(conf, RunFolder.MANIFEST)) {
      out.write(Json.write(json.put(CHECKSUM, checksumOf(json))));
    }
  }

  private static JsonNode toJson(KeyListEntry file) {
    ObjectNode json =
        Json.object().put("name", file.name()).put("bytes", file.bytes()).put("keys", file.keys());
    return file.slices().isEmpty() ? json : json.set("slices", Json.texts(file.slices()));
  }

  /** Fails unless every HFile is there at its full length. */
  public void checkHFiles(Configuration conf, RunFolder run) throws IOException {
    Map<String, Map<String, Long>> byFamily = new HashMap<>();
    for (HFileEntry file : hfiles) {
      byFamily.computeIfAbsent(file.family(), f -> new HashMap<>()).put(file.name(), file.bytes());
    }
    for (Map.Entry<String, Map<String, Long>> family : byFamily.entrySet()) {
      checkLengths(conf, run.hfiles().child(family.getKey()), family.getValue());
    }
  }

  /** Fails unless each of the key lists or files of saved rows is there at its full length. */
  public static void check(Configuration conf, StagingFolder folder, List<KeyListEntry> files)
      throws IOException {
    Map<String, Long> lengths = new HashMap<>();
    files.forEach(file -> lengths.put(file.name(), file.bytes()));
    checkLengths(conf, folder, lengths);
  }

  private static void checkLengths(
      Configuration conf, StagingFolder folder, Map<String, Long> expected) throws IOException {
    Map<String, Long> found = new HashMap<>();
    for (FileStatus file : folder.list(conf)) {
      found.put(file.getPath().getName(), file.getLen());
    }
    for (Map.Entry<String, Long> file : expected.entrySet()) {
      Long length = found.get(file.getKey());
      if (!file.getValue().equals(length)) {
        throw new DamagedFile(
            "%s was written with %d bytes and now %s"
                .formatted(
                    folder.file(file.getKey()),
                    file.getValue(),
                    length == null ? "is gone" : "has " + length));
      }
    }
  }
}
