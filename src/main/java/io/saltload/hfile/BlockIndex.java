package io.saltload.hfile;

import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.io.hfile.BlockType;
import org.apache.hadoop.hbase.io.hfile.HFileBlockIndex;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.WritableUtils;

/**
 * The index of a file's data blocks. A small one is a root alone. A larger one has leaves among the
 * data blocks, and if the root is then still too large, levels between the two.
 */
final class BlockIndex {
  private static final int MOST_LEVELS = 16;

  private final BlockFile file;
  private final int fullBytes;
  private final int fewestEntries;
  private final Node leaves = new Node();
  private final List<Integer> blocksInLeaf = new ArrayList<>();
  private Node filling = new Node();
  private long contentBytes;

  /**
   * What the file's trailer says about the index.
   *
   * @param upperBytes of the blocks above the leaves, with their headers and uncompressed
   */
  record Summary(
      long rootOffset, int rootEntries, int levels, long contentBytes, long upperBytes) {}

  private record Entry(byte[] key, BlockFile.Block block) {}

  BlockIndex(BlockFile file, Configuration conf) {
    this.file = file;
    fullBytes = HFileBlockIndex.getMaxChunkSize(conf);
    fewestEntries = HFileBlockIndex.getMinIndexNumEntries(conf);
  }

  /** {@code key} is above all keys of earlier blocks, and not above any of this block's. */
  void add(byte[] key, BlockFile.Block block, boolean isLast) throws IOException {
    filling.add(new Entry(key, block));
    if (isLast ? !leaves.entries.isEmpty() : filling.bytesBelowRoot() >= fullBytes) {
      leaves.add(write(BlockType.LEAF_INDEX, filling));
      blocksInLeaf.add(filling.entries.size());
      filling = new Node();
    }
  }

  Summary finish() throws IOException {
    long before = file.uncompressedBytes();
    boolean hasLeaves = !leaves.entries.isEmpty();
    Node top = hasLeaves ? leaves : filling;
    int levels = hasLeaves ? 2 : 1;
    while (hasLeaves
        && top.bytesAsRoot > fullBytes
        && top.entries.size() > fewestEntries
        && levels < MOST_LEVELS) {
      top = writeLevel(top);
      levels++;
    }
    Node root = top;
    BlockFile.Block block =
        file.write(
            BlockType.ROOT_INDEX,
            out -> {
              root.writeAsRoot(out);
              if (hasLeaves) {
                writeMiddle(out);
              }
            });
    return new Summary(
        block.offset(),
        root.entries.size(),
        levels,
        contentBytes + block.contentBytes(),
        file.uncompressedBytes() - before);
  }

  /** Writes the entries into several blocks, and returns the level above them. */
  private Node writeLevel(Node level) throws IOException {
    Node above = new Node();
    Node part = new Node();
    int last = level.entries.size() - 1;
    for (int at = 0; at <= last; at++) {
      part.add(level.entries.get(at));
      if (at == last || (at >= fewestEntries && part.bytesAsRoot >= fullBytes)) {
        above.add(write(BlockType.INTERMEDIATE_INDEX, part));
        part = new Node();
      }
    }
    return above;
  }

  private Entry write(BlockType type, Node node) throws IOException {
    BlockFile.Block block = file.write(type, node::writeBelowRoot);
    contentBytes += block.contentBytes();
    return new Entry(node.entries.get(0).key(), block);
  }

  /** The leaf and the entry of the middle block, where HBase would split the region. */
  private void writeMiddle(DataOutputStream out) throws IOException {
    long entry = (blocksInLeaf.stream().mapToLong(Integer::longValue).sum() - 1) / 2;
    int leaf = 0;
    while (entry >= blocksInLeaf.get(leaf)) {
      entry -= blocksInLeaf.get(leaf++);
    }
    Node.writePlace(leaves.entries.get(leaf), out);
    out.writeInt((int) entry);
  }

  private static final class Node {
    private static final int PLACE_BYTES = Long.BYTES + Integer.BYTES;

    private final List<Entry> entries = new ArrayList<>();
    private int entryBytes;
    private int bytesAsRoot;

    void add(Entry entry) {
      entries.add(entry);
      entryBytes += PLACE_BYTES + entry.key().length;
      bytesAsRoot +=
          PLACE_BYTES + WritableUtils.getVIntSize(entry.key().length) + entry.key().length;
    }

    int bytesBelowRoot() {
      return Integer.BYTES * (entries.size() + 2) + entryBytes;
    }

    void writeAsRoot(DataOutputStream out) throws IOException {
      for (Entry entry : entries) {
        writePlace(entry, out);
        Bytes.writeByteArray(out, entry.key());
      }
    }

    /** The entries come after their offsets, so that a reader can search them where they lie. */
    void writeBelowRoot(DataOutputStream out) throws IOException {
      out.writeInt(entries.size());
      int offset = 0;
      for (Entry entry : entries) {
        out.writeInt(offset);
        offset += PLACE_BYTES + entry.key().length;
      }
      out.writeInt(offset);
      for (Entry entry : entries) {
        writePlace(entry, out);
        out.write(entry.key());
      }
    }

    static void writePlace(Entry entry, DataOutputStream out) throws IOException {
      out.writeLong(entry.block().offset());
      out.writeInt(entry.block().bytesOnDisk());
    }
  }
}
