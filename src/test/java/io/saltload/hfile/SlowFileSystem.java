package io.saltload.hfile;

import io.saltload.testing.QuickDisk;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * The local disk as slow:///. Like an object store it has no service name, so servers copy from it,
 * and only slowly.
 */
public final class SlowFileSystem extends QuickDisk.Raw {
  static final int MILLIS_TO_OPEN = 1500;

  /** A server runs it in the middle of a copy. */
  static volatile Runnable whileCopying = () -> {};

  @Override
  public String getScheme() {
    return "slow";
  }

  @Override
  public URI getUri() {
    return URI.create("slow:///");
  }

  /** The local file system's own status reads its permissions through a file: URI. */
  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    FileStatus local = super.getFileStatus(path);
    return new FileStatus(
        local.getLen(), local.isDirectory(), 1, local.getBlockSize(), 0, local.getPath());
  }

  @Override
  public FSDataInputStream open(Path file, int bufferSize) throws IOException {
    try {
      if (Thread.currentThread().getName().startsWith("RpcServer")) {
        whileCopying.run();
        Thread.sleep(MILLIS_TO_OPEN);
      }
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
    return super.open(file, bufferSize);
  }
}
