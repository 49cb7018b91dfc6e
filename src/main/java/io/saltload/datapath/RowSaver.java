package io.saltload.datapath;

import io.saltload.hbase.ColumnReads;
import io.saltload.hbase.RowFetcher;
import io.saltload.hbase.TaskConnection;
import io.saltload.merge.ColumnName;
import io.saltload.merge.MergedRow;
import io.saltload.merge.RowSink;
import io.saltload.merge.StoredCells;
import io.saltload.plan.BatchPlan;
import io.saltload.staging.KeyListWriter;
import io.saltload.staging.Manifest;
import io.saltload.staging.RunFolder;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Writes a task's share of the rows that an undo would put back. */
final class RowSaver implements RowSink.RowByRow<Manifest.KeyListEntry> {
  /** {@code table} is null if it does not exist yet. */
  record Settings(BatchPlan.Saving saving, @Nullable String table, List<ColumnName> columns)
      implements Serializable {}

  private final BatchPlan.Saving saving;
  private final KeyListWriter file;
  private final @Nullable TaskConnection hbase;
  private final @Nullable RowFetcher fetcher;

  RowSaver(Configuration conf, RunFolder run, String attempt, Settings settings)
      throws IOException {
    saving = settings.saving();
    file = new KeyListWriter(conf, run.savedRows(), attempt);
    hbase =
        saving == BatchPlan.Saving.OVERWRITTEN_CELLS && settings.table() != null
            ? TaskConnection.open(conf, settings.table())
            : null;
    StoredCells cells = new StoredCells(settings.columns());
    fetcher =
        hbase == null
            ? null
            : new RowFetcher(
                hbase.table(),
                ColumnReads.scan(settings.columns()),
                (row, stored) ->
                    save(row, stored.isEmpty() ? new byte[0] : cells.savedRow(stored.rawCells())));
  }

  @Override
  public void write(MergedRow row) throws IOException {
    if (row.isExcluded()) {
      return;
    }
    if (fetcher != null) {
      fetcher.add(row);
    } else if (saving == BatchPlan.Saving.OVERWRITTEN_CELLS) {
      save(row, new byte[0]);
    } else {
      for (MergedRow.Written written : row.written()) {
        if (written.kind() == MergedRow.Kind.VALUES) {
          file.write(written.slice(), row.key(), written.cells());
        }
      }
    }
  }

  /** A row with no cells is saved too, so that it outranks what a later attempt finds there. */
  private void save(MergedRow row, byte[] cells) throws IOException {
    file.write(0, row.key(), cells);
  }

  @Override
  public Manifest.KeyListEntry finish() throws IOException {
    if (fetcher != null) {
      fetcher.flush();
    }
    return file.finish(List.of());
  }

  @Override
  public void close() throws IOException {
    try (file) {
      IOUtils.closeStream(hbase);
    }
  }
}
