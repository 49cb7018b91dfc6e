package io.saltload.job;

import io.saltload.job.SlicePattern.TimeField;
import io.saltload.job.Target.Family;
import io.saltload.job.Target.SlicesAre;
import io.saltload.problem.Printable;
import io.saltload.rowkey.ColumnPart;
import io.saltload.rowkey.KeyPart;
import io.saltload.rowkey.Layout;
import io.saltload.rowkey.SlicePart;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Reads an item of {@code indexes}, as a job that writes the same source to the index table. */
final class IndexSection {
  static final List<String> KEYS = List.of("table", "rowkey", "families", "create");
  private static final int MOST_INDEXES = 16;

  private IndexSection() {}

  /** In the order of their tables. Unless {@code main} is sound, they are not compared with it. */
  static List<Job> read(Setting indexes, Job main, boolean mainIsSound) {
    SlicesAre kind = main.target().slicesAre();
    if (indexes.isPresent() && mainIsSound && !main.target().replacesRows()) {
      indexes.report(
          "is set, but slices of `%s` do not have the old values by which an index row is removed"
              .formatted(kind.name().toLowerCase(Locale.ROOT)),
          "Remove it, or load the table from `snapshots`.");
    }
    List<Setting> items = indexes.items();
    if (items.size() > MOST_INDEXES) {
      indexes.report(
          "has more than " + MOST_INDEXES + " items", "Each slows every load, so keep fewer.");
      return List.of();
    }
    Map<String, Job> byTable = new TreeMap<>();
    for (Setting item : items) {
      Section section = item.section(KEYS);
      Job index = index(section, main);
      String table = index.target().table();
      if (!table.isEmpty()
          && (byTable.put(table, index) != null || table.equals(main.target().table()))) {
        section
            .get("table")
            .report(
                "is a table that the job already writes", "Give each index a table of its own.");
      }
      if (mainIsSound && !item.hasProblems()) {
        checkKey(section.get("rowkey"), main, index);
      }
    }
    return List.copyOf(byTable.values());
  }

  private static Job index(Section section, Job main) {
    boolean phoenix = main.rowkey().phoenix();
    List<Family> families =
        section.get("families").isPresent()
            ? new FamiliesSection(phoenix, true).read(section.get("families"))
            : main.target().families().stream()
                .limit(1)
                .map(first -> new Family(first.name(), List.of(), null))
                .toList();
    Target target =
        main.target()
            .index(
                section.require("table", "orders_by_buyer").as(TargetSection::tableName).orElse(""),
                families,
                CreateSection.read(section.get("create"), families));
    Layout rowkey =
        RowkeySection.read(
            section.require("rowkey", "{separator: _, parts: [buyer_id, order_id]}"),
            main.source().grain(),
            phoenix);
    return new Job(
        main.name(),
        main.vars(),
        main.zone(),
        main.source(),
        rowkey,
        target,
        main.workDir(),
        List.of(),
        Job.Checks.DEFAULT,
        List.of());
  }

  /** Otherwise two rows of the table could have one row in the index. */
  private static void checkKey(Setting rowkey, Job main, Job index) {
    Set<String> lacking = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    lacking.addAll(main.rowkey().columns());
    index.rowkey().columns().forEach(lacking::remove);
    Set<TimeField> fields = EnumSet.noneOf(TimeField.class);
    for (KeyPart part : main.rowkey().parts()) {
      if (part instanceof SlicePart slice) {
        fields.addAll(SlicePattern.fields(slice.pattern()));
      } else if (part instanceof ColumnPart column
          && index.rowkey().parts().stream().noneMatch(own -> shows(own, column))) {
        lacking.add(column.column());
      }
    }
    for (KeyPart part : index.rowkey().parts()) {
      SliceInKey.pattern(main.source(), part)
          .ifPresent(pattern -> fields.removeAll(SlicePattern.fields(pattern)));
    }
    if (!fields.isEmpty()) {
      lacking.add("the slice");
    }
    if (!lacking.isEmpty()) {
      rowkey.report(
          "lacks %s of the main key, so two rows could get one key"
              .formatted(Printable.text(String.join(" and ", lacking))),
          "Add each as a part of its own, outside any salt and with no other `format`.");
    }
  }

  private static boolean shows(KeyPart part, ColumnPart main) {
    String format = part.modifiers().format();
    return part instanceof ColumnPart own
        && own.column().equalsIgnoreCase(main.column())
        && (format == null || format.equals(main.modifiers().format()));
  }
}
