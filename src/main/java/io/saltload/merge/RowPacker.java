package io.saltload.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cell.ByteSink;
import io.saltload.cell.ColumnType;
import io.saltload.cell.Encoding;
import io.saltload.cell.Remedy;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.ValueWriter;
import io.saltload.cell.Values;
import io.saltload.job.BoundJob;
import io.saltload.job.CellColumn;
import io.saltload.job.EventTime;
import io.saltload.job.Source;
import io.saltload.rowkey.KeyEncoder;
import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.Varint;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Encodes source rows into {@link PackedRecord} records. */
final class RowPacker {
  /** The lengths, timestamp and type that HBase counts towards the size of a cell. */
  private static final int CELL_OVERHEAD = 24;

  private static final Remedy HIGHER_LIMIT =
      (column, isMapEntry) ->
          "raise the limit with --conf spark.hadoop.hbase.client.keyvalue.maxsize=BYTES";

  private static final long MOST_MILLIS_AHEAD = 3_600_000;

  private final SourceEncoding batch;
  private final List<ToLongFunction<Values>> times;
  private final List<byte[]> sliceIds;
  private final RowPacker[] indexes;
  private int slice;
  private final KeyEncoder[] encoders;
  private final BoundJob.Rank[] ranks;
  private final CellColumn[] columns;
  private final int[] roomInCell;
  private final int deleteFlag;
  private final int unmetCondition;
  private final List<ColumnName> names;

  /** For each cell, whether it is the first that is made of its source column. */
  private final boolean[] isFirstOfColumn;

  /** The positions of the columns that only the key or the rank reads. */
  private final int[] withoutCell;

  /** The positions of the last row's NULLs. Asking the row again would slow every load. */
  private final int[] nulls;

  private int nullCount;

  RowPacker(SourceEncoding batch) {
    this.batch = batch;
    deleteFlag = batch.job().positionOf(Source.DELETE_FLAG);
    unmetCondition = batch.job().positionOf(Source.UNMET_CONDITION);
    names = ColumnName.of(batch.job());
    encoders =
        batch.slices().stream()
            .map(slice -> batch.job().key().encoder(slice.start()))
            .toArray(KeyEncoder[]::new);
    EventTime time = batch.job().time();
    times =
        time == null
            ? List.of()
            : batch.slices().stream()
                .map(one -> time.reader(batch.job().columns(), batch.zone(), one))
                .toList();
    sliceIds = batch.slices().stream().map(one -> one.toString().getBytes(UTF_8)).toList();
    indexes =
        batch.job().indexes().stream()
            .map(
                index ->
                    new RowPacker(
                        new SourceEncoding(
                            index.job(),
                            batch.zone(),
                            batch.slices(),
                            batch.maxCellBytes(),
                            batch.now(),
                            null)))
            .toArray(RowPacker[]::new);
    ranks = batch.job().ranks().toArray(BoundJob.Rank[]::new);
    columns = batch.job().cells().toArray(CellColumn[]::new);
    roomInCell =
        Arrays.stream(columns)
            .mapToInt(column -> (column.family() + column.qualifier()).getBytes(UTF_8).length)
            .map(names -> batch.maxCellBytes() - CELL_OVERHEAD - names)
            .toArray();
    Set<Integer> withCell = new HashSet<>();
    isFirstOfColumn = new boolean[columns.length];
    for (int number = 0; number < columns.length; number++) {
      isFirstOfColumn[number] = withCell.add(columns[number].at());
    }
    nulls = new int[batch.job().sourceWidth()];
    withoutCell = IntStream.range(0, nulls.length).filter(at -> !withCell.contains(at)).toArray();
  }

  /**
   * Replaces the content of {@code out} with the row's record up to its cells, and returns its key.
   *
   * @throws UnfitValue if the row is rejected
   */
  byte[] packKey(Values row, int slice, ByteSink out) {
    this.slice = slice;
    KeyEncoder encoder = encoders[slice];
    byte[] key = encoder.encode(row);
    PackedRecord.begin(out, key, slice + 1);
    int boundaries = Varint.beginField(out);
    encoder.appendBoundaries(out);
    Varint.endField(out, boundaries);
    int rank = Varint.beginField(out);
    if (!times.isEmpty()) {
      out.putBits(timeOf(row), Long.BYTES);
    }
    for (BoundJob.Rank column : ranks) {
      column.writer().write(row, column.at(), out);
    }
    Varint.endField(out, rank);
    return key;
  }

  private long timeOf(Values row) {
    try {
      long nanos = times.get(slice).applyAsLong(row);
      if (nanos < 0) {
        throw new UnfitValue("is no time since 1970");
      } else if (nanos / EventTime.NANOS_PER_MILLI - MOST_MILLIS_AHEAD > batch.now()) {
        throw new UnfitValue(
            "is more than an hour ahead of HBase's clock, and would hide later writes");
      }
      return nanos;
    } catch (UnfitValue e) {
      String column = Objects.requireNonNull(batch.job().time()).column();
      throw e.in(column.isEmpty() ? "target.timestamp" : column);
    }
  }

  /** Ends the record of a row that has a key and was rejected for one of its cells. */
  void packRejection(ByteSink out) {
    Varint.put(out, MergeSpec.rejectNumber(names));
  }

