package io.saltload.source.file;

import io.saltload.source.acid.Events;
import io.saltload.source.acid.LiveRows;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Reads ORC batches with their times as wall-clock times, in the proleptic calendar.
 *
 * @param live null if all rows count
 */
record OrcDecoder(boolean prolepticIfUnmarked, @Nullable LiveRows live) implements FileDecoder {

  /** The struct in a file's schema that has the table's columns. */
  TypeDescription rowOf(TypeDescription file) {
    return hasEvents(file) ? file.getChildren().get(Events.ROW) : file;
  }

  private boolean hasEvents(TypeDescription file) {
    return live != null && Events.areIn(file);
  }

  @Override
  public boolean isNeededFor(List<StoredField> wanted) {
    return live != null || wanted.stream().anyMatch(StoredField::hasTimeEncoding);
  }

  @Override
  public Rows open(FileSplit split, Configuration shared, List<StoredField> fields, int[] wanted)
      throws IOException {
    Configuration conf = new Configuration(shared);
    OrcConf.PROLEPTIC_GREGORIAN_DEFAULT.setBoolean(conf, prolepticIfUnmarked);
    Reader file =
        OrcFile.createReader(
            split.getPath(),
            OrcFile.readerOptions(conf).useUTCTimestamp(true).convertToProlepticGregorian(true));
    TypeDescription schema = file.getSchema();
    List<TypeDescription> types = rowOf(schema).getChildren();
    boolean[] included =
        hasEvents(schema) ? Events.included(schema) : new boolean[schema.getMaximumId() + 1];
    included[rowOf(schema).getId()] = true;
    for (int column : wanted) {
      Arrays.fill(included, types.get(column).getId(), types.get(column).getMaximumId() + 1, true);
    }
    RecordReader batches =
        file.rows(
            file.options()
                .schema(schema)
                .include(included)
                .range(split.getStart(), split.getLength()));
    VectorizedRowBatch batch = schema.createRowBatch();
    ColumnVector[] columns =
        hasEvents(schema) ? ((StructColumnVector) batch.cols[Events.ROW]).fields : batch.cols;
    LiveRows.Filter filter = live == null ? null : live.of(split.getPath());
    return new Rows() {
      private int row;
      private long rowsBefore = batches.getRowNumber();

      @Override
      public boolean next(@Nullable Object[] values) throws IOException {
        do {
          if (++row >= batch.size) {
            row = 0;
            rowsBefore += batch.size;
            if (!batches.nextBatch(batch)) {
              return false;
            }
          }
        } while (filter != null && !filter.keeps(batch, row, rowsBefore));
        for (int i = 0; i < wanted.length; i++) {
          values[i] = value(types.get(wanted[i]), columns[wanted[i]], row);
        }
        return true;
      }

      @Override
      public void close() throws IOException {
        try (file) {
          batches.close();
        }
      }
    };
  }

  private static @Nullable Object value(TypeDescription type, ColumnVector vector, int row) {
    int at = vector.isRepeating ? 0 : row;
    if (!vector.noNulls && vector.isNull[at]) {
      return null;
    }
    return switch (type.getCategory()) {
      case BOOLEAN -> ((LongColumnVector) vector).vector[at] != 0;
      case BYTE -> (byte) ((LongColumnVector) vector).vector[at];
      case SHORT -> (short) ((LongColumnVector) vector).vector[at];
      case INT, DATE -> (int) ((LongColumnVector) vector).vector[at];
      case LONG -> ((LongColumnVector) vector).vector[at];
      case FLOAT -> (float) ((DoubleColumnVector) vector).vector[at];
      case DOUBLE -> ((DoubleColumnVector) vector).vector[at];
      case STRING, CHAR, VARCHAR -> text((BytesColumnVector) vector, at);
      case BINARY -> text((BytesColumnVector) vector, at).getBytes();
      case TIMESTAMP -> time((TimestampColumnVector) vector, at);
      case DECIMAL ->
          Decimal.apply(
              ((DecimalColumnVector) vector).vector[at].getHiveDecimal().bigDecimalValue(),
              type.getPrecision(),
              type.getScale());
      case LIST -> items(type, 0, (ListColumnVector) vector, ((ListColumnVector) vector).child, at);
      case MAP -> {
        MapColumnVector map = (MapColumnVector) vector;
        yield new ArrayBasedMapData(
            items(type, 0, map, map.keys, at), items(type, 1, map, map.values, at));
      }
      case STRUCT -> {
        ColumnVector[] fields = ((StructColumnVector) vector).fields;
        @Nullable Object[] values = new Object[fields.length];
        Arrays.setAll(values, i -> value(type.getChildren().get(i), fields[i], at));
        yield new GenericInternalRow(values);
      }
      default -> throw new IllegalStateException("No layout has " + type);
    };
  }

  private static UTF8String text(BytesColumnVector bytes, int at) {
    return bytes.length[at] == 0
        ? UTF8String.EMPTY_UTF8
        : UTF8String.fromBytes(bytes.vector[at], bytes.start[at], bytes.length[at]);
  }

  private static byte[] time(TimestampColumnVector times, int at) {
    return TimeEncoding.int96(Math.floorDiv(times.time[at], 1000L), times.nanos[at]);
  }

  private static GenericArrayData items(
      TypeDescription type, int child, MultiValuedColumnVector runs, ColumnVector items, int at) {
    @Nullable Object[] values = new Object[(int) runs.lengths[at]];
    int first = (int) runs.offsets[at];
    Arrays.setAll(values, i -> value(type.getChildren().get(child), items, first + i));
    return new GenericArrayData(values);
  }
}
