package io.saltload.hfile;

import io.saltload.cell.ByteSink;
import io.saltload.merge.RowCell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.io.hfile.BlockType;

/** The encoding NONE, in which each cell is written whole. */
final class PlainBlock extends DataBlock {
  @Override
  void encode(RowCell cell, RowCell before) {
    encodeFirst(cell);
  }

  @Override
  void encodeFirst(RowCell cell) {
    bytes.putBits(keyLength(cell), Integer.BYTES);
    bytes.putBits(cell.getValueLength(), Integer.BYTES);
    putKeyAndValue(bytes, cell);
  }

  static int keyLength(RowCell cell) {
    return KeyValue.KEY_INFRASTRUCTURE_SIZE
        + cell.getRowLength()
        + cell.getFamilyLength()
        + cell.getQualifierLength();
  }

  static void putKeyAndValue(ByteSink out, RowCell cell) {
    out.putBits(cell.getRowLength(), Short.BYTES);
    out.put(cell.getRowArray());
    out.put(cell.getFamilyLength());
    out.put(cell.getFamilyArray());
    out.put(cell.getQualifierArray());
    out.putBits(cell.getTimestamp(), Long.BYTES);
    out.put(cell.getTypeByte());
    out.put(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
  }

  @Override
  BlockType end() {
    return BlockType.DATA;
  }
}
