package io.saltload.datapath;

import io.saltload.command.DataPath;
import io.saltload.command.Eraser;
import io.saltload.command.RunLog;
import io.saltload.ddl.ShellCreate;
import io.saltload.hbase.FutureCells;
import io.saltload.hbase.HBaseClient;
import io.saltload.hbase.Regions;
import io.saltload.hbase.RowSurvey;
import io.saltload.hbase.SurveySink;
import io.saltload.hbase.TargetTable;
import io.saltload.hbase.Territory;
import io.saltload.hfile.FamilySettings;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.job.Target;
import io.saltload.ledger.LedgerAccess;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.RejectSink;
import io.saltload.merge.RowSink;
import io.saltload.merge.SortedRows;
import io.saltload.merge.Tallies;
import io.saltload.phoenix.PhoenixTables;
import io.saltload.plan.BatchPlan;
import io.saltload.problem.Printable;
import io.saltload.rowkey.KeyFormat;
import io.saltload.staging.ClusterMark;
import io.saltload.staging.RejectedRowFiles;
import io.saltload.staging.RunFolder;
import io.saltload.staging.StagingFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** The data path on Spark. Every command sends the same sorted rows to a sink of its own. */
final class SparkDataPath implements DataPath {
  private final SparkAccess spark;
  private final BoundSource source;
  private final HBaseTarget table;
  private final List<HBaseTarget> indexes;
  private final WorkDirFolders folders;
  private final CommandOptions options;
  private final RunLog log;
  private final BatchSorter sorter;

  SparkDataPath(
      SparkAccess spark,
      BoundSource source,
      HBaseTarget table,
      List<HBaseTarget> indexes,
      WorkDirFolders folders,
      CommandOptions options,
      RunLog log) {
    this.indexes = indexes;
    this.spark = spark;
    this.source = source;
    this.table = table;
    this.folders = folders;
    this.options = options;
    this.log = log;
    sorter = new BatchSorter(spark, source, table, folders);
  }

  @Override
  public void start() {
    JavaSparkContext context = spark.context();
    if (options.use() != CommandOptions.TableUse.READ) {
      WorkDirCheck.check(
          folders.workDir(), spark.conf(), context.master(), options.bulkLoads(), log);
    }
  }

  private Regions regions(BatchPlan plan, HBaseTarget of) throws IOException {
    Target target = of.table().target();
    if (of.table().exists()) {
      return of.regions();
    }
    if (plan.rows() instanceof BatchPlan.SourceRows rows) {
      Job job = source.job().forReaders(target.isIndex() ? target.table() : null);
      return Regions.splitAt(NewTableSplits.of(source, job, rows.slices(), plan.listed(), log));
    }
    return Regions.splitAt(target.createOrDefault().splits());
  }

  @Override
  public Tallies count(BatchPlan plan) throws IOException {
    BatchSorter.Input input = sorter.open(plan);
    SortedRows rows = sorter.sort(input, regions(plan, table));
    return withIndexes(rows.drain(RangeSize.Sink::new, RejectSink.DISCARD).tallies(), input, rows);
  }

  private Tallies withIndexes(Tallies tallies, BatchSorter.Input input, SortedRows rows)
      throws IOException {
    for (HBaseTarget index : indexes) {
      Regions regions = regions(input.plan(), index);
      SortedRows own = sorter.sortIndex(input, rows, index, regions, false).rows();
      addIndex(
          tallies,
          index,
          own.drain(RangeSize.Sink::new, RejectSink.DISCARD).tallies(),
          input.plan());
      if (!index.table().exists()) {
        log.note(
            "The index table %s would be created with %s."
                .formatted(index.table().name(), Printable.count(regions.all().size(), "region")));
      }
    }
    return tallies;
  }

  private void addIndex(Tallies tallies, HBaseTarget index, Tallies own, BatchPlan plan) {
    long rows =
        IntStream.range(0, plan.slices().size())
            .mapToLong(at -> own.of(at).counts().rowsLoaded())
            .sum();
    log.say("%s for the index %s".formatted(Printable.count(rows, "row"), index.table().name()));
    tallies.indexes().put(index.table().target().table(), own);
  }

  @Override
  public Tallies preview(BatchPlan plan) throws IOException {
    BatchSorter.Input input = sorter.open(plan);
    Regions regions = regions(plan, table);
    log.phase("read", plan.toString());
    SortedRows rows = sorter.sort(input, regions);
    log.phase("check", "sorting the rows to find duplicates");
    SortedRows.Drained<RangeSize> sizes = rows.drain(RangeSize.Sink::new, RejectSink.DISCARD);
    KeyFormat key = source.bound().key();
    RegionSpread.report(key, regions, sizes.results(), List.of(), log);
    KeyReview.showSamples(key, sizes.tallies().of(0), log);
    KeyReview.advise(source.job(), key, regions, sizes.results(), log);
    if (!table.table().exists()) {
      log.wouldCreate(ShellCreate.commands(source.job().target(), regions.splits()));
    }
    return withIndexes(sizes.tallies(), input, rows);
  }

