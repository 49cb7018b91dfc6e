package io.saltload.shuffle;

import io.saltload.cell.ByteSink;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.io.IOUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.storage.TempLocalBlockId;
import org.jspecify.annotations.Nullable;

/** Sorted records on the executor's disk, compressed and encrypted as Spark's own spills are. */
final class SpilledRun implements RecordSource, Closeable {
  private static final int PARCEL_BYTES = 32 << 10;
  private static final int END = 0;

  private final TempLocalBlockId block;
  private final File file;
  private @Nullable DataInputStream in;
  private byte[] parcel = new byte[0];
  private int next = Parcels.FIRST;

  SpilledRun() {
    var made = SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock();
    block = made._1();
    file = made._2();
  }

  /** Returns the size of the file. */
  long write(RecordSource records) throws IOException {
    try (OutputStream disk = new BufferedOutputStream(Files.newOutputStream(file.toPath()));
        DataOutputStream out =
            new DataOutputStream(SparkEnv.get().serializerManager().wrapStream(block, disk))) {
      ByteSink filling = new ByteSink(2 * PARCEL_BYTES);
      for (PackedRecord record = records.next(); record != null; record = records.next()) {
        if (filling.length() >= PARCEL_BYTES) {
          flush(filling, out);
        }
        Parcels.add(filling, record.bytes(), record.from(), record.to() - record.from());
      }
      flush(filling, out);
      out.writeInt(END);
    }
    return file.length();
  }

  private static void flush(ByteSink filling, DataOutputStream out) throws IOException {
    out.writeInt(filling.length());
    out.write(filling.array(), 0, filling.length());
    out.writeInt(Parcels.checksum(filling.array(), filling.length()));
    filling.truncate(0);
  }

  @Override
  public @Nullable PackedRecord next() throws IOException {
    if (next >= parcel.length) {
      if (in == null) {
        InputStream disk = new BufferedInputStream(Files.newInputStream(file.toPath()));
        in = new DataInputStream(SparkEnv.get().serializerManager().wrapStream(block, disk));
      }
      int length = in.readInt();
      if (length == END) {
        return null;
      }
      byte[] read = new byte[length];
      in.readFully(read);
      parcel = Parcels.checked(read, in.readInt());
      next = Parcels.FIRST;
    }
    PackedRecord record = Parcels.recordAt(parcel, next);
    next = record.to() + Parcels.FIRST;
    return record;
  }

  @Override
  public void close() {
    IOUtils.closeStream(in);
    FileUtil.fullyDelete(file);
  }
}
