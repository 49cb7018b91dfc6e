package io.saltload.datapath;

import io.saltload.hbase.FutureCells;
import io.saltload.hbase.Regions;
import io.saltload.hbase.Sample;
import io.saltload.hbase.Sampler;
import io.saltload.hfile.FamilySettings;
import io.saltload.hfile.HFileSink;
import io.saltload.merge.ColumnName;
import io.saltload.merge.MergedRow;
import io.saltload.merge.RowSink;
import io.saltload.plan.BatchPlan;
import io.saltload.shuffle.TaskRange;
import io.saltload.staging.KeyListWriter;
import io.saltload.staging.Manifest;
import io.saltload.staging.RunFolder;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** What one task wrote to the work directory, and the cells to look for once it is loaded. */
record StagedRange(
    RangeSize size,
    List<Manifest.HFileEntry> hfiles,
    Manifest.KeyListEntry keyList,
    List<Manifest.KeyListEntry> savedRows,
    List<Sample> samples)
    implements Serializable {

  /**
   * Opens a task's files. A load by Puts needs no HFiles, and the main table's key lists serve its
   * indexes.
   */
  record Writers(
      Broadcast<SerializableConfiguration> conf,
      RunFolder run,
      List<FamilySettings> families,
      Broadcast<Regions> regions,
      boolean withHFiles,
      boolean listsKeys,
      FutureCells future,
      RowSaver.Settings saving)
      implements RowSink.Factory<StagedRange> {

    @Override
    public RowSink<StagedRange> open(TaskRange range) throws IOException {
      return new Sink(this, range);
    }
  }

  private static final class Sink implements RowSink<StagedRange> {
    private final boolean withHFiles;
    private final boolean listsKeys;
    private final List<ColumnName> columns;
    private final RangeSize.Sink size;
    private final Sampler sampler;
    private final HFileSink hfiles;
    private final KeyListWriter keyList;
    private final @Nullable RowSaver saver;

    Sink(Writers writers, TaskRange range) throws IOException {
      Configuration conf = writers.conf().value().value();
      String attempt = "r%d-t%d".formatted(range.region(), TaskContext.get().taskAttemptId());
      String host = writers.regions().value().all().get(range.region()).host();
      withHFiles = writers.withHFiles();
      listsKeys = writers.listsKeys();
      columns = writers.saving().columns();
      size = new RangeSize.Sink(range);
      sampler = new Sampler(writers.families().size(), writers.future());
      hfiles =
          new HFileSink(conf, writers.run(), writers.families(), attempt, range.region(), host);
      keyList = new KeyListWriter(conf, writers.run().keyLists(), attempt);
      saver =
          writers.saving().saving() == BatchPlan.Saving.NOTHING
              ? null
              : new RowSaver(conf, writers.run(), attempt, writers.saving());
    }

    @Override
    public void write(List<MergedRow> rows) throws IOException {
      size.write(rows);
      sampler.offer(rows);
      if (listsKeys) {
        listKeys(rows);
      }
      if (saver != null) {
        saver.write(rows);
      }
      if (withHFiles) {
        hfiles.write(rows);
      }
    }

    private void listKeys(List<MergedRow> rows) throws IOException {
      for (MergedRow row : rows) {
        for (MergedRow.Written written : row.written()) {
          keyList.write(written.slice(), row.key(), written.entry(columns));
        }
      }
    }

    @Override
    public StagedRange finish() throws IOException {
      return new StagedRange(
          size.finish(),
          hfiles.finish(),
          keyList.finish(List.of()),
          saver == null ? List.of() : List.of(saver.finish()),
          sampler.samples());
    }

    @Override
    public void close() throws IOException {
      try (hfiles;
          saver) {
        keyList.close();
      }
    }
  }
}
