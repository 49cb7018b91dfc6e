package io.saltload.merge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.saltload.job.BoundJob;
import io.saltload.json.Json;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A mapped column in HBase. A family that a map fills has no qualifier of its own. */
public record ColumnName(String family, @Nullable String qualifier) implements Serializable {

  public static ColumnName fromJson(JsonNode json) {
    return new ColumnName(json.path("family").asText(), json.path("qualifier").textValue());
  }

  public ObjectNode toJson() {
    return Json.object().put("family", family).put("qualifier", qualifier);
  }

  /** Whether some cell could belong to both. */
  public boolean overlaps(ColumnName other) {
    return family.equals(other.family)
        && (qualifier == null || other.qualifier == null || qualifier.equals(other.qualifier));
  }

  /** Whether some cell could belong to a column of each list. */
  public static boolean overlap(List<ColumnName> some, List<ColumnName> others) {
    Set<ColumnName> names = new HashSet<>(others);
    Set<String> families = others.stream().map(ColumnName::family).collect(Collectors.toSet());
    return some.stream()
        .anyMatch(
            column ->
                column.qualifier == null
                    ? families.contains(column.family)
                    : names.contains(column) || names.contains(column.wholeFamily()));
  }

  /** Every column of a table that has these families. */
  public static List<ColumnName> allIn(List<MergeSpec.Family> families) {
    return families.stream().map(family -> new ColumnName(family.name(), null)).toList();
  }

  public ColumnName wholeFamily() {
    return new ColumnName(family, null);
  }

  /** The job's columns. A column's number is its position here. */
  public static List<ColumnName> of(BoundJob job) {
    return job.cells().stream()
        .map(c -> new ColumnName(c.family(), c.entryNames() == null ? c.qualifier() : null))
        .toList();
  }
}
