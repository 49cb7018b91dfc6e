package io.saltload.staging;

import io.saltload.cell.ByteSink;
import io.saltload.shuffle.Varint;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.hbase.util.Bytes;
import org.xerial.snappy.SnappyFramedOutputStream;

/**
 * Writes a key list, or a file of saved rows, which is a key list with values. The format is in
 * docs/contributing/formats.md.
 */
public final class KeyListWriter implements Closeable {
  static final int VERSION = 3;
  private static final int BUFFER_BYTES = 1 << 16;

  private final String name;
  private final FSDataOutputStream file;
  private final OutputStream out;
  private final ByteSink buffer = new ByteSink();
  private byte[] previous = new byte[0];
  private long keys;

  public KeyListWriter(Configuration conf, StagingFolder folder, String attempt)
      throws IOException {
    name = attempt + ".sz";
    file = folder.create(conf, name);
    out = new SnappyFramedOutputStream(file);
    Varint.put(buffer, VERSION);
  }

  public void write(int slice, byte[] key, byte[] columns) throws IOException {
    int shared = Bytes.findCommonPrefix(previous, key, previous.length, key.length, 0, 0);
    Varint.put(buffer, slice);
    Varint.put(buffer, shared);
    Varint.putField(buffer, key, shared, key.length - shared);
    Varint.putField(buffer, columns);
    previous = key;
    keys++;
    if (buffer.length() >= BUFFER_BYTES) {
      flush();
    }
  }

  private void flush() throws IOException {
    out.write(buffer.array(), 0, buffer.length());
    buffer.truncate(0);
  }

  /** {@code slices} is as in {@link Manifest.KeyListEntry}. */
  public Manifest.KeyListEntry finish(List<String> slices) throws IOException {
    flush();
    out.flush();
    long bytes = file.getPos();
    out.close();
    return new Manifest.KeyListEntry(name, bytes, keys, slices);
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
