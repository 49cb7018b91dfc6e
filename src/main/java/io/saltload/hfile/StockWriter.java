package io.saltload.hfile;

import io.saltload.merge.CellRun;
import io.saltload.merge.RowCell;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;

/** HBase's own writer, for the encodings and settings that {@link DirectWriter} does not take. */
final class StockWriter implements CellWriter {
  private final StoreFileWriter writer;

  StockWriter(NewFile file) throws IOException {
    writer =
        new StoreFileWriter.Builder(file.conf(), CacheConfig.DISABLED, file.fileSystem())
            .withFilePath(file.path())
            .withBloomType(file.bloomFilter())
            .withFileContext(file.context())
            .withFavoredNodes(file.favouredNodes())
            .build();
  }

  @Override
  public void append(List<CellRun> runs) throws IOException {
    for (CellRun run : runs) {
      for (RowCell cell : run.cells()) {
        writer.append(cell);
      }
    }
  }

  @Override
  public void finish(Map<byte[], byte[]> fileInfo) throws IOException {
    for (Map.Entry<byte[], byte[]> entry : fileInfo.entrySet()) {
      writer.appendFileInfo(entry.getKey(), entry.getValue());
    }
    writer.appendTrackedTimestampsToMetadata();
    writer.close();
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
