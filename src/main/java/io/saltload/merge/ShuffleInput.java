package io.saltload.merge;

import io.saltload.cell.ByteSink;
import io.saltload.cell.Values;
import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.Parcels;
import io.saltload.shuffle.RecordBatcher;
import io.saltload.shuffle.RecordSource;
import io.saltload.shuffle.RegionPartitioner;
import io.saltload.source.SparkValues;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** A map task's side of the shuffle: it makes records and sends each to its partition. */
final class ShuffleInput implements RecordMaker.Output {
  private final RegionPartitioner partitioner;
  private final RecordBatcher batcher;
  private final RecordMaker records;
  private final int sidePartition;

  ShuffleInput(RegionPartitioner partitioner, int slices) {
    this.partitioner = partitioner;
    batcher = new RecordBatcher(partitioner.numPartitions());
    records = new RecordMaker(slices, this);
    sidePartition = partitioner.sidePartition(TaskContext.getPartitionId());
  }

  Iterator<Tuple2<Integer, InternalRow>> ofRows(
      SourceEncoding encoding, Iterator<InternalRow> rows) {
    ObjIntConsumer<Values> maker = records.sourceRows(encoding);
    SparkValues values = new SparkValues(encoding.job().columns());
    int width = encoding.job().columns().size();
    return of(
        rows,
        row -> {
          values.point(row, width);
          maker.accept(values, row.getInt(width));
        });
  }

  Iterator<Tuple2<Integer, InternalRow>> ofSavedRows(
      Iterator<PriorKey> rows, @Nullable ListedEntries listed) {
    return of(rows, row -> records.savedRow(row, listed));
  }

  Iterator<Tuple2<Integer, InternalRow>> ofPriorKeys(Iterator<PriorKey> keys) {
    return of(keys, records::priorKey);
  }

  /** {@code sorted} are records of the main table. */
  Iterator<Tuple2<Integer, InternalRow>> ofIndex(IndexRows index, RecordSource sorted) {
    KeyGrouper main = index.merging(records);
    return batcher.filledBy(
        () -> {
          try {
            if (main.step(sorted)) {
              return true;
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          records.finish();
          return false;
        });
  }

  /** The same for records as they come out of the main table's shuffle. */
  Iterator<Tuple2<Integer, InternalRow>> ofUnsorted(
      IndexRows index, Iterator<InternalRow> parcels) {
    Consumer<PackedRecord> each = index.oneByOne(records);
    return of(parcels, parcel -> Parcels.forEach(parcel, each));
  }

  private <T> Iterator<Tuple2<Integer, InternalRow>> of(Iterator<T> input, Consumer<T> maker) {
    return batcher.filledBy(
        () -> {
          if (!input.hasNext()) {
            records.finish();
            return false;
          }
          maker.accept(input.next());
          return true;
        });
  }

  @Override
  public void toSide(ByteSink record) {
    batcher.add(sidePartition, record);
  }

  @Override
  public void toKey(byte[] key, ByteSink record) {
    // No salt uses this hash. One that did would send all keys of a region the same way.
    long hash = XXH64.hashUnsafeBytes(key, Platform.BYTE_ARRAY_OFFSET, key.length, 0);
    batcher.add(partitioner.partitionOf(key, (int) hash), record);
  }
}
