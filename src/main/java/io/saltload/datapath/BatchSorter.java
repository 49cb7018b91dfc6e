package io.saltload.datapath;

import io.saltload.exclusion.ListedRows;
import io.saltload.hbase.OverwrittenRows;
import io.saltload.hbase.Regions;
import io.saltload.hbase.SparingSink;
import io.saltload.hbase.StoredIndexRows;
import io.saltload.hbase.TargetTable;
import io.saltload.hbase.TaskConnection;
import io.saltload.hfile.StoreFiles;
import io.saltload.job.BoundJob;
import io.saltload.job.Target;
import io.saltload.ledger.RunFiles;
import io.saltload.merge.ChangeRule;
import io.saltload.merge.ColumnName;
import io.saltload.merge.IndexColumns;
import io.saltload.merge.IndexRows;
import io.saltload.merge.LaterCells;
import io.saltload.merge.ListedEntries;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.PriorKey;
import io.saltload.merge.PriorLoad;
import io.saltload.merge.RowSink;
import io.saltload.merge.SortedRows;
import io.saltload.merge.SourceEncoding;
import io.saltload.merge.Watermark;
import io.saltload.plan.BatchPlan;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.shuffle.RegionPartitioner;
import io.saltload.shuffle.ShuffleSettings;
import io.saltload.staging.Manifest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.client.ConnectionConfiguration;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterators;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.util.SerializableConfiguration;

/** Takes a plan through the one scan and the one shuffle. */
final class BatchSorter {
  private final SparkAccess spark;
  private final BoundSource source;
  private final HBaseTarget table;
  private final WorkDirFolders folders;

  /** A plan with the files that it reads opened, and what tasks need to know of it. */
  record Input(BatchPlan plan, MergeSpec spec, StoredKeys priorKeys, StoredKeys savedRows) {

    /** The columns that get values or markers. */
    Set<ColumnName> touchedColumns() {
      Set<ColumnName> columns = new LinkedHashSet<>(spec.columns());
      spec.priorLoads().stream()
          .filter(load -> load.role() == PriorLoad.Role.REPLACED)
          .forEach(load -> columns.addAll(load.columns()));
      return columns;
    }
  }

  BatchSorter(SparkAccess spark, BoundSource source, HBaseTarget table, WorkDirFolders folders) {
    this.spark = spark;
    this.source = source;
    this.table = table;
    this.folders = folders;
  }

  /** Reads manifests and no rows. It fails if the table cannot take what the plan writes. */
  Input open(BatchPlan plan) throws IOException {
    return open(plan, List.of());
  }

  /** Other jobs' lists count only if they have some of the plan's columns or of {@code scanned}. */
  Input open(BatchPlan plan, List<ColumnName> scanned) throws IOException {
    StoredKeys savedRows = new StoredKeys(folders, true);
    List<ColumnName> columns = List.of();
    List<IndexColumns> indexes = List.of();
    if (plan.rows() instanceof BatchPlan.SavedRows saved) {
      for (RunFiles files : saved.files()) {
        Manifest manifest = savedRows.add(files);
        columns = manifest.columns();
        indexes = manifest.indexes();
      }
    } else {
      columns = ColumnName.of(source.bound());
      indexes = IndexColumns.of(source.bound());
    }
    StoredKeys priorKeys = new StoredKeys(folders, false);
    List<PriorLoad> priorLoads = new ArrayList<>();
    for (BatchPlan.PriorKeys list : plan.priorKeys()) {
      Manifest manifest = priorKeys.manifestOf(list.files());
      if (list.job().isEmpty()
          || ColumnName.overlap(manifest.columns(), scanned.isEmpty() ? columns : scanned)) {
        priorKeys.add(list.files());
        priorLoads.add(
            list.withColumns(manifest.columns(), manifest.mappedColumns(), manifest.indexes()));
      }
    }
    if (plan.skipping().isPresent()) {
      priorLoads.add(PriorLoad.ofOverwrittenRows());
    }
    TargetTable target = table.table();
    for (ColumnName column : columns) {
      if (!target.familyNames().contains(column.family())) {
        throw new Failure(
            ErrorCode.NO_FAMILY,
            "The saved rows have cells in the family %s, which %s no longer has."
                .formatted(column.family(), target.name()),
            "Add the family in the HBase shell.");
      }
    }
    MergeSpec spec =
        new MergeSpec(
            plan.slices(),
            plan.firstTimestamp(),
            columns,
            target.lifetimes().families(),
            plan.keyRule(),
            plan.marksNulls(),
            priorLoads,
            plan.changes(),
            indexes);
    Input input = new Input(plan, spec, priorKeys, savedRows);
    if (scanned.isEmpty()) {
      table.checkFamilies(target.familiesOf(input.touchedColumns()));
    }
    return input;
  }

