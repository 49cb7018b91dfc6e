package io.saltload.ddl;

import io.saltload.cell.ColumnType;
import io.saltload.cell.ColumnType.Kind;
import io.saltload.cell.Encoding;
import io.saltload.job.BoundJob;
import io.saltload.job.CellColumn;
import io.saltload.job.Job;
import io.saltload.rowkey.BoundPart;
import java.sql.JDBCType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The shape of a Phoenix table, as a job needs it or as Phoenix's catalog has it.
 *
 * @param saltBuckets 0 if it is not salted
 * @param markerFamily the family that holds each row's empty marker cell, if rows have one
 */
public record PhoenixSchema(
    int saltBuckets,
    List<PhoenixColumn> key,
    List<PhoenixColumn> columns,
    Optional<String> markerFamily) {

  /** A column. Those of the key have no family. */
  public record PhoenixColumn(String family, String name, SqlType type, boolean descending) {}

  /**
   * A Phoenix type.
   *
   * @param size a CHAR's length or a DECIMAL's precision; 0 for other types and for no limit
   */
  public record SqlType(String name, int size, int scale) {
    /** The name of all of Phoenix's UNSIGNED_ types, which no job asks for. */
    public static final String UNSIGNED = "an UNSIGNED type";

    public static final SqlType VARBINARY = of(JDBCType.VARBINARY);
    private static final SqlType VARCHAR = of(JDBCType.VARCHAR);

    private static SqlType of(JDBCType type) {
      return new SqlType(type.name(), 0, 0);
    }

    static SqlType of(ColumnType type, Encoding encoding) {
      if (encoding != Encoding.PHOENIX) {
        return encoding == Encoding.TEXT || type.isString() || type.isNested()
            ? VARCHAR
            : VARBINARY;
      }
      return switch (type.kind()) {
        case BOOLEAN, TINYINT, SMALLINT, BIGINT, FLOAT, DOUBLE, DECIMAL, CHAR, DATE, TIMESTAMP ->
            new SqlType(type.kind().name(), type.precision(), type.scale());
        case INT -> of(JDBCType.INTEGER);
        case TIMESTAMP_NTZ -> of(JDBCType.TIMESTAMP);
        case STRING, VARCHAR -> VARCHAR;
        case BINARY, ARRAY, MAP, STRUCT, OTHER -> VARBINARY;
      };
    }

    /** Whether a column of this type gives back every value that was written as {@code other}. */
    public boolean holds(SqlType other) {
      if (!name.equals("DECIMAL") || !other.name.equals(name)) {
        return equals(other);
      }
      return size == 0 || (scale >= other.scale && size - scale >= other.size - other.scale);
    }

    @Override
    public String toString() {
      if (size == 0) {
        return name;
      }
      return name + "(" + size + (name.equals("DECIMAL") ? "," + scale : "") + ")";
    }
  }

  /** Phoenix's name for an HBase table. {@code schema} may be empty. */
  public record Name(String schema, String table) {
    public static Name of(String hbaseTable) {
      int end = hbaseTable.indexOf(hbaseTable.contains(":") ? ':' : '.');
      return new Name(hbaseTable.substring(0, Math.max(end, 0)), hbaseTable.substring(end + 1));
    }

    @Override
    public String toString() {
      return (schema.isEmpty() ? "" : "\"" + schema + "\".") + "\"" + table + "\"";
    }
  }

  /** The table that shows what the job writes. Phoenix cannot show a family that a map fills. */
  public static PhoenixSchema of(Job job, BoundJob bound) {
    Optional<String> markerFamily =
        bound.cells().stream().filter(CellColumn::isConstant).map(CellColumn::family).findFirst();
    List<StoredColumn> values = StoredColumn.all(job, bound);
    List<PhoenixColumn> columns = new ArrayList<>();
    for (StoredColumn value : values) {
      CellColumn cell = value.cell();
      if (cell != null && !cell.qualifier().isEmpty()) {
        columns.add(
            new PhoenixColumn(
                cell.family(), cell.qualifier(), SqlType.of(value.type(), cell.encoding()), false));
      }
    }
    // Phoenix looks for the marker in the family of the first column.
    columns.sort(Comparator.comparing(c -> !markerFamily.equals(Optional.of(c.family()))));

    if (!job.rowkey().phoenix()) {
      StoredColumn key = values.get(0);
      PhoenixColumn whole =
          new PhoenixColumn("", upper(key.name()), SqlType.of(key.type(), key.encoding()), false);
      return new PhoenixSchema(0, List.of(whole), columns, markerFamily);
    }
    int buckets = job.rowkey().phoenixBuckets();
    Names names = new Names();
    List<PhoenixColumn> key = new ArrayList<>();
    for (BoundPart part : bound.key().parts().stream().skip(buckets > 0 ? 1 : 0).toList()) {
      boolean raw =
          StoredColumn.column(part, bound).filter(c -> c.type().kind() == Kind.BINARY).isPresent();
      String name = part.role() == BoundPart.Role.COLUMN ? part.label() : "key_" + part.label();
      key.add(
          new PhoenixColumn(
              "",
              names.unique(upper(StoredColumn.word(name))),
              raw ? SqlType.VARBINARY : SqlType.of(part.stored(), part.encoding()),
              part.descending()));
    }
    return new PhoenixSchema(buckets, key, columns, markerFamily);
  }

  private static String upper(String name) {
    return name.toUpperCase(Locale.ROOT);
  }
}
