package io.saltload.merge;

import com.fasterxml.jackson.databind.JsonNode;
import io.saltload.job.BoundJob;
import io.saltload.json.Json;
import java.io.Serializable;
import java.util.List;

/** An index as a load wrote it: its table, and what the column numbers of its rows stand for. */
public record IndexColumns(String table, List<ColumnName> columns) implements Serializable {
  public static List<IndexColumns> of(BoundJob job) {
    return job.indexes().stream()
        .map(index -> new IndexColumns(index.table(), ColumnName.of(index.job())))
        .toList();
  }

  public static IndexColumns fromJson(JsonNode json) {
    return new IndexColumns(
        json.path("table").asText(), Json.list(json.path("columns"), ColumnName::fromJson));
  }

  public JsonNode toJson() {
    return Json.object()
        .put("table", table)
        .set("columns", Json.array(columns, ColumnName::toJson));
  }

  /** -1 if none of them is that table. */
  static int positionOf(String table, List<IndexColumns> indexes) {
    return indexes.stream().map(IndexColumns::table).toList().indexOf(table);
  }
}
