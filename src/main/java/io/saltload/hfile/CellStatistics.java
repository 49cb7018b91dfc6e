package io.saltload.hfile;

import io.saltload.merge.CellRun;
import io.saltload.merge.RowCell;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.TimeRangeTracker;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** What an HFile's file info says about its cells. Readers skip files by the range of times. */
final class CellStatistics {
  private long cells;
  private long bytes;
  private long valueBytes;
  private long familyMarkers;
  private long earliest = Long.MAX_VALUE;
  private long latest = -1;
  private long earliestValue = HConstants.LATEST_TIMESTAMP;
  private int biggestBytes;
  private @Nullable CellRun withBiggest;

  void add(CellRun run) {
    cells += run.count();
    bytes += run.bytes();
    valueBytes += run.valueBytes();
    // A marker hides older values too, so readers of any earlier time must open the file.
    earliest = Math.min(earliest, run.values() < run.count() ? 0 : run.getTimestamp());
    latest = Math.max(latest, run.getTimestamp());
    if (run.values() > 0) {
      earliestValue = Math.min(earliestValue, run.getTimestamp());
    } else if (run instanceof RowCell marker && marker.clearsFamily()) {
      familyMarkers++;
    }
    if (run.largestBytes() > biggestBytes) {
      biggestBytes = run.largestBytes();
      withBiggest = run;
    }
  }

  long cells() {
    return cells;
  }

  private RowCell biggest() {
    return Objects.requireNonNull(withBiggest).cells().stream()
        .filter(cell -> cell.getSerializedSize() == biggestBytes)
        .findFirst()
        .orElseThrow();
  }

  void describeIn(Map<byte[], byte[]> fileInfo, RowCell last) throws IOException {
    long keyBytes = bytes - valueBytes - cells * KeyValue.KEYVALUE_INFRASTRUCTURE_SIZE;
    fileInfo.put(Bytes.toBytes("hfile.LASTKEY"), keyOf(last));
    fileInfo.put(Bytes.toBytes("hfile.AVG_KEY_LEN"), Bytes.toBytes((int) (keyBytes / cells)));
    fileInfo.put(Bytes.toBytes("hfile.AVG_VALUE_LEN"), Bytes.toBytes((int) (valueBytes / cells)));
    fileInfo.put(Bytes.toBytes("hfile.KEY_OF_BIGGEST_CELL"), keyOf(biggest()));
    fileInfo.put(
        Bytes.toBytes("hfile.LEN_OF_BIGGEST_CELL"),
        Bytes.toBytes((long) biggestBytes + Integer.BYTES));
    fileInfo.put(HStoreFile.DELETE_FAMILY_COUNT, Bytes.toBytes(familyMarkers));
    fileInfo.put(HStoreFile.EARLIEST_PUT_TS, Bytes.toBytes(earliestValue));
    fileInfo.put(
        HStoreFile.TIMERANGE_KEY,
        TimeRangeTracker.toByteArray(
            TimeRangeTracker.create(TimeRangeTracker.Type.NON_SYNC, earliest, latest)));
  }

  static byte[] keyOf(Cell cell) {
    return PrivateCellUtil.getCellKeySerializedAsKeyValueKey(cell);
  }
}
