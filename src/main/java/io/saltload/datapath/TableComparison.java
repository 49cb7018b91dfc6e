package io.saltload.datapath;

import io.saltload.command.DataPath;
import io.saltload.command.RunLog;
import io.saltload.hbase.Differences;
import io.saltload.hbase.Regions;
import io.saltload.hbase.RowComparer;
import io.saltload.hbase.TaskConnection;
import io.saltload.hbase.VerifySink;
import io.saltload.merge.ColumnName;
import io.saltload.merge.MergedRow;
import io.saltload.merge.RejectSink;
import io.saltload.merge.RowSink;
import io.saltload.merge.SortedRows;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.SlicePolicy;
import io.saltload.rowkey.KeyFormat;
import io.saltload.shuffle.RegionPartitioner;
import io.saltload.staging.StagingFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** The Spark job of {@code verify}. */
record TableComparison(
    SparkAccess spark,
    BoundSource source,
    HBaseTableReader table,
    WorkDirFolders folders,
    RunLog log) {

  /** What one task found, and the file of its lines if they are wanted. */
  private record Part(Differences differences, int region, String file) implements Serializable {}

  DataPath.Comparison run(
      BatchSorter sorter,
      BatchPlan plan,
      SlicePolicy.Reach unknownRows,
      CommandOptions.@Nullable OutputFile output)
      throws IOException {
    BatchSorter.Input input = sorter.open(plan);
    Regions regions = table.regions();
    log.phase("read", plan.toString());
    boolean wholeTable = unknownRows == SlicePolicy.Reach.WHOLE_TABLE;
    SortedRows rows =
        sorter.sort(input, RegionPartitioner.wholeRegions(regions.startKeys(), wholeTable));
    log.phase("compare", "with " + table.table().name());
    Configuration conf = spark.conf();
    if (output != null) {
      WorkDirCheck.check(folders.workDir(), conf, spark.context().master(), false, log);
    }
    StagingFolder parts =
        output == null
            ? null
            : folders.make(folders.path("differences-" + UUID.randomUUID())).folder();
    try {
      RowSink.Factory<Part> sinks = sinks(input, regions, unknownRows, parts);
      SortedRows.Drained<Part> drained =
          spark.whileHBaseAnswers(
              table.hbase(), "the rows to compare", () -> rows.drain(sinks, RejectSink.DISCARD));
      if (output != null && parts != null) {
        join(drained.results(), parts, output);
      }
      return new DataPath.Comparison(
          drained.tallies(),
          drained.results().stream()
              .map(Part::differences)
              .reduce(new Differences(), Differences::add));
    } finally {
      if (parts != null) {
        parts.delete(conf);
      }
    }
  }

  private void join(List<Part> found, StagingFolder parts, CommandOptions.OutputFile output)
      throws IOException {
    FileSystem fs = parts.path().getFileSystem(spark.conf());
    try (OutputStream out = output.create()) {
      for (Part part : found.stream().sorted(Comparator.comparingInt(Part::region)).toList()) {
        try (InputStream in = fs.open(parts.file(part.file()))) {
          in.transferTo(out);
        }
      }
    }
  }

  private RowSink.Factory<Part> sinks(
      BatchSorter.Input input,
      Regions regions,
      SlicePolicy.Reach unknownRows,
      @Nullable StagingFolder parts) {
    Broadcast<SerializableConfiguration> conf = spark.taskConf();
    Broadcast<Regions> shared = spark.context().broadcast(regions);
    String name = table.table().name().getNameAsString();
    List<ColumnName> columns = input.spec().columns();
    List<ColumnName> families =
        table.existing(
            input.touchedColumns().stream()
                .map(c -> new ColumnName(c.family(), null))
                .distinct()
                .toList());
    KeyFormat format = source.bound().key();
    int keyParts =
        unknownRows == SlicePolicy.Reach.KEY_PREFIXES ? source.job().partsHoldingSlice() : 0;
    return range -> {
      String file = "r%d-t%d".formatted(range.region(), TaskContext.get().taskAttemptId());
      OutputStream lines = parts == null ? null : parts.create(conf.value().value(), file);
      VerifySink sink =
          new VerifySink(
              TaskConnection.open(conf.value().value(), name),
              shared.value().all().get(range.region()),
              families,
              key -> keyParts == 0 ? -1 : format.prefixLength(key, keyParts),
              new RowComparer(columns, unknownRows != SlicePolicy.Reach.NOWHERE, lines));
      return new PartSink(
          unknownRows == SlicePolicy.Reach.WHOLE_TABLE ? sink.scanningWholeRegion() : sink,
          range.region(),
          file,
          lines);
    };
  }

  private record PartSink(VerifySink sink, int region, String file, @Nullable OutputStream lines)
      implements RowSink<Part> {
    @Override
    public void write(List<MergedRow> rows) throws IOException {
      sink.write(rows);
    }

    @Override
    public Part finish() throws IOException {
      return new Part(sink.finish(), region, file);
    }

    @Override
    public void close() throws IOException {
      try (lines) {
        sink.close();
      }
    }
  }
}
