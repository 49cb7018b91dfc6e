package io.saltload.merge;

import io.saltload.shuffle.Parcels;
import io.saltload.shuffle.RecordSorter;
import io.saltload.shuffle.RegionPartitioner;
import io.saltload.shuffle.TaskRange;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.ShuffledRowRDD;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.execution.metric.SQLShuffleReadMetricsReporter;
import org.apache.spark.util.ThreadUtils;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.concurrent.duration.Duration;
import scala.reflect.ClassTag;

/** A batch's rows after the one scan and the one shuffle, ready to be sorted into a sink. */
public final class SortedRows {
  /** A region is shared among tasks only if each gets this much of the compressed shuffle. */
  public static final String SMALLEST_TASK = "spark.saltload.minTaskSize";

  private final MergeSpec batch;
  private final RegionPartitioner lanes;
  private final List<TaskRange> ranges;
  private final ShuffleDependency<Object, InternalRow, InternalRow> shuffle;

  /** Null until the rows have been drained. */
  private @Nullable Tallies tallies;

  /** The tallies of all tasks, and each sink's result. */
  public record Drained<R>(Tallies tallies, List<R> results) implements Serializable {
    Drained<R> add(Drained<R> other) {
      tallies.add(other.tallies);
      results.addAll(other.results);
      return this;
    }
  }

  /** Reads and encodes a source's rows, and learns how much each region gets. */
  public static SortedRows ofSource(
      MergeSpec spec,
      RegionPartitioner partitioner,
      SourceEncoding encoding,
      JavaRDD<InternalRow> rows,
      JavaRDD<PriorKey> priorKeys)
      throws IOException {
    int slices = spec.slices().size();
    return new SortedRows(
        spec,
        partitioner,
        rows.mapPartitionsToPair(in -> new ShuffleInput(partitioner, slices).ofRows(encoding, in)),
        priorKeys);
  }

  /** The same for the rows that earlier loads saved for one slice, which may be none. */
  public static SortedRows ofSavedRows(
      MergeSpec spec,
      RegionPartitioner partitioner,
      JavaRDD<PriorKey> rows,
      @Nullable ListedEntries listed,
      JavaRDD<PriorKey> priorKeys)
      throws IOException {
    return new SortedRows(
        spec,
        partitioner,
        rows.mapPartitionsToPair(in -> new ShuffleInput(partitioner, 1).ofSavedRows(in, listed)),
        priorKeys);
  }

  /**
   * The rows of an index, from another pass over these. {@code found} are those that a scan has.
   */
  public SortedRows derive(IndexRows index, RegionPartitioner partitioner, JavaRDD<PriorKey> found)
      throws IOException {
    int slices = batch.slices().size();
    boolean sorts = tallies == null || !index.needsNoMerge(tallies);
    return new SortedRows(
        index.spec(),
        partitioner,
        read(ranges.stream().filter(range -> !lanes.isSide(range)).toList())
            .mapPartitionsToPair(
                in ->
                    sorts
                        ? new ShuffleInput(partitioner, slices)
                            .ofIndex(index, RecordSorter.open(in))
                        : new ShuffleInput(partitioner, slices).ofUnsorted(index, in)),
        found);
  }

  private SortedRows(
      MergeSpec batch,
      RegionPartitioner lanes,
      JavaPairRDD<Integer, InternalRow> rows,
      JavaRDD<PriorKey> priorKeys)
      throws IOException {
    this.batch = batch;
    this.lanes = lanes;
    shuffle =
        shuffleOf(
            rows.union(
                priorKeys.mapPartitionsToPair(in -> new ShuffleInput(lanes, 0).ofPriorKeys(in))),
            lanes);
    SparkContext spark = rows.context();
    try {
      ranges =
          shuffle.rdd().getNumPartitions() == 0
              ? lanes.ranges(new long[lanes.numPartitions()], 1)
              : lanes.ranges(
                  ThreadUtils.awaitResult(spark.submitMapStage(shuffle), Duration.Inf())
                      .bytesByPartitionId(),
                  spark.conf().getSizeAsBytes(SMALLEST_TASK, "4m"));
    } catch (SparkException e) {
      throw new IOException(e);
    }
  }

  /** Runs a task for each range. It can be repeated without reading the source again. */
  public <R extends Serializable> Drained<R> drain(
      RowSink.Factory<R> sinks, RejectSink.Factory rejects) {
    Drained<R> all = new Drained<>(new Tallies(batch.slices().size()), new ArrayList<>());
    if (!ranges.isEmpty()) {
      RangeTask<R> task = new RangeTask<>(batch, lanes, ranges, sinks, rejects);
      all.add(
          read(ranges)
              .mapPartitionsWithIndex((at, in) -> List.of(task.run(at, in)).iterator(), true)
              .reduce(Drained::add));
    }
    all.tallies().requireWhole();
    tallies = all.tallies();
    return all;
  }

  private record RangeTask<R>(
      MergeSpec batch,
      RegionPartitioner lanes,
      List<TaskRange> ranges,
      RowSink.Factory<R> sinks,
      RejectSink.Factory rejects)
      implements Serializable {

    Drained<R> run(int at, Iterator<InternalRow> records) throws IOException {
      TaskRange range = ranges.get(at);
      Drained<R> drained = new Drained<>(new Tallies(batch.slices().size()), new ArrayList<>());
      if (lanes.isSide(range)) {
        try (RejectSink sink = rejects.open(range)) {
          while (records.hasNext()) {
            for (byte[] side : Parcels.split(records.next())) {
              SideRecords.read(side, drained.tallies(), sink);
            }
          }
          sink.finish();
        }
      } else {
        try (RowSink<R> sink = sinks.open(range)) {
          RecordSorter.sort(records, new KeyGrouper(batch, drained.tallies(), sink)::drain);
          drained.results().add(sink.finish());
        }
      }
      return drained;
    }
  }

  private JavaRDD<InternalRow> read(List<TaskRange> some) {
    ShufflePartitionSpec[] specs =
        some.stream()
            .map(
                r ->
                    new CoalescedPartitionSpec(
                        r.firstPartition(), r.endPartition(), Option.empty()))
            .toArray(ShufflePartitionSpec[]::new);
    SparkContext spark = shuffle.rdd().context();
    return new ShuffledRowRDD(
            shuffle, SQLShuffleReadMetricsReporter.createShuffleReadMetrics(spark), specs)
        .toJavaRDD();
  }

  @SuppressWarnings("unchecked") // Scala's Int keys and wildcard dependencies have no Java types.
  private static ShuffleDependency<Object, InternalRow, InternalRow> shuffleOf(
      JavaPairRDD<Integer, InternalRow> routed, RegionPartitioner lanes) {
    ClassTag<InternalRow> row = routed.vClassTag();
    return (ShuffleDependency<Object, InternalRow, InternalRow>)
        new ShuffledRDD<>(routed.rdd(), lanes, routed.kClassTag(), row, row)
            .setSerializer(new UnsafeRowSerializer(Parcels.FIELDS_IN_ROW, null))
            .dependencies()
            .head();
  }
}
