package io.saltload.ddl;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.saltload.job.BoundJob;
import io.saltload.job.CellColumn;
import io.saltload.job.Job;
import io.saltload.job.Target;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.util.ArrayList;
import java.util.List;

/** The {@code catalog} option of hbase-spark's data source. */
final class SparkCatalog {
  private static final String KEY_FAMILY = "rowkey";
  private static final String KEY = "key";

  private SparkCatalog() {}

  static Definition of(Job job, BoundJob bound) {
    Target target = job.target();
    ObjectNode catalog = JsonNodeFactory.instance.objectNode();
    catalog
        .putObject("table")
        .put("namespace", target.namespace().isEmpty() ? "default" : target.namespace())
        .put("name", target.tableInNamespace());
    catalog.put("rowkey", KEY);
    ObjectNode columns = catalog.putObject("columns");
    List<String> notes = new ArrayList<>();
    List<StoredColumn> values = StoredColumn.all(job, bound);
    for (StoredColumn value : values) {
      CellColumn cell = value.cell();
      if (value.fillsFamily()) {
        notes.add(value.leftOut("hbase-spark"));
        continue;
      }
      if (cell != null && cell.family().equals(KEY_FAMILY)) {
        throw new Failure(
            ErrorCode.BAD_JOB_FILE,
            "hbase-spark takes a family named rowkey for the row key.",
            "Rename the family.");
      }
      columns
          .putObject(value.name())
          .put("cf", cell == null ? KEY_FAMILY : cell.family())
          .put("col", cell == null ? KEY : cell.qualifier())
          .put("type", type(value, notes));
    }
    StoredColumn.ifNullNote(
            "hbase-spark", values.stream().filter(StoredColumn::storesTextForNull).toList())
        .ifPresent(notes::add);
    return new Definition(catalog.toPrettyString(), notes);
  }

  private static String type(StoredColumn value, List<String> notes) {
    if (value.isText()) {
      return "string";
    }
    if (value.isPlainBinary() || value.isAsInSpark()) {
      return value.type().toString();
    }
    notes.add(value.shownAsBytes("hbase-spark"));
    return "binary";
  }
}
