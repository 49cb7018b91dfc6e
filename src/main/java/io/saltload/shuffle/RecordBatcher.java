package io.saltload.shuffle;

import io.saltload.cell.ByteSink;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import org.apache.hbase.thirdparty.com.google.common.collect.AbstractIterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Gathers a map task's records by partition, and sends them in {@link Parcels}: Spark's cost for
 * each row of a shuffle is more than that of encoding a record.
 */
public final class RecordBatcher {
  private static final int BYTES_FOR_ALL = 8 << 20;
  private static final int LARGEST_BYTES = 16 << 10;

  private final @Nullable ByteSink[] open;
  private final int fullBytes;
  private final Queue<Integer> full = new ArrayDeque<>();

  public RecordBatcher(int partitions) {
    open = new ByteSink[partitions];
    fullBytes = Math.min(LARGEST_BYTES, BYTES_FOR_ALL / partitions);
  }

  public void add(int partition, ByteSink record) {
    ByteSink parcel = open[partition];
    if (parcel == null) {
      parcel = new ByteSink();
      open[partition] = parcel;
    }
    Parcels.add(parcel, record.array(), 0, record.length());
    if (parcel.length() >= fullBytes) {
      full.add(partition);
    }
  }

  /** The shuffle's rows. {@code step} adds some records, and is false once it has no more. */
  public Iterator<Tuple2<Integer, InternalRow>> filledBy(BooleanSupplier step) {
    return new AbstractIterator<>() {
      private final UnsafeRowWriter row = new UnsafeRowWriter(Parcels.FIELDS_IN_ROW);
      private boolean filling = true;

      @Override
      protected @Nullable Tuple2<Integer, InternalRow> computeNext() {
        while (filling && full.isEmpty()) {
          filling = step.getAsBoolean();
          for (int partition = 0; !filling && partition < open.length; partition++) {
            full.add(partition);
          }
        }
        while (!full.isEmpty()) {
          int partition = full.remove();
          ByteSink parcel = open[partition];
          if (parcel != null && parcel.length() > 0) {
            InternalRow sent = Parcels.toRow(parcel, row);
            // One huge record must not leave a huge buffer behind for each partition.
            open[partition] = parcel.length() > 2 * fullBytes ? null : parcel;
            parcel.truncate(0);
            return new Tuple2<>(partition, sent);
          }
        }
        return filling ? computeNext() : endOfData();
      }
    };
  }
}
