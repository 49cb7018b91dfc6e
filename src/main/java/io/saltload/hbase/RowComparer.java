package io.saltload.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.saltload.json.Json;
import io.saltload.merge.ColumnName;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.MergedRow;
import io.saltload.merge.RowCell;
import io.saltload.problem.Printable;
import io.saltload.problem.SampledCount;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Compares rows one by one, sums up, and can write each difference as a line of JSON. */
public final class RowComparer {
  private final Set<ColumnName> columns;
  private final boolean[] mayHaveExpired;
  private final @Nullable Territory territory;
  private final @Nullable OutputStream lines;
  private final @Nullable String index;
  private final Differences differences = new Differences();

  /** A column in which a row differs. A null cell is a NULL. */
  private record Mismatch(
      String family, byte[] qualifier, @Nullable Cell source, @Nullable Cell stored) {}

  /**
   * In a {@code territory}, each of the job's cells that the source lacks is a difference. The
   * lines name the {@code index}, if the table is one. A cell of a load of that {@code age} is not
   * missed once it has reached its TTL.
   */
  public RowComparer(
      MergeSpec spec,
      long age,
      @Nullable Territory territory,
      @Nullable OutputStream lines,
      @Nullable String index) {
    this.index = index;
    this.columns = new HashSet<>(spec.columns());
    mayHaveExpired = new boolean[spec.families().size()];
    for (int family = 0; age > 0 && family < mayHaveExpired.length; family++) {
      mayHaveExpired[family] = spec.mayHaveExpired(family, 0, age);
    }
    this.territory = territory;
    this.lines = lines;
  }

  /** HBase agrees if writing the row's cells and markers now would change nothing. */
  void compare(MergedRow expected, Result actual) throws IOException {
    if (expected.isExcluded()) {
      if (!mapped(actual).isEmpty()) {
        unexpected(actual);
      }
      return;
    }
    List<RowCell> cells = expected.cells();
    if (hasOnlyTheValues(cells, actual)) {
      return;
    }
    List<Mismatch> mismatches = new ArrayList<>();
    int agreeing = 0;
    boolean clearsFamily = false;
    RowCell newest = null;
    for (RowCell cell : cells) {
      clearsFamily |= cell.clearsFamily();
      if (newest != null && cell.sameColumn(newest)) {
        continue;
      }
      newest = cell;
      Cell found = actual.getColumnLatestCell(cell.getFamilyArray(), cell.getQualifierArray());
      if (found == null && mayHaveExpired[cell.familyIndex()]) {
        continue;
      }
      boolean agrees =
          cell.isValue()
              ? found != null && CellUtil.matchingValue(cell, found)
              : found == null || found.getTimestamp() > cell.getTimestamp() || cell.clearsFamily();
      if (!agrees) {
        mismatches.add(
            new Mismatch(
                Bytes.toString(cell.getFamilyArray()),
                cell.getQualifierArray(),
                cell.isValue() ? cell : null,
                found));
      }
      agreeing += agrees && cell.isValue() ? 1 : 0;
    }
    boolean hasOwnRow = expected.written().stream().anyMatch(w -> w.kind() != MergedRow.Kind.KEPT);
    if ((clearsFamily || (territory != null && hasOwnRow)) && actual.size() > agreeing) {
      addStrayEntries(cells, actual, mismatches);
    }
    if (mismatches.isEmpty()) {
      return;
    }
    if (expected.written().stream().allMatch(w -> w.kind() == MergedRow.Kind.DELETE)) {
      record("left_over", differences.leftOver(), expected.key(), "", mismatches);
    } else if (mapped(actual).isEmpty()) {
      record("missing", differences.missing(), expected.key(), "", mismatches);
    } else {
      Mismatch first = mismatches.get(0);
      String sample =
          " %s:%s is %s in the source and %s in HBase"
              .formatted(
                  first.family(),
                  Printable.bytes(first.qualifier()),
                  quoted(first.source()),
                  quoted(first.stored()));
      record("different", differences.different(), expected.key(), sample, mismatches);
      mismatches.stream()
          .map(this::columnOf)
          .distinct()
          .forEach(c -> differences.byColumn().merge(c, 1L, Long::sum));
    }
  }

