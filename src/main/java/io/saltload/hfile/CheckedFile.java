package io.saltload.hfile;

import io.saltload.merge.CellRun;
import io.saltload.merge.RowCell;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;

/** An HFile that HBase's reader opens once it is written, to find in it what went in. */
final class CheckedFile implements Closeable {
  private final NewFile file;
  private final CellWriter writer;
  private final RowCell first;
  private CellRun lastRun;
  private long cells;
  private boolean finished;

  CheckedFile(NewFile file, CellRun firstRun) throws IOException {
    this.file = file;
    writer = file.open();
    first = firstRun.first();
    lastRun = firstRun;
  }

  void append(List<CellRun> runs) throws IOException {
    writer.append(runs);
    cells += cellsIn(runs);
    lastRun = runs.get(runs.size() - 1);
  }

  private static long cellsIn(List<CellRun> runs) {
    long count = 0;
    for (CellRun run : runs) {
      count += run.count();
    }
    return count;
  }

  long cells() {
    return cells;
  }

  /** Returns the file's size. */
  long finish(String task) throws IOException {
    Map<byte[], byte[]> fileInfo = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    fileInfo.put(HStoreFile.BULKLOAD_TIME_KEY, Bytes.toBytes(EnvironmentEdgeManager.currentTime()));
    fileInfo.put(HStoreFile.BULKLOAD_TASK_KEY, Bytes.toBytes(task));
    writer.finish(fileInfo);
    finished = true;
    return check(file, cells, first, lastRun.last());
  }

  /** The last key is sought through the index, and then read from its block. */
  static long check(NewFile file, long cells, Cell first, Cell last) throws IOException {
    try (HFile.Reader reader =
            HFile.createReader(
                file.fileSystem(), file.path(), CacheConfig.DISABLED, true, file.conf());
        HFileScanner scanner = reader.getScanner(file.conf(), false, true)) {
      require(
          reader.getEntries() == cells,
          file,
          "has %,d cells, not %,d".formatted(reader.getEntries(), cells));
      require(scanner.seekTo() && isSame(scanner.getCell(), first), file, "has another first key");
      require(
          reader.getLastKey().filter(key -> isSame(key, last)).isPresent()
              && scanner.seekTo(last) == 0
              && !scanner.next(),
          file,
          "has another last key");
      return reader.length();
    }
  }

  private static boolean isSame(Cell found, Cell written) {
    return CellComparator.getInstance().compare(found, written, true) == 0;
  }

  private static void require(boolean holds, NewFile file, String otherwise) throws IOException {
    if (!holds) {
      throw new IOException(
          "The file %s, read back after it was written, %s".formatted(file.path(), otherwise));
    }
  }

  @Override
  public void close() throws IOException {
    if (!finished) {
      writer.close();
    }
  }
}