  /** The sinks, behind a look at the table if the plan must spare some of its cells. */
  <R> RowSink.Factory<R> sparing(Input input, Regions regions, RowSink.Factory<R> sinks) {
    LaterCells later = input.plan().spared();
    MergeSpec spec = input.spec();
    if (later == null || spec.columns().isEmpty() || !table.table().exists()) {
      return sinks;
    }
    Broadcast<SerializableConfiguration> conf = spark.taskConf();
    String name = table.table().name().getNameAsString();
    return range ->
        TaskConnection.open(conf.value().value(), name)
            .lentTo(
                client ->
                    SparingSink.before(
                        sinks.open(range), client, regions.all().get(range.region()), spec, later));
  }

  SortedRows sort(Input input, Regions regions) throws IOException {
    return sort(input, lanes(table.table(), input.touchedColumns(), regions));
  }

  private RegionPartitioner lanes(
      TargetTable target, Collection<ColumnName> columns, Regions regions) {
    int cores = ShuffleSettings.expectedCores(spark.context().sc());
    int files =
        StoreFiles.mostPerLoad(spark.conf(), target.descriptor(), target.familiesOf(columns));
    return RegionPartitioner.balanced(regions.startKeys(), cores, files);
  }

  /** The rows of an index, and what tasks need to know of them. */
  record OfIndex(MergeSpec spec, SortedRows rows) {}

  /**
   * Derives an index's rows from the main table's. With {@code byRegion}, each region is one range.
   */
  OfIndex sortIndex(
      Input input, SortedRows main, HBaseTarget index, Regions regions, boolean byRegion)
      throws IOException {
    TargetTable target = index.table();
    IndexRows derived =
        IndexRows.of(target.target().table(), input.spec(), target.lifetimes().families());
    MergeSpec spec = derived.spec();
    RegionPartitioner partitioner =
        byRegion
            ? RegionPartitioner.wholeRegions(regions.startKeys(), false)
            : lanes(target, spec.columns(), regions);
    if (input.plan().rechecked().isEmpty() || !target.exists()) {
      return new OfIndex(spec, main.derive(derived, partitioner, spark.context().emptyRDD()));
    }
    BatchPlan.Recheck recheck = input.plan().rechecked();
    IndexRows.Wanted wanted =
        derived.wanted(
            recheck.slices(),
            recheck.retiredBefore(),
            target.target().slicesAre() == Target.SlicesAre.SEPARATE);
    JavaRDD<PriorKey> found =
        ScannedKeys.read(
            spark, index, (client, region) -> new StoredIndexRows(client, region, spec, wanted));
    return new OfIndex(
        spec,
        spark.whileHBaseAnswers(
            table.hbase(),
            "a scan of " + target.name(),
            () -> main.derive(derived, partitioner, found)));
  }

  SortedRows sort(Input input, RegionPartitioner partitioner) throws IOException {
    JavaRDD<PriorKey> priorKeys = input.priorKeys().read(spark);
    ListedRows listed = input.plan().listed();
    if (!(input.plan().rows() instanceof BatchPlan.SourceRows slices)) {
      return SortedRows.ofSavedRows(
          input.spec(),
          partitioner,
          input.savedRows().read(spark),
          ListedEntries.ofSavedRows(listed, input.spec().columns()),
          priorKeys);
    }
    int maxCellBytes =
        spark
            .conf()
            .getInt(
                ConnectionConfiguration.MAX_KEYVALUE_SIZE_KEY,
                ConnectionConfiguration.MAX_KEYVALUE_SIZE_DEFAULT);
    BoundJob bound = source.bound();
    SourceEncoding encoding =
        new SourceEncoding(
            bound,
            source.job().zone(),
            input.plan().slices(),
            maxCellBytes > 0 ? maxCellBytes : Integer.MAX_VALUE,
            input.plan().firstTimestamp(),
            listed);
    JavaRDD<InternalRow> rows = source.rows().read(slices.slices(), bound.columns());
    Watermark watermark = input.plan().skipping().map(ChangeRule::watermark).orElse(null);
    if (watermark == null) {
      return SortedRows.ofSource(input.spec(), partitioner, encoding, rows, priorKeys);
    }
    List<ColumnName> columns = input.spec().columns();
    int number = input.spec().priorLoads().size() - 1;
    JavaRDD<PriorKey> known =
        priorKeys.union(
            ScannedKeys.read(
                spark,
                table,
                (client, region) ->
                    Iterators.transform(
                        new OverwrittenRows(client, region, columns, watermark),
                        key -> new PriorKey(number, key, new byte[0]))));
    return spark.whileHBaseAnswers(
        table.hbase(),
        "the cells that others wrote",
        () -> SortedRows.ofSource(input.spec(), partitioner, encoding, rows, known));
  }
}
