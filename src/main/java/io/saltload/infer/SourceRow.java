package io.saltload.infer;

import io.saltload.cell.ByteSink;
import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.cell.JavaValues;
import io.saltload.cell.Values;
import io.saltload.job.Slice;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A copy of a source row, with a value for each of {@link SourceTable#columns}. */
record SourceRow(Slice slice, List<@Nullable Object> objects) implements Serializable {

  static SourceRow copy(Slice slice, Values row, List<Column> columns) {
    return new SourceRow(slice, copyAll(row, columns.size(), at -> columns.get(at).type()));
  }

  Values values() {
    return new JavaValues(objects);
  }

  private static List<@Nullable Object> copyAll(
      Values values, int size, IntFunction<ColumnType> type) {
    List<@Nullable Object> copies = new ArrayList<>(size);
    for (int at = 0; at < size; at++) {
      copies.add(values.isNull(at) ? null : copy(values, at, type.apply(at)));
    }
    return copies;
  }

  private static @Nullable Object copy(Values row, int at, ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> row.getBoolean(at);
      case TINYINT -> row.getByte(at);
      case SMALLINT -> row.getShort(at);
      case INT -> row.getInt(at);
      case BIGINT -> row.getLong(at);
      case TIMESTAMP, TIMESTAMP_NTZ ->
          Instant.EPOCH.plus(row.getLong(at), ChronoUnit.MICROS).plusNanos(row.getExtraDigits(at));
      case FLOAT -> row.getFloat(at);
      case DOUBLE -> row.getDouble(at);
      case DECIMAL -> row.getDecimal(at, type.precision(), type.scale());
      case BINARY -> row.getBinary(at).clone();
      case DATE -> LocalDate.ofEpochDay(row.getInt(at));
      case STRING, VARCHAR, CHAR -> {
        ByteSink text = new ByteSink(32);
        row.copyString(at, text);
        yield new String(text.array(), 0, text.length(), StandardCharsets.UTF_8);
      }
      case ARRAY -> copyAll(row.getArray(at), type.child(0));
      case MAP ->
          asMap(
              copyAll(row.getMapKeys(at), type.child(0)),
              copyAll(row.getMapValues(at), type.child(1)));
      case STRUCT -> {
        int size = type.children().size();
        yield asMap(type.children(), copyAll(row.getStruct(at, size), size, type::child));
      }
      case OTHER -> null;
    };
  }

  private static List<@Nullable Object> copyAll(Values items, ColumnType type) {
    return copyAll(items, items.size(), at -> type);
  }

  private static Map<Object, @Nullable Object> asMap(List<?> keys, List<@Nullable Object> values) {
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int at = 0; at < keys.size(); at++) {
      map.put(keys.get(at), values.get(at));
    }
    return map;
  }
}
