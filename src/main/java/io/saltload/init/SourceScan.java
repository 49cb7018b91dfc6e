package io.saltload.init;

import io.saltload.cell.Column;
import io.saltload.infer.Matches;
import io.saltload.infer.RowMatcher;
import io.saltload.source.RowSource;
import io.saltload.source.SourceSlice;
import io.saltload.source.SparkValues;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;

/** Shows source rows to a {@link RowMatcher}, as many as a fixed amount of work allows. */
final class SourceScan {
  private static final int MAX_TASKS = 32;

  /** Lookups of values in all tasks together, which is some millions of rows. */
  private static final long MAX_WORK = 200_000_000;

  private SourceScan() {}

  /** Empty if the slices have no files. */
  static Optional<Matches> match(
      RowSource source, List<SourceSlice> slices, List<Column> columns, RowMatcher matcher) {
    JavaRDD<InternalRow> rows = source.read(slices, columns);
    int all = rows.getNumPartitions();
    int tasks = Math.min(all, MAX_TASKS);
    if (tasks == 0) {
      return Optional.empty();
    }
    Broadcast<RowMatcher> shared =
        JavaSparkContext.fromSparkContext(rows.context()).broadcast(matcher);

    try {
      List<Matches>[] parts =
          rows.mapPartitionsWithIndex(
                  (number, part) ->
                      List.of(scan(shared.value().scan(number, MAX_WORK / tasks), part, columns))
                          .iterator(),
                  false)
              .collectPartitions(
                  IntStream.range(0, tasks)
                      .map(task -> (int) ((long) task * all / tasks))
                      .toArray());
      return Stream.of(parts)
          .flatMap(List::stream)
          .reduce(
              (first, next) -> {
                first.add(next);
                return first;
              });
    } finally {
      shared.destroy(false);
    }
  }

  private static Matches scan(
      RowMatcher.Scan scan, Iterator<InternalRow> rows, List<Column> columns) {
    SparkValues values = new SparkValues(columns);
    while (scan.wantsMore() && rows.hasNext()) {
      InternalRow row = rows.next();
      values.point(row, columns.size());
      scan.offer(values, row.getInt(columns.size()));
    }
    return scan.matches();
  }
}
