package io.saltload.scan;

import io.saltload.cell.Literals;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts a scan's rows by their last value, with NULL at the end and ties in key order. */
public final class RowOrder {
  private RowOrder() {}

  /** The first {@code most} rows, without that value. It holds about twice as many at a time. */
  public static List<List<@Nullable Object>> first(RowScan scan, boolean descending, long most)
      throws IOException {
    int by = scan.names().size() - 1;
    Comparator<Object> values = RowOrder::compare;
    Comparator<List<@Nullable Object>> order =
        Comparator.comparing(
            row -> row.get(by), Comparator.nullsLast(descending ? values.reversed() : values));
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (List<@Nullable Object> row = scan.next(); row != null; row = scan.next()) {
      rows.add(row);
      if (rows.size() / 2 > most) {
        rows.sort(order);
        rows.subList((int) most, rows.size()).clear();
      }
    }
    return rows.stream().sorted(order).limit(most).map(row -> row.subList(0, by)).toList();
  }

  @SuppressWarnings("unchecked")
  private static int compare(Object first, Object second) {
    if (first.getClass() != second.getClass()) {
      return first.getClass().getName().compareTo(second.getClass().getName());
    }
    return first instanceof Comparable
        ? ((Comparable<Object>) first).compareTo(second)
        : Literals.show(first, ZoneOffset.UTC).compareTo(Literals.show(second, ZoneOffset.UTC));
  }
}
