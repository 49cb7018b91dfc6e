package io.saltload.cell;

import java.io.Serializable;
import java.util.List;

/**
 * A Hive type.
 *
 * @param precision a DECIMAL's digits, or the length of a CHAR or VARCHAR; else 0
 * @param children an array's element; a map's key and value; a struct's fields
 */
public record ColumnType(Kind kind, int precision, int scale, List<Column> children)
    implements Serializable {

  /** TIMESTAMP is an instant, shown in the job's zone. TIMESTAMP_NTZ is a wall-clock time. */
  public enum Kind {
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    DECIMAL,
    STRING,
    VARCHAR,
    CHAR,
    BINARY,
    DATE,
    TIMESTAMP,
    TIMESTAMP_NTZ,
    ARRAY,
    MAP,
    STRUCT,
    /** A type that no encoding holds, such as an interval. It is refused only if a job uses it. */
    OTHER
  }

  public ColumnType {
    children = List.copyOf(children);
  }

  public static ColumnType of(Kind kind) {
    return new ColumnType(kind, 0, 0, List.of());
  }
}
