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
        for (PackedCells.Cursor at = packed.cursor(); at.hasCell(); ) {
          add(at.cell());
          addFollowing(packed, at, blockSize);
        }
      } else {
        add((RowCell) runs.get(next));
      }
    }
    return next;
  }

  abstract void encodeFirst(RowCell cell);

  abstract void encode(RowCell cell, RowCell before);

  /**
   * Comes after the cursor's cell was added. It moves the cursor on, and may add the cells that it
   * meets while the block is under {@code blockSize}.
   */
  void addFollowing(PackedCells run, PackedCells.Cursor at, int blockSize) {
    at.advance();
  }

  abstract BlockType end();
}
