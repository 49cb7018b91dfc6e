package io.saltload.datapath;

import io.saltload.command.DataPath;
import io.saltload.command.RunLog;
import io.saltload.hbase.Bandwidth;
import io.saltload.hbase.Differences;
import io.saltload.hbase.HBaseClient;
import io.saltload.hbase.PutSink;
import io.saltload.hbase.ReadBack;
import io.saltload.hbase.Regions;
import io.saltload.hbase.RowComparer;
import io.saltload.hbase.Sample;
import io.saltload.hbase.Tables;
import io.saltload.hbase.TargetTable;
import io.saltload.hbase.TaskConnection;
import io.saltload.hbase.VerifySink;
import io.saltload.hfile.BulkLoader;
import io.saltload.job.Job;
import io.saltload.ledger.HBaseLedgerStore;
import io.saltload.ledger.LeaseCheck;
import io.saltload.ledger.LedgerAccess;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.RejectSink;
import io.saltload.merge.RowSink;
import io.saltload.merge.SortedRows;
import io.saltload.merge.Tallies;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.problem.SampledCount;
import io.saltload.rowkey.KeyFormat;
import io.saltload.shuffle.ShuffleSettings;
import io.saltload.staging.Manifest;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** Gets a staged batch into the table, and makes sure that it shows. */
final class Delivery implements DataPath.StagedBatch {
  private final StagedFiles files;
  private final SortedRows rows;
  private final @Nullable KeyFormat key;
  private final boolean isRechecked;
  private final SparkAccess spark;
  private final HBaseTarget table;
  private final HBaseClient hbase;
  private final WorkDirFolders folders;
  private final CommandOptions options;
  private final RunLog log;
  private final LedgerAccess lease;
  private final Job job;
  private final UnaryOperator<RowSink.Factory<Long>> sparing;

  record Services(
      SparkAccess spark,
      HBaseTarget table,
      WorkDirFolders folders,
      CommandOptions options,
      RunLog log,
      LedgerAccess lease,
      Job job) {}

  /** {@code key} is null if the rows do not come from the source. */
  Delivery(
      StagedFiles files,
      SortedRows rows,
      @Nullable KeyFormat key,
      boolean isRechecked,
      UnaryOperator<RowSink.Factory<Long>> sparing,
      Services services) {
    this.isRechecked = isRechecked;
    this.sparing = sparing;
    this.files = files;
    this.rows = rows;
    this.key = key;
    spark = services.spark();
    table = services.table();
    hbase = table.hbase();
    folders = services.folders();
    options = services.options();
    log = services.log();
    lease = services.lease();
    job = services.job();
  }

  @Override
  public Tallies tallies() {
    return files.tallies();
  }

  @Override
  public void seal() throws IOException {
    folders.writing(
        files.run().toString(),
        () -> {
          files.seal(spark.conf());
          return files;
        });
  }

  @Override
  public void prepareTable() throws IOException {
    Regions planned = files.regions();
    TargetTable target = table.table();
    if (!target.exists()) {
      log.phase(
          "create", target.name() + " with " + Printable.count(planned.all().size(), "region"));
      log.tableChanging(false);
      hbase.run(
          "the new table " + target.name(),
          connection -> Tables.create(connection, target.descriptor(), planned.splits()));
      // Another run may have created it first, and unfit.
      table.inspect();
    }
    hbase.run(
        "the regions of " + target.name(),
        connection -> Tables.awaitAvailable(connection, target.name()));
    if (!planned.sameBoundaries(table.regions())) {
      log.note("The table's regions split or merged during the run.");
    }
  }

  @Override
  public boolean goesByPuts() {
    return !options.bulkLoads();
  }

  @Override
  public void deliver() throws IOException {
    if (!table.table().target().isIndex()) {
      RegionSpread.report(
          key,
          files.regions(),
          files.ranges().stream().map(StagedRange::size).toList(),
          files.hfiles(),
          log);
    }
    if (key != null) {
      KeyReview.showSamples(key, files.tallies().of(0), log);
    }
    TableName name = table.table().name();
    if (options.bulkLoads()) {
      List<Manifest.HFileEntry> hfiles = files.hfiles();
      log.phase("load", Printable.count(hfiles.size(), "file") + " into " + name);
      BulkLoader.Loaded loaded =
          hbase.call(
              "the bulk load into " + name,
              connection ->
                  BulkLoader.load(connection, name, files.run(), hfiles, options.bandwidth()));
      log.figure("files_split", loaded.splitFiles());
      if (loaded.byFamily()) {
        log.note(
            "The region servers have to copy the files, so they took one family at a time. A reader may have seen a part of a row.");
      }
    } else {
      log.phase("load", "sending Puts to " + name);
      put(name.getNameAsString());
    }
  }

