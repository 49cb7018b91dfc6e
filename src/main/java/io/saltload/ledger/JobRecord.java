package io.saltload.ledger;

import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import java.util.List;

/** What the ledger knows of a job as of its last load: its layout, and its source's columns. */
public record JobRecord(int version, String layout, List<TypedColumn> columns) {

  /** A column with its type in Hive's syntax. */
  public record TypedColumn(String name, String type) {}

  public static JobRecord of(String layout, List<Column> columns) {
    return new JobRecord(
        Ledger.VERSION,
        layout,
        columns.stream().map(c -> new TypedColumn(c.name(), c.type().toString())).toList());
  }

  public List<Column> schema() {
    return columns.stream().map(c -> new Column(c.name(), ColumnType.parse(c.type()))).toList();
  }
}
