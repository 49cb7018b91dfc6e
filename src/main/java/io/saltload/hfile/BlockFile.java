package io.saltload.hfile;

import io.saltload.cell.ByteSink;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumMap;
import java.util.Map;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.io.encoding.HFileBlockDefaultEncodingContext;
import org.apache.hadoop.hbase.io.hfile.BlockType;
import org.apache.hadoop.hbase.io.hfile.HFileContext;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.util.DataChecksum;

/** An HFile as a series of blocks. Each gets its header, is compressed, and ends in checksums. */
final class BlockFile implements Closeable {
  static final int HEADER_BYTES = HConstants.HFILEBLOCK_HEADER_SIZE;
  private static final long NO_BLOCK = -1;

  /** Hadoop's own buffer is smaller than a block, so each would cost a call to the system. */
  private static final int BUFFER_BYTES = 256 << 10;

  private final OutputStream out;
  private final ByteSink buffer = new ByteSink();
  private final HFileContext context;
  private final HFileBlockDefaultEncodingContext compressor;
  private final DataChecksum checksum;
  private final Map<BlockType, Long> lastOfType = new EnumMap<>(BlockType.class);
  private long position;
  private long uncompressedBytes;

  /** Where a block lies, with its header and checksums, and the size of its content. */
  record Block(long offset, int bytesOnDisk, int contentBytes) {}

  /** What goes into a block that holds no cells. */
  interface Content {
    void writeTo(DataOutputStream out) throws IOException;
  }

  BlockFile(NewFile file) throws IOException {
    context = file.context();
    checksum =
        DataChecksum.newDataChecksum(
            context.getChecksumType().getDataChecksumType(), context.getBytesPerChecksum());
    compressor =
        new HFileBlockDefaultEncodingContext(file.conf(), null, new byte[HEADER_BYTES], context);
    out = file.create();
  }

  Block write(BlockType type, Content content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(new byte[HEADER_BYTES]);
    content.writeTo(new DataOutputStream(bytes));
    return write(type, bytes.toByteArray(), bytes.size());
  }

  /** The first {@link #HEADER_BYTES} of the array are room for the header. */
  Block write(BlockType type, byte[] block, int length) throws IOException {
    Bytes compressed = compressor.compressAndEncrypt(block, 0, length);
    byte[] stored = compressed == null ? block : compressed.get();
    int storedLength = compressed == null ? length : compressed.getLength();
    byte[] sums = new byte[checksum.getChecksumSize(storedLength)];
    Block written = new Block(position, storedLength + sums.length, length - HEADER_BYTES);
    Long before = lastOfType.put(type, position);
    int at = type.put(stored, 0);
    at = Bytes.putInt(stored, at, written.bytesOnDisk() - HEADER_BYTES);
    at = Bytes.putInt(stored, at, written.contentBytes());
    at = Bytes.putLong(stored, at, before == null ? NO_BLOCK : before);
    at = Bytes.putByte(stored, at, context.getChecksumType().getCode());
    at = Bytes.putInt(stored, at, context.getBytesPerChecksum());
    Bytes.putInt(stored, at, storedLength);
    checksum.calculateChunkedSums(stored, 0, storedLength, sums, 0);
    buffer.put(stored, 0, storedLength);
    buffer.put(sums);
    if (buffer.length() >= BUFFER_BYTES) {
      flush();
    }
    position += written.bytesOnDisk();
    uncompressedBytes += length;
    return written;
  }

  /** Of all blocks so far, with their headers. */
  long uncompressedBytes() {
    return uncompressedBytes;
  }

  void writeTrailer(byte[] trailer) throws IOException {
    buffer.put(trailer);
    flush();
  }

  private void flush() throws IOException {
    out.write(buffer.array(), 0, buffer.length());
    buffer.truncate(0);
  }

  @Override
  public void close() throws IOException {
    compressor.close();
    out.close();
  }
}
