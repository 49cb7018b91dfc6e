package io.saltload.sort;

import io.saltload.cell.ByteSink;
import io.saltload.cell.UnfitValue;
import io.saltload.hive.SparkValues;
import java.util.Iterator;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterators;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import scala.Tuple2;

/** A map task's side of the shuffle: each record with its partition. The row is reused. */
final class ShuffleInput {
  private final Lanes lanes;
  private final ByteSink record = new ByteSink();
  private final UnsafeRowWriter sqlRow = new UnsafeRowWriter(1);
  private final CRC32C hash = new CRC32C();

  ShuffleInput(Lanes lanes) {
    this.lanes = lanes;
  }

  /** A record for each source row, then how many were read, for the driver to check. */
  Iterator<Tuple2<Integer, InternalRow>> ofRows(Batch batch, Iterator<InternalRow> rows) {
    RowPacker packer = new RowPacker(batch);
    SparkValues values = new SparkValues();
    int width = batch.job().columns().size();
    int side = lanes.sidePartition(TaskContext.getPartitionId());
    long[] read = new long[batch.slices().size()];
    return Iterators.concat(
        Iterators.transform(
            rows,
            row -> {
              int slice = row.getInt(width);
              read[slice]++;
              values.point(row, width);
              try {
                return route(packer.pack(values, slice, record));
              } catch (UnfitValue reason) {
                SideRecords.packRejected(batch, slice, values, reason, record);
                return send(side);
              }
            }),
        Iterators.transform(
            IntStream.range(0, read.length).iterator(),
            slice -> {
              SideRecords.packCount(slice, read[slice], record);
              return send(side);
            }));
  }

  Iterator<Tuple2<Integer, InternalRow>> ofKnownKeys(Iterator<KnownKey> keys) {
    return Iterators.transform(
        keys,
        known -> {
          Packed.begin(record, known.key(), Packed.KNOWN_KEY_SLOT);
          Varint.put(record, known.load());
          record.put(known.columns());
          return route(known.key());
        });
  }

  private Tuple2<Integer, InternalRow> route(byte[] key) {
    hash.reset();
    hash.update(key);
    return send(lanes.partitionOf(key, (int) hash.getValue()));
  }

  private Tuple2<Integer, InternalRow> send(int partition) {
    sqlRow.reset();
    sqlRow.write(0, record.array(), 0, record.length());
    return new Tuple2<>(partition, sqlRow.getRow());
  }
}
