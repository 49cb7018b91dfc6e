package io.saltload.ddl;

import io.saltload.cell.ColumnType.Kind;
import io.saltload.cell.Encoding;
import io.saltload.ddl.PhoenixSchema.PhoenixColumn;
import io.saltload.job.BoundJob;
import io.saltload.job.Job;
import io.saltload.job.Target;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A Phoenix table for a job in Phoenix's encoding, and a read-only view for any other. */
final class PhoenixDefinition {
  private static final Set<String> FOR_ALL_FAMILIES =
      Set.of("TTL", "KEEP_DELETED_CELLS", "REPLICATION_SCOPE");

  private PhoenixDefinition() {}

  static Definition of(Job job, BoundJob bound) {
    Target target = job.target();
    PhoenixSchema schema = PhoenixSchema.of(job, bound);
    PhoenixSchema.Name name = PhoenixSchema.Name.of(target.table());
    List<String> notes = columnNotes(job, bound);
    String text =
        job.rowkey().phoenix()
            ? "CREATE TABLE %s %s\n%s%s;"
                .formatted(
                    name,
                    columns(schema),
                    options(target, schema),
                    schema.saltBuckets() > 0 ? "" : splits(job, bound, notes))
            : "CREATE VIEW %s %s;".formatted(name, columns(schema));
    if (!target.namespace().isEmpty()) {
      text = "CREATE SCHEMA IF NOT EXISTS " + identifier(name.schema()) + ";\n" + text;
      notes.add("Phoenix needs phoenix.schema.isNamespaceMappingEnabled to see a namespace.");
    }
    return new Definition(text, notes);
  }

  private static List<String> columnNotes(Job job, BoundJob bound) {
    List<String> notes = new ArrayList<>();
    List<StoredColumn> values = StoredColumn.all(job, bound);
    for (StoredColumn value : values) {
      if (value.fillsFamily()) {
        notes.add(value.leftOut("Phoenix"));
      } else if (value.hasEmptyQualifier()) {
        notes.add(value.name() + " is left out: Phoenix cannot name an empty qualifier.");
      } else if (!value.isText()
          && value.encoding() != Encoding.PHOENIX
          && value.type().kind() != Kind.BINARY) {
        notes.add(value.shownAsBytes("Phoenix"));
      }
    }
    StoredColumn.ifNullNote(
            "Phoenix", values.stream().filter(StoredColumn::storesTextForNull).toList())
        .ifPresent(notes::add);
    return notes;
  }

  private static String columns(PhoenixSchema schema) {
    List<String> lines = new ArrayList<>();
    schema
        .key()
        .forEach(part -> lines.add(identifier(part.name()) + " " + part.type() + " NOT NULL"));
    for (PhoenixColumn column : schema.columns()) {
      lines.add(
          identifier(column.family()) + "." + identifier(column.name()) + " " + column.type());
    }
    lines.add(
        schema.key().stream()
            .map(part -> identifier(part.name()) + (part.descending() ? " DESC" : ""))
            .collect(Collectors.joining(", ", "CONSTRAINT PK PRIMARY KEY (", ")")));
    return "(\n  " + String.join(",\n  ", lines) + "\n)";
  }

  private static String options(Target target, PhoenixSchema schema) {
    Set<String> options = new LinkedHashSet<>(List.of("COLUMN_ENCODED_BYTES = 0"));
    if (schema.saltBuckets() > 0) {
      options.add("SALT_BUCKETS = " + schema.saltBuckets());
    }
    options.add("DEFAULT_COLUMN_FAMILY = " + literal(schema.markerFamily().orElseThrow()));
    for (Target.Family family : target.families()) {
      target
          .createOrDefault()
          .attributesOf(family.name())
          .forEach((name, value) -> options.add(attribute(target, family, name, value)));
    }
    return String.join(",\n", options);
  }

  private static String attribute(Target target, Target.Family family, String name, String value) {
    String setting = name + " = " + (value.matches("\\d+") ? value : literal(value));
    if (!FOR_ALL_FAMILIES.contains(name)) {
      return identifier(family.name()) + "." + setting;
    }
    for (Target.Family other : target.families()) {
      if (!value.equals(target.createOrDefault().attributesOf(other.name()).get(name))) {
        throw new Failure(
            ErrorCode.BAD_JOB_FILE,
            "target.create.families: Phoenix needs the same " + name + " in every family.",
            "Give " + other.name() + " the " + name + " of " + family.name() + ".");
      }
    }
    return setting;
  }

  private static String splits(Job job, BoundJob bound, List<String> notes) {
    List<String> splits =
        job.target().createOrDefault().knownSplits(bound.key()).stream()
            .map(Printable::bytes)
            .toList();
    if (splits.isEmpty() || splits.stream().anyMatch(split -> split.contains("\\"))) {
      notes.add("The table has one region. To split it, start the key with `salt: phoenix`.");
      return "";
    }
    return splits.stream()
        .map(PhoenixDefinition::literal)
        .collect(Collectors.joining(", ", "\nSPLIT ON (", ")"));
  }

  private static String identifier(String name) {
    if (!name.matches("[^\"\\p{Cc}]+")) {
      throw new Failure(
          ErrorCode.BAD_JOB_FILE,
          "Phoenix does not allow the name '" + Printable.text(name) + "'.",
          "Choose one with no double quote or control character.");
    }
    return "\"" + name + "\"";
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
