package io.saltload.hfile;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.hfile.BlockType;
import org.apache.hadoop.hbase.protobuf.ProtobufMagic;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HFileProtos;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;

/** The two messages at the end of an HFile of version 3.3: its file info and its trailer. */
record FileTail(
    BlockIndex.Summary index,
    long fileInfoOffset,
    long lastBlockOffset,
    long uncompressedBytes,
    long cells,
    Compression.Algorithm compression) {
  private static final int TRAILER_BYTES = 4096;
  private static final int MAJOR_VERSION = 3;
  private static final int MINOR_VERSION = 3;

  /** HBase 2 writes the name that HBase 1 knows. */
  private static final String COMPARATOR = "org.apache.hadoop.hbase.KeyValue$KVComparator";

  static void writeFileInfo(Map<byte[], byte[]> entries, DataOutputStream out) throws IOException {
    HFileProtos.FileInfoProto.Builder message = HFileProtos.FileInfoProto.newBuilder();
    entries.forEach(
        (name, value) ->
            message.addMapEntry(
                HBaseProtos.BytesBytesPair.newBuilder()
                    .setFirst(ByteString.copyFrom(name))
                    .setSecond(ByteString.copyFrom(value))));
    out.write(ProtobufMagic.PB_MAGIC);
    message.build().writeDelimitedTo(out);
  }

  @SuppressWarnings("EnumOrdinal") // The format names a codec by it.
  byte[] trailer() throws IOException {
    ByteArrayOutputStream start = new ByteArrayOutputStream();
    BlockType.TRAILER.writeToStream(start);
    HFileProtos.FileTrailerProto.newBuilder()
        .setCompressionCodec(compression.ordinal())
        .setComparatorClassName(COMPARATOR)
        .setEntryCount(cells)
        .setFirstDataBlockOffset(0)
        .setLastDataBlockOffset(lastBlockOffset)
        .setLoadOnOpenDataOffset(index.rootOffset())
        .setDataIndexCount(index.rootEntries())
        .setNumDataIndexLevels(index.levels())
        .setUncompressedDataIndexSize(index.contentBytes())
        .setMetaIndexCount(0)
        .setFileInfoOffset(fileInfoOffset)
        // HBase's total leaves out the index above its leaves.
        .setTotalUncompressedBytes(uncompressedBytes - index.upperBytes() + TRAILER_BYTES)
        .build()
        .writeDelimitedTo(start);
    byte[] trailer = Arrays.copyOf(start.toByteArray(), TRAILER_BYTES);
    Bytes.putInt(trailer, TRAILER_BYTES - Integer.BYTES, MINOR_VERSION << 24 | MAJOR_VERSION);
    return trailer;
  }
}
