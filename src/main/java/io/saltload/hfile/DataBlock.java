package io.saltload.hfile;

import io.saltload.cell.ByteSink;
import io.saltload.merge.CellRun;
import io.saltload.merge.PackedCells;
import io.saltload.merge.RowCell;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hbase.io.hfile.BlockType;
import org.jspecify.annotations.Nullable;

/** The data block that is being filled, in one of HBase's encodings. */
abstract class DataBlock {
  /** Starts with room for the header. */
  final ByteSink bytes = new ByteSink(1 << 17);

  /** What the cells would take with no encoding, which decides where a block ends. */
  int plainBytes;

  /** Null before the first block. */
  @Nullable RowCell last;

  final void begin(RowCell first) {
    bytes.truncate(BlockFile.HEADER_BYTES);
    encodeFirst(first);
    plainBytes = first.getSerializedSize();
    last = first;
  }

  final void add(RowCell cell) {
    encode(cell, Objects.requireNonNull(last));
    plainBytes += cell.getSerializedSize();
    last = cell;
  }

  /** Adds runs for as long as they fit whole, and returns the position of the first left over. */
  final int addWhole(List<CellRun> runs, int from, int blockSize) {
    int next = from;
    for (; next < runs.size() && plainBytes + runs.get(next).bytes() <= blockSize; next++) {
      if (runs.get(next) instanceof PackedCells packed) {
        addWhole(packed);
      } else {
        add((RowCell) runs.get(next));
      }
    }
    return next;
  }

  void addWhole(PackedCells run) {
    for (PackedCells.Cursor at = run.cursor(); at.hasCell(); at.advance()) {
      add(at.cell());
    }
  }

  abstract void encodeFirst(RowCell cell);

  abstract void encode(RowCell cell, RowCell before);

  /**
   * Comes after the cursor's cell was added. It may add the markers that follow it, if the block
   * then stays under {@code blockSize}, and move the cursor to the last of them.
   */
  void addMarkers(PackedCells run, PackedCells.Cursor at, int blockSize) {}

  abstract BlockType end();
}