  /** Sorts the same shuffle again, since nothing could be sent before the checks had passed. */
  private void put(String name) throws IOException {
    int atOnce = Math.min(files.ranges().size(), ShuffleSettings.mostCores(spark.context().sc()));
    double rate = options.rowsPerSecond() / Math.max(1, atOnce);
    double bytes = options.bandwidth().bytesPerSecond() / Math.max(1, atOnce);
    Broadcast<SerializableConfiguration> conf = spark.taskConf();
    LeaseCheck check =
        new HBaseLedgerStore(hbase, job.target().table(), job.name()).checkOf(lease.id());
    RowSink.Factory<Long> sinks =
        sparing.apply(
            range ->
                new PutSink(
                    TaskConnection.open(conf.value().value(), name),
                    rate,
                    new Bandwidth(bytes),
                    check::requireHeld));
    SortedRows.Drained<Long> sent =
        spark.whileHBaseAnswers(
            hbase, "Puts to " + name, () -> rows.drain(sinks, RejectSink.DISCARD));
    long cells = sent.results().stream().mapToLong(Long::longValue).sum();
    long checked = files.ranges().stream().mapToLong(range -> range.size().cells()).sum();
    boolean same =
        IntStream.range(0, files.spec().slices().size())
            .allMatch(at -> sent.tallies().of(at).counts().equals(files.tallies().of(at).counts()));
    if (cells != checked || !same) {
      throw new IOException(
          "%,d cells were checked, and %,d others sent".formatted(checked, cells));
    }
  }

  @Override
  public void readBack() throws IOException {
    boolean areEvents = files.spec().keyRule() == MergeSpec.KeyRule.EVENTS;
    if (areEvents && isRechecked) {
      readBackEveryEvent();
      return;
    }
    log.phase("read_back", "looking for sample rows of every range");
    List<Sample> samples =
        files.ranges().stream().flatMap(range -> range.samples().stream()).toList();
    List<ReadBack.Sighting> sightings = table.reading(client -> ReadBack.look(client, samples));
    if (areEvents) {
      requireEvents(ReadBack.ofEvents(sightings, files.spec(), lease.now()).wrong());
      return;
    }
    ReadBack seen =
        ReadBack.of(sightings, files.spec().firstTimestamp(), files.future(), lease.now());
    if (seen.wrong().count() > 0) {
      throw new Failure(
          ErrorCode.READ_BACK_FAILED,
          "HBase took the data, but %,d sampled cells do not show it:%s"
              .formatted(seen.wrong().count(), seen.wrong().listed()),
          "Look for delete markers or values with future timestamps (scan with RAW => true), and"
              + " check the clock of whatever wrote them. A major compaction drops such markers."
              + " Then run the same command again.");
    }
    if (seen.overwritten().count() > 0) {
      log.note(
          "Another writer has since changed %,d sampled cells; verify finds all of them:%s"
              .formatted(seen.overwritten().count(), seen.overwritten().listed()));
    }
  }

  private void readBackEveryEvent() throws IOException {
    log.phase("read_back", "every cell, since each ties with that of the load before");
    Broadcast<SerializableConfiguration> conf = spark.taskConf();
    String name = table.table().name().getNameAsString();
    MergeSpec spec = files.spec();
    long now = lease.now();
    RowSink.Factory<Differences> sinks =
        range ->
            TaskConnection.open(conf.value().value(), name)
                .lentTo(
                    client ->
                        VerifySink.ofEvents(
                            client, spec, now, new RowComparer(spec, 0, null, null, null)));
    SampledCount wrong = new SampledCount();
    for (Differences found :
        spark
            .whileHBaseAnswers(
                hbase, "the cells to read back", () -> rows.drain(sinks, RejectSink.DISCARD))
            .results()) {
      wrong.addAll(found.missing());
      wrong.addAll(found.different());
    }
    requireEvents(wrong);
  }

  private static void requireEvents(SampledCount wrong) {
    if (wrong.count() > 0) {
      throw new Failure(
          ErrorCode.READ_BACK_FAILED,
          "HBase took the data, but it does not show in %s, where nothing has a later time:%s"
              .formatted(Printable.count(wrong.count(), "place"), wrong.listed()),
          "Run the same command again. A compaction may have dropped the cell together with a later delete, or a flush may have let it lose to one with the same time.");
    }
  }
}