  /** The common case. Both rows are in HBase's order, so no column has to be searched for. */
  private static boolean hasOnlyTheValues(List<RowCell> expected, Result actual) {
    int next = 0;
    for (RowCell cell : expected) {
      if (cell.isValue() && (next == actual.size() || !isSame(cell, actual.rawCells()[next++]))) {
        return false;
      }
    }
    return next == actual.size();
  }

  private static boolean isSame(Cell expected, Cell stored) {
    return CellUtil.matchingQualifier(expected, stored)
        && CellUtil.matchingFamily(expected, stored)
        && CellUtil.matchingValue(expected, stored);
  }

  private void addStrayEntries(List<RowCell> expected, Result actual, List<Mismatch> mismatches) {
    Set<List<Object>> named = new HashSet<>();
    for (RowCell cell : expected) {
      if (!cell.clearsFamily()) {
        named.add(
            List.of(
                Bytes.toString(cell.getFamilyArray()), ByteBuffer.wrap(cell.getQualifierArray())));
      }
    }
    for (Mismatch stored : mapped(actual)) {
      if (!columns.contains(new ColumnName(stored.family(), Bytes.toString(stored.qualifier())))
          && !named.contains(List.of(stored.family(), ByteBuffer.wrap(stored.qualifier())))) {
        mismatches.add(stored);
      }
    }
  }

  /** For a row that neither the source nor any key list has. */
  void unexpected(Result actual) throws IOException {
    List<Mismatch> cells = mapped(actual);
    if (cells.isEmpty()) {
      differences.countUnmapped();
    } else {
      record("left_over", differences.leftOver(), actual.getRow(), "", cells);
    }
  }

  private List<Mismatch> mapped(Result row) {
    return Stream.ofNullable(row.rawCells())
        .flatMap(Arrays::stream)
        .map(
            cell ->
                new Mismatch(
                    Bytes.toString(CellUtil.cloneFamily(cell)),
                    CellUtil.cloneQualifier(cell),
                    null,
                    cell))
        .filter(
            cell ->
                isMap(cell.family())
                    || (territory != null
                        && territory.isFormer(Objects.requireNonNull(cell.stored())))
                    || columns.contains(
                        new ColumnName(cell.family(), Bytes.toString(cell.qualifier()))))
        .toList();
  }

  private boolean isMap(String family) {
    return columns.contains(new ColumnName(family, null));
  }

  private String columnOf(Mismatch cell) {
    return cell.family()
        + ":"
        + (isMap(cell.family()) ? "*" : Printable.text(Bytes.toString(cell.qualifier())));
  }

  private void record(String kind, SampledCount rows, byte[] key, String more, List<Mismatch> cells)
      throws IOException {
    rows.add(Printable.bytes(key) + more);
    if (lines != null) {
      ObjectNode line = Json.object().put("kind", kind).put("key", Printable.bytes(key));
      if (index != null) {
        line.put("index", index);
      }
      line.set(
          "columns",
          Json.array(
              cells,
              cell ->
                  Json.object()
                      .put("column", cell.family() + ":" + text(cell.qualifier()))
                      .put(
                          "source",
                          cell.source() == null ? null : text(CellUtil.cloneValue(cell.source())))
                      .put(
                          "hbase",
                          cell.stored() == null
                              ? null
                              : text(CellUtil.cloneValue(cell.stored())))));
      lines.write(Json.write(line));
      lines.write('\n');
    }
  }

  /** UTF-8 as it is, and other bytes as the HBase shell prints them. */
  private static String text(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    return text.indexOf('\uFFFD') < 0 ? text : Printable.bytes(bytes);
  }

  private static String quoted(@Nullable Cell cell) {
    return cell == null
        ? "NULL"
        : "'" + Printable.text(Printable.shortened(text(CellUtil.cloneValue(cell)))) + "'";
  }

  Differences differences() {
    return differences;
  }
}
