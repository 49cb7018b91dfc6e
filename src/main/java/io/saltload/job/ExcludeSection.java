package io.saltload.job;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads {@code source.exclude}. */
final class ExcludeSection {
  static final List<String> KEYS = List.of("table", "columns");

  private ExcludeSection() {}

  static Source.@Nullable Exclude read(Setting exclude) {
    if (!exclude.isPresent()) {
      return null;
    }
    Section section = exclude.section(KEYS);
    Set<String> columns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    section
        .require("columns", "[user_id]")
        .items()
        .forEach(item -> item.text().ifPresent(columns::add));
    return new Source.Exclude(
        SourceSection.tableName(section.require("table", "privacy.erased_users")).orElse(""),
        List.copyOf(columns));
  }

  /** Refuses a column by which no stored row could be found, as far as that shows without types. */
  static void check(Setting setting, Job job) {
    Source.Exclude exclude = job.source().exclude();
    for (String column : exclude == null ? List.<String>of() : exclude.columns()) {
      boolean isInCell =
          job.target().families().stream()
              .flatMap(family -> family.columns().stream())
              .anyMatch(cell -> cell.isAllColumns() || cell.column().equalsIgnoreCase(column));
      boolean replaces = job.target().replacesRows();
      if (job.rowkey().positionOfPlain(column) < 0 && !(replaces && isInCell)) {
        setting.report(
            "has the column %s, by which `erase` could not find a row: it is no part of the key outside a salt and without a `format`, and %s"
                .formatted(
                    Setting.quoted(column),
                    replaces
                        ? "it has no cell"
                        : "a cell tells nothing about the other cells of `changes` or `events`"),
            replaces
                ? "Add it to target.families, or check its name."
                : "Add it to the row key, or check its name.");
      }
    }
  }
}