  @Override
  public StagedBatch stage(BatchPlan plan, String folder, LedgerAccess lease) throws IOException {
    BatchSorter.Input input = sorter.open(plan);
    boolean fromSource = plan.rows() instanceof BatchPlan.SourceRows;
    if (!fromSource) {
      table
          .hbase()
          .run(
              "Phoenix's catalog",
              connection -> PhoenixTables.checkIndexes(connection, source.job()));
    }
    Regions regions = regions(plan, table);
    HBaseClient.Pending<FutureCells> future =
        findFutureCells(table, input.spec(), regions, lease.now());
    log.phase("read", plan.toString());
    SortedRows rows = sorter.sort(input, regions);
    log.phase("write", "sorting into " + folder);
    FutureCells threats = future.await();
    return folders.writing(
        folder,
        () -> {
          RunFolder run = folders.make(folder);
          SortedRows.Drained<StagedRange> drained =
              write(
                  input, rows, writers(table, input.spec(), run, regions, threats, plan.saving()));
          List<Delivery> tables = new ArrayList<>();
          tables.add(
              new Delivery(
                  new StagedFiles(
                      input.spec(), run, regions, threats, drained.tallies(), drained.results()),
                  rows,
                  fromSource ? source.bound().key() : null,
                  !plan.rechecked().isEmpty(),
                  sinks -> sorter.sparing(input, regions, sinks),
                  services(table, lease)));
          for (HBaseTarget index : indexes) {
            Delivery staged = stageIndex(input, rows, index, run.ofIndex(tables.size()), lease);
            addIndex(drained.tallies(), index, staged.tallies(), plan);
            tables.add(staged);
          }
          return new Deliveries(tables);
        });
  }

  private Delivery stageIndex(
      BatchSorter.Input input,
      SortedRows main,
      HBaseTarget index,
      RunFolder run,
      LedgerAccess lease)
      throws IOException {
    Regions regions = regions(input.plan(), index);
    log.phase("write", "the rows of the index " + index.table().name());
    BatchSorter.OfIndex own = sorter.sortIndex(input, main, index, regions, false);
    FutureCells threats = findFutureCells(index, own.spec(), regions, lease.now()).await();
    run.folder().make(spark.conf());
    SortedRows.Drained<StagedRange> drained =
        own.rows()
            .drain(
                writers(index, own.spec(), run, regions, threats, BatchPlan.Saving.NOTHING),
                RejectSink.DISCARD);
    return new Delivery(
        new StagedFiles(own.spec(), run, regions, threats, drained.tallies(), drained.results()),
        own.rows(),
        null,
        false,
        sinks -> sinks,
        services(index, lease));
  }

  private Delivery.Services services(HBaseTarget of, LedgerAccess lease) {
    return new Delivery.Services(spark, of, folders, options, log, lease, source.job());
  }

  /** It makes the folders that they write to. */
  private StagedRange.Writers writers(
      HBaseTarget of,
      MergeSpec spec,
      RunFolder run,
      Regions regions,
      FutureCells threats,
      BatchPlan.Saving saving)
      throws IOException {
    run.keyLists().make(spark.conf());
    run.hfiles().make(spark.conf());
    if (saving != BatchPlan.Saving.NOTHING) {
      run.savedRows().make(spark.conf());
    }
    TargetTable target = of.table();
    return new StagedRange.Writers(
        spark.taskConf(),
        run,
        Arrays.stream(target.descriptor().getColumnFamilies())
            .map(family -> FamilySettings.of(target.descriptor(), family))
            .toList(),
        spark.context().broadcast(regions),
        options.bulkLoads(),
        !target.target().isIndex(),
        threats,
        new RowSaver.Settings(
            saving, target.exists() ? target.name().toString() : null, spec.columns()));
  }

  /** Events are meant to lose to such cells. */
  private HBaseClient.Pending<FutureCells> findFutureCells(
      HBaseTarget of, MergeSpec spec, Regions regions, long now) throws IOException {
    if (!of.table().exists()
        || spec.columns().isEmpty()
        || spec.keyRule() == MergeSpec.KeyRule.EVENTS) {
      return () -> FutureCells.NONE;
    }
    return of.findFutureCells(spec.columns(), regions, now);
  }

  private SortedRows.Drained<StagedRange> write(
      BatchSorter.Input input, SortedRows rows, StagedRange.Writers writers) throws IOException {
    BatchPlan plan = input.plan();

    if (plan.keyRule() == MergeSpec.KeyRule.RESTORED) {
      RowSink.Factory<StagedRange> sinks =
          sorter.sparing(input, writers.regions().value(), writers);
      return spark.whileHBaseAnswers(
          table.hbase(), "the cells to spare", () -> rows.drain(sinks, RejectSink.DISCARD));
    }
    List<Slice> slices = plan.slices();
    folders.clearRejectedRows(slices);
    StagingFolder rejected = folders.workDir().rejected();
    Broadcast<SerializableConfiguration> taskConf = spark.taskConf();
    ClusterMark cluster = folders.cluster();
    RejectSink.Factory rejects =
        range -> new RejectedRowFiles(taskConf.value().value(), rejected, cluster, slices, range);
    return plan.saving() == BatchPlan.Saving.OVERWRITTEN_CELLS
        ? spark.whileHBaseAnswers(
            table.hbase(), "the cells to save", () -> rows.drain(writers, rejects))
        : rows.drain(writers, rejects);
  }

  @Override
  public Eraser eraser() {
    return new SparkEraser(spark, table, indexes, folders, source.job());
  }

  @Override
  public Comparison compare(BatchPlan plan, long age, @Nullable Territory territory)
      throws IOException {
    return new TableComparison(spark, table, indexes, folders, log, age)
        .run(sorter, plan, territory, options.differences());
  }

  @Override
  public SurveySink.Found survey(
      RowSurvey survey, List<BatchPlan.PriorKeys> known, @Nullable String folder)
      throws IOException {
    if (folder != null) {
      WorkDirCheck.check(folders.workDir(), spark.conf(), spark.context().master(), false, log);
    }
    return new TableScans(spark, table, folders, log).survey(sorter, survey, known, folder);
  }
}
