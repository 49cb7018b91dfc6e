package io.saltload.hfile;

import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparatorImpl;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.io.hfile.BlockType;
import org.apache.hadoop.hbase.io.hfile.CompoundBloomFilterWriter;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.util.BloomFilterFactory;
import org.apache.hadoop.hbase.util.BloomFilterUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Hash;

/**
 * One of a file's bloom filters. HBase fills it; this gives it each key once and places its blocks.
 */
final class BloomFilter {
  private final BloomType type;
  private final int prefixLength;
  private final CompoundBloomFilterWriter chunks;

  /** With the type NONE it stays empty, and adds nothing to the file. */
  BloomFilter(BloomType type, Configuration conf) {
    this.type = type;
    prefixLength =
        type == BloomType.ROWPREFIX_FIXED_LENGTH
            ? Bytes.toInt(BloomFilterUtil.getBloomFilterParam(type, conf))
            : 0;
    float errors = BloomFilterFactory.getErrorRate(conf);
    // A reader asks a filter of columns twice: for the column, and for the family's marker.
    chunks =
        new CompoundBloomFilterWriter(
            BloomFilterFactory.getBloomBlockSize(conf),
            isOfColumns() ? (float) (1 - Math.sqrt(1 - errors)) : errors,
            Hash.getHashType(conf),
            BloomFilterFactory.getMaxFold(conf),
            false,
            isOfColumns() ? CellComparatorImpl.COMPARATOR : null,
            type);
  }

  boolean isOfColumns() {
    return type == BloomType.ROWCOL;
  }

  /** Call it for the first cell of each row, or if {@link #isOfColumns}, of each column. */
  void add(Cell cell) throws IOException {
    if (prefixLength > 0) {
      byte[] prefix =
          Arrays.copyOf(cell.getRowArray(), Math.min(prefixLength, cell.getRowLength()));
      if (chunks.getKeyCount() == 0 || !CellUtil.matchingRows(chunks.getPrevCell(), prefix)) {
        chunks.append(new KeyValue(prefix, 0L));
      }
    } else if (type != BloomType.NONE) {
      chunks.append(cell);
    }
  }

  void writeChunksIfDue(BlockFile file, boolean isLast) throws IOException {
    while (chunks.shouldWriteBlock(isLast)) {
      BlockFile.Block block = file.write(BlockType.BLOOM_CHUNK, chunks::writeInlineBlock);
      chunks.blockWritten(block.offset(), block.bytesOnDisk(), block.contentBytes());
    }
  }

  void writeIndex(BlockFile file, BlockType blockType) throws IOException {
    if (chunks.getKeyCount() > 0) {
      file.write(blockType, chunks.getMetaWriter()::write);
    }
  }

  void describeIn(Map<byte[], byte[]> fileInfo) {
    if (chunks.getKeyCount() == 0) {
      return;
    }
    Cell last = chunks.getPrevCell();
    fileInfo.put(HStoreFile.BLOOM_FILTER_TYPE_KEY, Bytes.toBytes(type.toString()));
    fileInfo.put(
        HStoreFile.LAST_BLOOM_KEY,
        isOfColumns()
            ? CellStatistics.keyOf(PrivateCellUtil.createFirstOnRowCol(last))
            : CellUtil.cloneRow(last));
    if (prefixLength > 0) {
      fileInfo.put(HStoreFile.BLOOM_FILTER_PARAM_KEY, Bytes.toBytes(prefixLength));
    }
  }
}
