package io.saltload.hfile;

import io.saltload.cell.ByteSink;
import io.saltload.merge.PackedCells;
import io.saltload.merge.RowCell;
import java.util.Objects;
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

    /** Writes those after the column {@code first} up to {@code last}, and returns their end. */
    int copy(int first, int last, byte[] out, int start) {
      System.arraycopy(bytes, ends[first], out, start, ends[last] - ends[first]);
      return start + ends[last] - ends[first];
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
  void addWhole(PackedCells run) {
    PackedCells.Cursor cell = run.cursor();
    encode(cell.cell(), Objects.requireNonNull(last));
    int end = bytes.extend((int) run.bytes() + run.count() * FastDiff.MOST_GROWTH);
    byte[] out = bytes.array();
    while (true) {
      if (cell.markersFollow()) {
        end = markersLike(run).copy(cell.position(), cell.nextValue() - 1, out, end);
        cell.moveTo(cell.nextValue() - 1);
      }
      int position = cell.position();
      int valueFrom = cell.valueFrom();
      int valueLength = cell.valueLength();
      cell.advance();
      if (!cell.hasCell()) {
        bytes.truncate(end);
        plainBytes += (int) run.bytes();
        last = run.cell(position, valueFrom, valueLength);
        return;
      }
      end = FastDiff.putNext(out, end, run, cell, position, valueFrom, valueLength);
    }
  }

  @Override
  void addMarkers(PackedCells run, PackedCells.Cursor at, int blockSize) {
    if (at.markersFollow()) {
      Markers markers = markersLike(run);
      int first = at.position();
      int end = at.nextValue() - 1;
      long plain = markers.plainEnds()[end] - markers.plainEnds()[first];
      if (plainBytes + plain < blockSize) {
        int start = bytes.extend(markers.ends()[end] - markers.ends()[first]);
        markers.copy(first, end, bytes.array(), start);
        plainBytes += (int) plain;
        at.moveTo(end);
        last = at.cell();
      }
    }
  }

  private Markers markersLike(PackedCells run) {
    int slot = (int) (31L * run.sharedBytes() + run.getTimestamp()) & (recentMarkers.length - 1);
    Markers markers = recentMarkers[slot];
    if (markers == null || !markers.fit(run)) {
      markers = Markers.of(run);
      recentMarkers[slot] = markers;
    }
    return markers;
  }

  @Override
  BlockType end() {
    Bytes.putInt(bytes.array(), BlockFile.HEADER_BYTES + Short.BYTES, plainBytes);
    return BlockType.ENCODED_DATA;
  }
}
