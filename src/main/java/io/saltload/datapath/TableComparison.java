package io.saltload.datapath;

import io.saltload.command.DataPath;
import io.saltload.command.RunLog;
import io.saltload.hbase.Differences;
import io.saltload.hbase.Regions;
import io.saltload.hbase.RowComparer;
import io.saltload.hbase.TaskConnection;
import io.saltload.hbase.Territory;
import io.saltload.hbase.VerifySink;
import io.saltload.job.Slice;
import io.saltload.merge.ColumnName;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.RejectSink;
import io.saltload.merge.RowSink;
import io.saltload.merge.SortedRows;
import io.saltload.plan.BatchPlan;
import io.saltload.shuffle.RegionPartitioner;
import io.saltload.staging.StagingFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** The Spark job of {@code verify}, for a load that is {@code age} milliseconds old. */
record TableComparison(
    SparkAccess spark,
    HBaseTarget table,
    List<HBaseTarget> indexes,
    WorkDirFolders folders,
    RunLog log,
    long age) {

  /** What one task found, and the file of its lines if they are wanted. */
  private record RegionDifferences(Differences differences, int region, String file)
      implements Serializable {}

  DataPath.Comparison run(
      BatchSorter sorter,
      BatchPlan plan,
      @Nullable Territory territory,
      CommandOptions.@Nullable OutputFile output)
      throws IOException {
    BatchSorter.Input input = sorter.open(plan);
    Regions regions = table.regions();
    log.phase("read", plan.toString());

    SortedRows rows =
        sorter.sort(input, RegionPartitioner.wholeRegions(regions.startKeys(), territory != null));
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
      SortedRows.Drained<RegionDifferences> drained =
          drain(
              rows, sinks(table, input.spec(), input.touchedColumns(), regions, territory, parts));
      List<RegionDifferences> all = new ArrayList<>(inOrder(drained));
      Map<String, Differences> byIndex = new TreeMap<>();
      for (HBaseTarget index : plan.rechecked().isEmpty() ? List.<HBaseTarget>of() : indexes) {
        List<ColumnName> families = ColumnName.allIn(index.inspect().families());
        log.phase("compare", "with " + index.table().existing().name());
        Regions own = index.regions();
        BatchSorter.OfIndex sorted = sorter.sortIndex(input, rows, index, own, true);
        List<RegionDifferences> found =
            inOrder(drain(sorted.rows(), sinks(index, sorted.spec(), families, own, null, parts)));
        byIndex.put(index.table().target().table(), sum(found));
        all.addAll(found);
      }
      if (output != null && parts != null) {
        join(all, parts, output);
      }
      return new DataPath.Comparison(drained.tallies(), sum(drained.results()), byIndex);
    } finally {
      if (parts != null) {
        parts.delete(conf);
      }
    }
  }

  private SortedRows.Drained<RegionDifferences> drain(
      SortedRows rows, RowSink.Factory<RegionDifferences> sinks) throws IOException {
    return spark.whileHBaseAnswers(
        table.hbase(), "the rows to compare", () -> rows.drain(sinks, RejectSink.DISCARD));
  }

  private static List<RegionDifferences> inOrder(SortedRows.Drained<RegionDifferences> drained) {
    return drained.results().stream()
        .sorted(Comparator.comparingInt(RegionDifferences::region))
        .toList();
  }

  private static Differences sum(List<RegionDifferences> found) {
    return found.stream()
        .map(RegionDifferences::differences)
        .reduce(new Differences(), Differences::add);
  }

  private void join(
      List<RegionDifferences> found, StagingFolder parts, CommandOptions.OutputFile output)
      throws IOException {
    FileSystem fs = parts.path().getFileSystem(spark.conf());
    try (OutputStream out = output.create()) {
      for (RegionDifferences part : found) {
        try (InputStream in = fs.open(parts.file(part.file()))) {
          in.transferTo(out);
        }
      }
    }
  }

  private RowSink.Factory<RegionDifferences> sinks(
      HBaseTarget of,
      MergeSpec spec,
      Collection<ColumnName> touched,
      Regions regions,
      @Nullable Territory territory,
      @Nullable StagingFolder parts) {
    Broadcast<SerializableConfiguration> conf = spark.taskConf();
    Broadcast<Regions> shared = spark.context().broadcast(regions);
    String name = of.table().name().getNameAsString();
    String index = of.table().target().isIndex() ? name : null;
    Stream<ColumnName> former =
        territory == null ? Stream.empty() : territory.formerColumns().keySet().stream();
    List<ColumnName> families =
        of.existing(
            Stream.concat(touched.stream(), former)
                .map(ColumnName::wholeFamily)
                .distinct()
                .toList());
    Slice slice = spec.slices().get(0);
    long loadAge = age;
    return range -> {
      String file = "r%d-t%d".formatted(range.region(), TaskContext.get().taskAttemptId());
      OutputStream lines = parts == null ? null : parts.create(conf.value().value(), file);
      Regions.Region region = shared.value().all().get(range.region());
      RowComparer comparer = new RowComparer(spec, loadAge, territory, lines, index);
      return RowSink.ending(
          TaskConnection.open(conf.value().value(), name)
              .lentTo(
                  client ->
                      spec.keyRule() == MergeSpec.KeyRule.EVENTS
                          ? VerifySink.ofEvents(client, spec, spec.firstTimestamp(), comparer)
                          : new VerifySink(client, region, families, slice, territory, comparer)),
          differences -> new RegionDifferences(differences, range.region(), file),
          lines);
    };
  }
}
