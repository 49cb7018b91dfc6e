package io.saltload.datapath;

import io.saltload.exclusion.DigestSet;
import io.saltload.exclusion.Spelling;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import io.saltload.source.RowSource;
import io.saltload.source.SourceSlice;
import io.saltload.source.SparkValues;
import io.saltload.source.hive.HiveSource;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hbase.thirdparty.com.google.common.collect.Streams;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/** Reads the table of {@code source.exclude}, by the same rules as a job's source. */
final class ListSource {
  private ListSource() {}

  static DigestSet read(SparkSession session, Job job, Spelling ofSource) {
    Job list = job.ofList();
    String table = Objects.requireNonNull(list.source().table());
    try {
      RowSource source = HiveSource.open(session, list, Slice.WHOLE);
      Spelling spelling = ofSource.inList(table, source.schema());
      SourceSlice before = source.survey(List.of(Slice.WHOLE)).get(0);
      if (!before.ready()) {
        throw new Failure(
            ErrorCode.NO_PARTITION,
            "The list of source.exclude is not there. Missing: %s."
                .formatted(String.join(", ", before.missing())),
            "Run again once it is there. A list with no values needs a table that is not partitioned, or an empty partition.");
      }
      DigestSet values =
          DigestSets.of(
              source
                  .read(List.of(before), spelling.columns())
                  .mapPartitions(rows -> spelt(rows, spelling)));
      if (!Objects.equals(before.version(), source.survey(List.of(Slice.WHOLE)).get(0).version())) {
        throw new Failure(
            ErrorCode.SOURCE_CHANGED,
            "The list %s changed while it was read.".formatted(Printable.text(table)),
            "Run the same command again.");
      }
      return values;
    } catch (Failure failure) {
      Problem first = failure.problems().get(0);
      throw new Failure(
          first.code(),
          first.message().replace("source.table ", "source.exclude.table "),
          first.advice(),
          failure.getCause());
    }
  }

  private static Iterator<byte[]> spelt(Iterator<InternalRow> rows, Spelling spelling) {
    Spelling.Writer writer = spelling.writer();
    SparkValues values = new SparkValues();
    return Streams.stream(rows)
        .flatMap(
            row -> {
              values.point(row, spelling.columns().size());
              return Stream.ofNullable(writer.of(values));
            })
        .iterator();
  }
}
