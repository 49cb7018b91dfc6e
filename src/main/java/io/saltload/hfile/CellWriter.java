package io.saltload.hfile;

import io.saltload.merge.CellRun;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Writes one HFile, from cells in HBase's order. */
interface CellWriter extends Closeable {
  void append(List<CellRun> runs) throws IOException;

  /** Ends the file, with these entries added to its file info. Without this call it is unusable. */
  void finish(Map<byte[], byte[]> fileInfo) throws IOException;
}
