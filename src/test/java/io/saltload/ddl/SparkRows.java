package io.saltload.ddl;

import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import scala.collection.JavaConverters;

/** Spark's rows as lists of {@link Plain} values. */
final class SparkRows {
  private SparkRows() {}

  static Object plain(Row row) {
    return Plain.of(row, SparkRows::unwrap);
  }

  private static Object unwrap(Object value) {
    if (value instanceof Row row) {
      return IntStream.range(0, row.size()).mapToObj(row::get).toList();
    }
    if (value instanceof scala.collection.Map<?, ?> map) {
      return JavaConverters.mapAsJavaMap(map);
    }
    return value instanceof scala.collection.Seq<?> seq ? JavaConverters.seqAsJavaList(seq) : value;
  }
}
