package io.saltload.cell;

import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;

/** The bytes that one kind of reader expects. */
public enum Encoding {
  TEXT,
  HIVE_BINARY,
  HBASE_SPARK,
  PHOENIX,
  BYTES;

  /**
   * The writer for cells of a column.
   *
   * @throws Failure UNFIT_TYPE if this reader cannot hold the type
   */
  public ValueWriter writer(Column column, ZoneId zone) {
    return codec(column, zone).writer();
  }

  /**
   * The writer and the reader for cells of a column.
   *
   * @throws Failure UNFIT_TYPE if this reader cannot hold the type
   */
  public Codec codec(Column column, ZoneId zone) {
    return find(column.type(), zone).orElseThrow(() -> unfit(column, zone));
  }

  /** Like {@link #codec} for a part of a row key. Text there is what Hive's concat gives. */
  public Codec keyCodec(Column column, ZoneId zone) {
    ColumnType type = column.type();
    if (type.isNested() || type.kind() == ColumnType.Kind.OTHER) {
      throw unfitInKey(column, "Select a plain value from it in source.sql, and key by that.");
    }
    if (this == TEXT && type.isFloatingPoint()) {
      throw unfitInKey(
          column,
          "Its text differs between Java versions. Give the part `encoding: phoenix`, or cast the"
              + " column to a decimal in source.sql.");
    }
    return switch (this) {
      case TEXT -> TextCodecs.key(type, zone);
      case HIVE_BINARY -> BinaryCodecs.hiveKey(type).orElseThrow(() -> unfit(column, zone));
      case HBASE_SPARK, PHOENIX, BYTES -> codec(column, zone);
    };
  }

  /** The name that a job file uses. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private Optional<Codec> find(ColumnType type, ZoneId zone) {
    return switch (this) {
      case TEXT -> TextCodecs.cell(type, zone);
      case HIVE_BINARY -> BinaryCodecs.hive(type, zone);
      case HBASE_SPARK -> BinaryCodecs.spark(type, zone);
      case PHOENIX -> PhoenixCodecs.of(type);
      case BYTES -> BinaryCodecs.bytes(type, zone);
    };
  }

  private Failure unfit(Column column, ZoneId zone) {
    return new Failure(
        ErrorCode.UNFIT_TYPE,
        describe(column) + ", which the " + this + " encoding cannot store.",
        TEXT.find(column.type(), zone).isPresent()
            ? "Write it as {column: "
                + column.name()
                + ", encoding: text}, or cast it in source.sql."
            : "Leave it out, or cast it in source.sql. Nested types may go "
                + NestedText.LEVELS
                + " levels deep, where a map counts as two and has plain keys.");
  }

  private static Failure unfitInKey(Column column, String advice) {
    return new Failure(
        ErrorCode.UNFIT_TYPE, describe(column) + ", which cannot be a text key part.", advice);
  }

  private static String describe(Column column) {
    return "Column " + column.name() + " has type " + column.type();
  }
}
