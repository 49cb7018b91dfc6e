package io.saltload.cell;

import java.time.ZoneId;

/** The bytes that one kind of reader expects. */
public enum Encoding {
  TEXT,
  HIVE_BINARY,
  HBASE_SPARK,
  PHOENIX;

  /**
   * The writer for cells of a column.
   *
   * @throws io.saltload.problem.Failure UNFIT_TYPE if this reader cannot hold the type
   */
  public ValueWriter writer(Column column, ZoneId zone) {
    throw new UnsupportedOperationException();
  }
}
