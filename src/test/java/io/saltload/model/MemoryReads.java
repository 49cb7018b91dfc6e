package io.saltload.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.command.TargetReads;
import io.saltload.hbase.ColumnReads;
import io.saltload.ledger.LedgerAccess;
import io.saltload.merge.ColumnName;
import io.saltload.merge.Lifetimes;
import io.saltload.merge.Probe;
import io.saltload.merge.VisibleCells;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A command's small looks at a table in memory. */
record MemoryReads(MemoryTable table, Lifetimes lifetimes, Fuse fuse) implements TargetReads {
  @Override
  public Lifetimes inspect() throws IOException {
    fuse.before();
    return lifetimes;
  }

  @Override
  public Optional<Probe> anyCell(List<ColumnName> columns) throws IOException {
    fuse.before();
    return table.keys().stream().flatMap(key -> in(columns, table.visible(key))).findFirst();
  }

  @Override
  public Optional<Probe> anyCellAt(List<ColumnName> columns, long timestamp) throws IOException {
    fuse.before();
    return in(columns, table.visible()).filter(cell -> cell.timestamp() == timestamp).findFirst();
  }

  @Override
  public boolean storesAnyIn(List<ColumnName> columns, long from, long to) throws IOException {
    fuse.before();
    return ColumnReads.storesIn(ColumnReads.in(MemoryScans.of(table)), columns, from, to);
  }

  @Override
  public boolean hasAnyUpTo(List<ColumnName> columns, long timestamp) throws IOException {
    fuse.before();
    return ColumnReads.hasUpTo(ColumnReads.in(MemoryScans.of(table)), columns, timestamp);
  }

  /** The table has one clock. SoakIT has several. */
  @Override
  public void outwaitFastClocks(List<ColumnName> columns, LedgerAccess ledger) {}

  @Override
  public long enabledAt() throws IOException {
    fuse.before();
    return table.enabledAt();
  }

  @Override
  public VisibleCells look(List<Probe> rows, List<ColumnName> columns) throws IOException {
    fuse.before();
    return new VisibleCells(
        rows.stream()
            .map(row -> text(row.key()))
            .distinct()
            .flatMap(key -> in(columns, table.visible(key)))
            .toList());
  }

  @Override
  public boolean isCrowded() {
    return false;
  }

  private static Stream<Probe> in(List<ColumnName> columns, List<MemoryTable.Entry> cells) {
    return cells.stream()
        .filter(
            cell ->
                columns.stream()
                    .anyMatch(new ColumnName(cell.family(), cell.qualifier())::overlaps))
        .map(
            cell ->
                new Probe(
                    cell.key().getBytes(UTF_8),
                    cell.family(),
                    cell.qualifier().getBytes(UTF_8),
                    cell.timestamp()));
  }

  @Override
  public Optional<String> signOfTags(List<ColumnName> columns, boolean orUnseen) {
    return Optional.empty();
  }

  private static String text(byte[] bytes) {
    return new String(bytes, UTF_8);
  }
}
