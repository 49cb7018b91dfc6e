package io.saltload.hive;

import io.saltload.cell.Column;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/** A job's source, read correctly or refused. Nothing about its files is cached between calls. */
public final class HiveSource {
  /** Checks the source's definition, with {@code example} filled into its SQL. It reads no rows. */
  public static HiveSource open(SparkSession spark, Job job, Slice example) {
    throw new UnsupportedOperationException();
  }

  public List<Column> schema() {
    throw new UnsupportedOperationException();
  }

  /** What Hive holds now for each of the slices, in their order. It reads no rows. */
  public List<SliceFiles> survey(List<Slice> slices) {
    throw new UnsupportedOperationException();
  }

  /**
   * The rows of the slices, in one scan. Each has {@code columns} and then, as an INT, the position
   * of its slice in {@code slices}. Spark reuses the row objects.
   */
  public JavaRDD<InternalRow> read(List<SliceFiles> slices, List<Column> columns) {
    throw new UnsupportedOperationException();
  }
}
