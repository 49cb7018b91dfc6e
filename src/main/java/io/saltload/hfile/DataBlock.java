package io.saltload.hfile;

import io.saltload.cell.ByteSink;
import io.saltload.merge.PackedCells;
import io.saltload.merge.RowCell;
import org.apache.hadoop.hbase.io.hfile.BlockType;
import org.jspecify.annotations.Nullable;

/** The data block that is being filled, in one of HBase's encodings. */
abstract class DataBlock {
  /** Starts with room for the header. */
  final ByteSink bytes = new ByteSink(1 << 17);

  /** What the cells would take with no encoding, which decides where a block ends. */
  int plainBytes;

  /** Null while the block is empty. */
  @Nullable RowCell last;

  void begin() {
    bytes.truncate(BlockFile.HEADER_BYTES);
    plainBytes = 0;
    last = null;
  }

  final void add(RowCell cell) {
    encode(cell);
    plainBytes += cell.getSerializedSize();
    last = cell;
  }

  abstract void encode(RowCell cell);

  /**
   * Comes after {@link #add} of the cursor's cell. It moves the cursor on, and may add the cells
   * that it meets while the block is under {@code blockSize} and none is over {@code largestCell}.
   */
  void addFollowing(PackedCells run, PackedCells.Cursor at, int blockSize, int largestCell) {
    at.advance();
  }

  abstract BlockType end();
}
