package io.saltload.source.hive;

import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** Spark's RDDs, from Java. */
final class Rdds {
  private Rdds() {}

  /** Of one or more. */
  @SuppressWarnings("unchecked") // Spark takes an array, and Java has none of a generic type.
  static <T> JavaRDD<T> union(List<JavaRDD<T>> parts) {
    return parts.size() == 1
        ? parts.get(0)
        : JavaSparkContext.fromSparkContext(parts.get(0).context())
            .union((JavaRDD<T>[]) parts.toArray(new JavaRDD<?>[0]));
  }
}