  /**
   * Ends the record.
   *
   * @throws UnfitValue if the row is rejected
   */
  void packCells(Values row, byte[] key, ByteSink out) {
    if (deletes(row)) {
      Varint.put(out, MergeSpec.deleteNumber(names));
      return;
    }
    if (unmetCondition >= 0 && !row.isNull(unmetCondition)) {
      ByteSink condition = new ByteSink();
      row.copyString(unmetCondition, condition);
      throw new UnfitValue("checks.require", "needs " + new String(condition.copyFrom(0), UTF_8));
    }
    nullCount = 0;
    for (int number = 0; number < columns.length; number++) {
      int at = columns[number].at();
      boolean isNull = at >= 0 && row.isNull(at);
      if (isNull && isFirstOfColumn[number]) {
        nulls[nullCount++] = at;
      }
      if (!isNull || columns[number].storesNull()) {
        try {
          packColumn(row, number, roomInCell[number] - key.length, out);
        } catch (UnfitValue e) {
          throw e.inCell(
              at < 0 ? columns[number].qualifier() : batch.job().columns().get(at).name(),
              columns[number].entryNames() != null);
        }
      }
    }
    if (indexes.length > 0) {
      packIndexRows(row, out);
    }
  }

  /** For each index, a field that is empty or has the row's key there and its cells. */
  private void packIndexRows(Values row, ByteSink out) {
    Varint.put(out, MergeSpec.indexNumber(names));
    for (int at = 0; at < indexes.length; at++) {
      BoundJob.Index index = batch.job().indexes().get(at);
      int start = Varint.beginField(out);
      try {
        if (!hasNull(row, index.optional())) {
          indexes[at].slice = slice;
          byte[] key = indexes[at].encoders[slice].encode(row);
          Varint.putField(out, key);
          indexes[at].packCells(row, key, out);
        }
      } catch (UnfitValue e) {
        throw new UnfitValue(e.column(), e.reason() + ", in the index " + index.table());
      }
      Varint.endField(out, start);
    }
  }

  private static boolean hasNull(Values row, List<Integer> positions) {
    for (int at = 0; at < positions.size(); at++) {
      if (row.isNull(positions.get(at))) {
        return true;
      }
    }
    return false;
  }

  /** Adds the NULLs of the row whose cells were just packed to the counts by position. */
  void countNulls(Values row, long[] counts) {
    for (int at = 0; at < nullCount; at++) {
      counts[nulls[at]]++;
    }
    for (int at : withoutCell) {
      counts[at] += row.isNull(at) ? 1 : 0;
    }
  }

  boolean deletes(Values row) {
    return deleteFlag >= 0 && !row.isNull(deleteFlag) && row.getBoolean(deleteFlag);
  }

  private void packColumn(Values row, int number, int room, ByteSink out) {
    CellColumn column = columns[number];
    ValueWriter entryNames = column.entryNames();
    if (entryNames == null) {
      Varint.put(out, number);
      packValue(column, row, column.at(), room, out);
      return;
    }
    Values values = row.getMapValues(column.at());
    for (Map.Entry<byte[], Integer> entry :
        sortedEntries(entryNames, row.getMapKeys(column.at()), out).entrySet()) {
      if (!values.isNull(entry.getValue()) || column.ifNull() != null) {
        byte[] qualifier = entry.getKey();
        Varint.put(out, number);
        Varint.putField(out, qualifier);
        packValue(column, values, entry.getValue(), room - qualifier.length, out);
      }
    }
  }

  private void packValue(CellColumn column, Values values, int at, int room, ByteSink out) {
    int start = Varint.beginField(out);
    if (at == CellColumn.SLICE) {
      out.put(sliceIds.get(slice));
    } else {
      column.write(values, at, out);
    }
    if (Varint.endField(out, start) > room) {
      throw tooLarge(column, values, at, room);
    }
  }

  private UnfitValue tooLarge(CellColumn column, Values values, int at, int room) {
    String reason =
        "makes a cell larger than hbase.client.keyvalue.maxsize, %d bytes"
            .formatted(batch.maxCellBytes());
    return isBase64(column) && !values.isNull(at) && values.getBinary(at).length <= room
        ? new UnfitValue(reason + ", once it is in Base64", Remedy.encoding(Encoding.HIVE_BINARY))
        : new UnfitValue(reason, HIGHER_LIMIT);
  }

  private boolean isBase64(CellColumn column) {
    if (column.encoding() != Encoding.TEXT || column.isConstant()) {
      return false;
    }
    ColumnType type = batch.job().columns().get(column.at()).type();
    return (column.entryNames() == null ? type : type.child(1)).kind() == ColumnType.Kind.BINARY;
  }

  /** Sorted here, so that maps with the same entries in another order are identical rows. */
  private static Map<byte[], Integer> sortedEntries(
      ValueWriter writer, Values keys, ByteSink scratch) {
    Map<byte[], Integer> entries = new TreeMap<>(Arrays::compareUnsigned);
    int start = scratch.length();
    for (int at = 0; at < keys.size(); at++) {
      if (keys.isNull(at)) {
        throw new UnfitValue("has an entry whose key is NULL");
      }
      writer.write(keys, at, scratch);
      if (entries.put(scratch.copyFrom(start), at) != null) {
        throw new UnfitValue("has two entries with one key");
      }
      scratch.truncate(start);
    }
    return entries;
  }
}
