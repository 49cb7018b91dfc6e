package io.saltload.source.hive;

import static io.saltload.source.Plans.list;

import io.saltload.job.Slice;
import io.saltload.problem.Printable;
import io.saltload.source.SourceSlice;
import io.saltload.source.hive.ScannedTable.Contents;
import io.saltload.source.hive.ScannedTable.Part;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;

/** Works out the readiness and the version of slices from the tables that their queries read. */
final class Survey {
  private final Listings listings;
  private final SliceFilter filter;
  private final List<String> views;
  private final String digits;
  private final Map<String, Optional<String>> lastPartitions = new HashMap<>();

  Survey(Listings listings, SliceFilter filter, List<String> views, boolean cutsDigits) {
    this.digits = cutsDigits ? SourceSlice.SIX_DIGITS : "";
    this.listings = listings;
    this.filter = filter;
    this.views = views;
  }

  SourceSlice describe(
      Slice slice, List<ScannedTable> tables, List<String> awaited, Supplier<String> format1) {
    List<String> missing = new ArrayList<>(missingPartitions(slice, tables));
    SortedSet<String> versions = new TreeSet<>(views);
    boolean known = true;
    long bytes = 0;
    for (ScannedTable table : tables) {
      for (Part part : table.parts()) {
        Contents contents = part.contents().apply(listings);
        if (contents.version() == null) {
          known = false;
        } else {
          versions.add(contents.version());
        }
        bytes += contents.bytes();
        missing.addAll(contents.missing());
      }
    }
    missing.addAll(awaited);
    return new SourceSlice(
        slice,
        missing.stream().distinct().map(Printable::text).toList(),
        known ? Listings.digest(versions) + digits : null,
        format1,
        bytes);
  }

  /** A union or outer join can do without some of its tables, so one partition is enough. */
  private List<String> missingPartitions(Slice slice, List<ScannedTable> tables) {
    List<ScannedTable> partitioned = tables.stream().filter(ScannedTable::partitioned).toList();
    if (partitioned.stream().anyMatch(table -> !table.parts().isEmpty())) {
      return List.of();
    }
    // The last partition shows at a glance when the job formats the slice in another way.
    return partitioned.stream()
        .map(
            table ->
                wanted(slice, table) + last(table).map(" (its last is %s)"::formatted).orElse(""))
        .toList();
  }

  /** The partition as Hive names it, followed by the conditions that name no single value. */
  private String wanted(Slice slice, ScannedTable table) {
    Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    values.putAll(filter.partition(slice));
    List<String> sliceColumns = List.copyOf(values.keySet());
    List<String> others = new ArrayList<>();
    for (Expression condition : table.conditions()) {
      if (condition instanceof EqualTo equal
          && equal.left() instanceof Attribute column
          && equal.right() instanceof Literal value) {
        values.putIfAbsent(column.name(), value.toString());
      } else if (!(condition instanceof IsNotNull) && !ScanSite.usesOnly(condition, sliceColumns)) {
        others.add(withoutQualifiers(condition));
      }
    }
    String partition =
        table.partitionColumns().stream()
            .distinct()
            .filter(values::containsKey)
            .map(column -> "/" + column + "=" + values.get(column))
            .collect(Collectors.joining());
    return (partition.isEmpty() ? "a partition of " + table.name() : table.name() + partition)
        + (others.isEmpty() ? "" : " where " + Printable.shortened(String.join(" AND ", others)));
  }

  private static String withoutQualifiers(Expression condition) {
    String sql = condition.sql();
    for (Attribute column : list(condition.references().toSeq())) {
      sql = sql.replace(column.sql(), column.name());
    }
    return sql;
  }

  private Optional<String> last(ScannedTable table) {
    return lastPartitions.computeIfAbsent(
        table.name(), name -> table.partitionNames().get().stream().max(Comparator.naturalOrder()));
  }
}
