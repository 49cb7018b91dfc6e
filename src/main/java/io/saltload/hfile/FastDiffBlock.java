package io.saltload.hfile;

import io.saltload.cell.ByteSink;
import io.saltload.merge.PackedCells;
import io.saltload.merge.RowCell;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.BlockType;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** A block in {@link FastDiff}, which takes packed rows without making cells of them. */
final class FastDiffBlock extends DataBlock {
  private static final int MARKER = PackedCells.Cursor.MARKER;

  private final @Nullable Markers[] recentMarkers = new Markers[256];

  /**
   * A marker for each of a family's columns, encoded after that of the column before. Their bytes
   * depend only on the key's length and the time, so the NULLs of sparse rows are copied from here.
   *
   * @param ends where each marker ends in {@code bytes}
   * @param plainEnds the same if they were not encoded
   */
  private record Markers(PackedCells like, byte[] bytes, int[] ends, long[] plainEnds) {
    static Markers of(PackedCells run) {
      ByteSink bytes = new ByteSink();
      int[] ends = new int[run.columns().count()];
      long[] plainEnds = new long[ends.length];

      for (int at = 1; at < ends.length; at++) {
        RowCell marker = run.cell(at, 0, MARKER);
        FastDiff.putDifference(bytes, marker, run.cell(at - 1, 0, MARKER));
        ends[at] = bytes.length();
        plainEnds[at] = plainEnds[at - 1] + marker.getSerializedSize();
      }
      return new Markers(run, bytes.array(), ends, plainEnds);
    }

    boolean fit(PackedCells run) {
      return like.columns().equals(run.columns())
          && like.sharedBytes() == run.sharedBytes()
          && like.getTimestamp() == run.getTimestamp();
    }
  }

  @Override
  void encodeFirst(RowCell cell) {
    bytes.putBits(DataBlockEncoding.FAST_DIFF.getId(), Short.BYTES);
    bytes.extend(Integer.BYTES);
    FastDiff.putFirst(bytes, cell);
  }

  @Override
  void encode(RowCell cell, RowCell before) {
    FastDiff.putDifference(bytes, cell, before);
  }

  @Override
  void addFollowing(PackedCells run, PackedCells.Cursor at, int blockSize) {
    int position = at.position();
    int valueFrom = at.valueFrom();
    int valueLength = at.valueLength();
    for (at.advance(); at.hasCell() && plainBytes < blockSize; at.advance()) {
      FastDiff.putDifference(bytes, run, at, position, valueFrom, valueLength);
      plainBytes +=
          run.sharedBytes()
              + run.columns().qualifier(at.position()).length
              + Math.max(0, at.valueLength());
      if (at.valueLength() == MARKER && at.nextValue() > at.position() + 1) {
        addMarkers(run, at, blockSize);
      }
      position = at.position();
      valueFrom = at.valueFrom();
      valueLength = at.valueLength();
    }
    last = run.cell(position, valueFrom, valueLength);
  }

  /** Those that follow the cursor's, if all of them fit. The cursor then stands on the last. */
  private void addMarkers(PackedCells run, PackedCells.Cursor at, int blockSize) {
    int slot = (int) (31L * run.sharedBytes() + run.getTimestamp()) & (recentMarkers.length - 1);
    Markers markers = recentMarkers[slot];
    if (markers == null || !markers.fit(run)) {
      markers = Markers.of(run);
      recentMarkers[slot] = markers;
    }
    int first = at.position();
    int end = at.nextValue() - 1;
    long plain = markers.plainEnds()[end] - markers.plainEnds()[first];
    if (plainBytes + plain < blockSize) {
      bytes.put(
          markers.bytes(), markers.ends()[first], markers.ends()[end] - markers.ends()[first]);
      plainBytes += (int) plain;
      at.moveTo(end);
    }
  }

  @Override
  BlockType end() {
    Bytes.putInt(bytes.array(), BlockFile.HEADER_BYTES + Short.BYTES, plainBytes);
    return BlockType.ENCODED_DATA;
  }
}
