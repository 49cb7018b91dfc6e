package io.saltload.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cell.JavaValues;
import io.saltload.command.DataPath;
import io.saltload.command.Eraser;
import io.saltload.command.JobSource;
import io.saltload.command.RunFolders.FileKind;
import io.saltload.exclusion.DigestSet;
import io.saltload.exclusion.Spelling;
import io.saltload.hbase.Differences;
import io.saltload.hbase.OverwrittenRows;
import io.saltload.hbase.Regions;
import io.saltload.hbase.RowComparer;
import io.saltload.hbase.RowSurvey;
import io.saltload.hbase.SparingSink;
import io.saltload.hbase.StoredIndexRows;
import io.saltload.hbase.SurveySink;
import io.saltload.hbase.Territory;
import io.saltload.hbase.VerifySink;
import io.saltload.job.BoundJob;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.ledger.LedgerAccess;
import io.saltload.ledger.RunFiles;
import io.saltload.merge.ColumnName;
import io.saltload.merge.IndexColumns;
import io.saltload.merge.IndexRows;
import io.saltload.merge.Lifetimes;
import io.saltload.merge.ListedEntries;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.MergedRow;
import io.saltload.merge.PriorKey;
import io.saltload.merge.PriorLoad;
import io.saltload.merge.RecordMaker;
import io.saltload.merge.RowSink;
import io.saltload.merge.SourceEncoding;
import io.saltload.merge.StoredCells;
import io.saltload.merge.Tallies;
import io.saltload.model.MemoryWorkDir.Listed;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.JobDefinition;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.source.SourceSlice;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;

/** The data path with no Spark: the real packing, merging and sinks, sorted in a list. */
final class MemoryDataPath implements DataPath, JobSource {
  private static final Regions.Region ONLY_REGION =
      new Regions.Region(new byte[0], new byte[0], null);

  final MemoryReads main;
  final Map<String, MemoryReads> indexes = new TreeMap<>();

  private final ModelJob model;
  private final Job job;
  private final BoundJob bound;
  private final MemoryTable table;
  private final MemoryWorkDir workDir;
  private final Lifetimes lifetimes;
  private final Fuse fuse;
  private final boolean byPuts;

  private record Merged(
      MergeSpec spec, Tallies tallies, List<MergedRow> rows, MemoryShuffle shuffle) {}

  MemoryDataPath(
      ModelJob model,
      Job job,
      BoundJob bound,
      MemoryWorld world,
      MemoryWorkDir workDir,
      boolean byPuts) {
    this.model = model;
    this.job = job;
    this.bound = bound;
    this.workDir = workDir;
    this.byPuts = byPuts;
    table = world.table;
    fuse = world.fuse;
    long life = world.ttl() == null ? Lifetimes.FOREVER : world.ttl().toMillis();
    lifetimes =
        new Lifetimes(
            World.FAMILIES.stream().map(name -> new MergeSpec.Family(name, life)).toList());
    main = new MemoryReads(table, lifetimes, fuse);
    for (int number = 1; number <= model.indexes; number++) {
      indexes.put(
          world.tableName() + "_" + number, new MemoryReads(world.index(number), lifetimes, fuse));
    }
  }

  @Override
  public JobDefinition open(Slice example) {
    return JobDefinition.of(job, bound);
  }

  @Override
  public List<SourceSlice> survey(List<Slice> slices) {
    List<SourceSlice> found = new ArrayList<>();
    for (Slice slice : slices) {
      ModelJob.Version version = versionOf(slice);
      found.add(
          version == null
              ? SourceSlice.of(slice, List.of("its partition"), "")
              : SourceSlice.of(slice, List.of(), "" + version.id()));
    }
    return found;
  }

  private ModelJob.Version versionOf(Slice slice) {
    return model.sourceOf(slice.start().getDayOfMonth());
  }

  @Override
  public DigestSet listedValues(Spelling spelling) {
    if (model.listed == null) {
      throw new Failure(ErrorCode.CLUSTER_FAILED, "The list cannot be read.", "Run again.");
    }
    return DigestSet.of(
        model.listed.stream().map(value -> spelling.writer().of(JavaValues.of(value))).iterator());
  }

  @Override
  public Eraser eraser() {
    return new MemoryEraser(table, indexes, workDir, fuse);
  }

  @Override
  public void start() {}

  @Override
  public Tallies count(BatchPlan plan) throws IOException {
    Merged merged = merge(plan, List.of());
    derive(plan, merged);
    return merged.tallies();
  }

  /** The rows of each index. It adds their tallies to the main table's. */
  private Map<String, Merged> derive(BatchPlan plan, Merged merged) throws IOException {
    Map<String, Merged> derived = new TreeMap<>();
    for (Map.Entry<String, MemoryReads> index : indexes.entrySet()) {
      fuse.before();
      IndexRows rows = IndexRows.of(index.getKey(), merged.spec(), lifetimes.families());
      MemoryShuffle shuffle = new MemoryShuffle(plan.slices().size());
      if (rows.needsNoMerge(merged.tallies())) {
        merged.shuffle().records.forEach(rows.oneByOne(shuffle.maker));
      } else {
        rows.merging(shuffle.maker).drain(merged.shuffle().sorted());
      }
      if (!plan.rechecked().isEmpty()) {
        new StoredIndexRows(
                MemoryScans.of(index.getValue().table()),
                ONLY_REGION,
                rows.spec(),
                rows.wanted(
                    plan.rechecked().slices(),
                    plan.rechecked().retiredBefore(),
                    model.is("separate")))
            .forEachRemaining(shuffle.maker::priorKey);
      }
      derived.put(
          index.getKey(),
          new Merged(
              rows.spec(),
              shuffle.tallies,
              shuffle.drain(rows.spec(), new Collector(new ArrayList<>())),
              shuffle));
      merged.tallies().indexes().put(index.getKey(), shuffle.tallies);
    }
    return derived;
  }

  @Override
  public Tallies preview(BatchPlan plan) throws IOException {
    return count(plan);
  }

  @Override
  public Comparison compare(BatchPlan plan, long age, Territory territory) throws IOException {
    Merged merged = merge(plan, List.of());
    Map<String, Differences> byIndex = new TreeMap<>();
    for (Map.Entry<String, Merged> index :
        (plan.rechecked().isEmpty() ? Map.<String, Merged>of() : derive(plan, merged)).entrySet()) {
      byIndex.put(
          index.getKey(),
          compare(index.getValue(), indexes.get(index.getKey()).table(), age, null));
    }
    return new Comparison(merged.tallies(), compare(merged, table, age, territory), byIndex);
  }

  private static Differences compare(Merged merged, MemoryTable with, long age, Territory territory)
      throws IOException {
    MergeSpec spec = merged.spec();
    List<ColumnName> families =
        World.FAMILIES.stream().map(name -> new ColumnName(name, null)).toList();
    RowComparer comparer = new RowComparer(spec, age, territory, null, null);
    return drain(
        merged.rows(),
        spec.keyRule() == MergeSpec.KeyRule.EVENTS
            ? VerifySink.ofEvents(MemoryScans.of(with), spec, spec.firstTimestamp(), comparer)
            : new VerifySink(
                MemoryScans.of(with),
                ONLY_REGION,
                families,
                spec.slices().get(0),
                territory,
                comparer));
  }

  @Override
  public SurveySink.Found survey(RowSurvey survey, List<BatchPlan.PriorKeys> known, String name)
      throws IOException {
    List<MergedRow> rows = merge(BatchPlan.ofKeys(known), survey.columns()).rows();
    fuse.before("scan");

    List<PriorKey> listed = new ArrayList<>();
    SurveySink.KeyListOutput listing =
        (number, key, columns) -> listed.add(new PriorKey(number, key, columns));
    SurveySink.Found found =
        drain(rows, new SurveySink(MemoryScans.of(table), ONLY_REGION, survey, listing));
    if (name != null) {
      List<String> ids = List.copyOf(found.rows().keySet());
      MemoryWorkDir.Folder folder = newFolder(name, survey.columns(), survey.ownColumns().size());
      folder.slices = Stream.concat(ids.stream(), survey.byTimestamp().values().stream()).toList();
      listed.forEach(
          entry ->
              folder
                  .parts
                  .get(FileKind.KEY_LISTS)
                  .add(new Listed(ids.get(entry.load()), entry.key(), entry.columns())));
    }
    return found;
  }

  private static <R> R drain(List<MergedRow> rows, RowSink<R> sink) throws IOException {
    sink.write(rows);
    return sink.finish();
  }

  private Merged merge(BatchPlan plan, List<ColumnName> scanned) throws IOException {
    fuse.before(scanned.isEmpty() ? "read" : "");
    MemoryShuffle shuffle = new MemoryShuffle(plan.slices().size());
    RecordMaker maker = shuffle.maker;
    MemoryWorkDir.Folder layout = readRows(plan, maker);
    List<ColumnName> columns = layout.columns;
    List<PriorLoad> priorLoads = new ArrayList<>();
    for (BatchPlan.PriorKeys list : plan.priorKeys()) {
      Stream<PriorKey> keys = workDir.read(list.files(), FileKind.KEY_LISTS, priorLoads.size());
      MemoryWorkDir.Folder folder = workDir.folders.get(list.files().folder());
      if (list.job().isEmpty()
          || ColumnName.overlap(folder.columns, scanned.isEmpty() ? columns : scanned)) {
        keys.forEach(maker::priorKey);
        priorLoads.add(list.withColumns(folder.columns, folder.mappedColumns, folder.indexes));
      }
    }
    if (plan.skipping().isPresent()) {
      new OverwrittenRows(MemoryScans.of(table), ONLY_REGION, columns, plan.changes().watermark())
          .forEachRemaining(
              key -> maker.priorKey(new PriorKey(priorLoads.size(), key, new byte[0])));
      priorLoads.add(PriorLoad.ofOverwrittenRows());
    }
    MergeSpec spec =
        new MergeSpec(
            plan.slices(),
            plan.firstTimestamp(),
            columns,
            lifetimes.families(),
            plan.keyRule(),
            plan.marksNulls(),
            priorLoads,
            plan.changes(),
            layout.indexes);
    RowSink<List<MergedRow>> rows = new Collector(new ArrayList<>());
    if (plan.spared() != null && !columns.isEmpty()) {
      rows = SparingSink.before(rows, MemoryScans.of(table), ONLY_REGION, spec, plan.spared());
    }
    return new Merged(spec, shuffle.tallies, shuffle.drain(spec, rows), shuffle);
  }

  /** Returns a folder that has the rows' columns and indexes. */
  private MemoryWorkDir.Folder readRows(BatchPlan plan, RecordMaker maker) throws IOException {
    MemoryWorkDir.Folder layout = new MemoryWorkDir.Folder();
    layout.columns = List.of();
    if (plan.rows() instanceof BatchPlan.SavedRows saved) {
      for (RunFiles files : saved.files()) {
        Stream<PriorKey> rows =
            workDir.read(files, FileKind.SAVED_ROWS, saved.files().indexOf(files));
        layout = workDir.folders.get(files.folder());
        ListedEntries listed = ListedEntries.ofSavedRows(plan.listed(), layout.columns);
        rows.forEach(row -> maker.savedRow(row, listed));
      }
      return layout;
    }
    var packer =
        maker.sourceRows(
            new SourceEncoding(
                bound,
                job.zone(),
                plan.slices(),
                ModelJob.MAX_CELL_BYTES,
                plan.firstTimestamp(),
                plan.listed()));
    for (int at = 0; at < plan.slices().size(); at++) {
      for (ModelJob.Row row : versionOf(plan.slices().get(at)).rows()) {
        packer.accept(
            new JavaValues(
                bound.columns().stream().map(column -> row.valueOf(column.name())).toList()),
            at);
      }
    }
    layout.columns = ColumnName.of(bound);
    layout.indexes = IndexColumns.of(bound);
    return layout;
  }

  @Override
  public StagedBatch stage(BatchPlan plan, String name, LedgerAccess lease) throws IOException {
    Merged merged = merge(plan, List.of());
    MemoryWorkDir.Folder folder =
        newFolder(name, merged.spec().columns(), merged.spec().columns().size());
    folder.indexes = merged.spec().indexes();
    Map<String, Merged> derived = derive(plan, merged);
    list(plan, merged, folder);
    return new StagedBatch() {
      @Override
      public Tallies tallies() {
        return merged.tallies();
      }

      @Override
      public void seal() throws IOException {
        fuse.before();
        folder.slices = plan.slices().stream().map(Slice::toString).toList();
      }

      @Override
      public void prepareTable() {}

      @Override
      public boolean goesByPuts() {
        return byPuts;
      }

      /** Puts all count as one batch, which is on its way once the lease has been asked for. */
      @Override
      public void deliver() throws IOException {
        deliver(merged, table);
        for (Map.Entry<String, Merged> index : derived.entrySet()) {
          deliver(index.getValue(), indexes.get(index.getKey()).table());
        }
      }

      private void deliver(Merged some, MemoryTable to) throws IOException {
        lease.now();
        // Servers that copy files take a row's families one by one.
        List<MergedRow> rows =
            new ArrayList<>(
                byPuts || plan.firstTimestamp() % 2 == 0
                    ? some.rows()
                    : MemoryShuffle.byFamily(some.rows()));
        Collections.shuffle(rows, new Random(plan.firstTimestamp()));
        rows.removeIf(row -> row.runs().isEmpty());
        for (MergedRow row : rows) {
          fuse.before("row");
          // Several steps to a row, since this is where a failure does the most harm.
          for (int step = 0; step < 5; step++) {
            fuse.before();
          }
          if (!byPuts && (folder.lostHFiles || workDir.folders.get(name) != folder)) {
            throw new FileNotFoundException("the HFiles in " + name);
          }
          row.cells().forEach(cell -> to.add(cell));
        }
      }

      @Override
      public void readBack() throws IOException {
        fuse.before();
      }
    };
  }

  private void list(BatchPlan plan, Merged merged, MemoryWorkDir.Folder folder) {
    List<Listed> saved = folder.parts.get(FileKind.SAVED_ROWS);
    for (MergedRow row : merged.rows()) {
      for (MergedRow.Written written : row.written()) {
        String slice = plan.slices().get(written.slice()).toString();
        folder
            .parts
            .get(FileKind.KEY_LISTS)
            .add(new Listed(slice, row.key(), written.entry(folder.columns)));
        if (plan.saving() == BatchPlan.Saving.LOADED_ROWS
            && written.kind() == MergedRow.Kind.VALUES) {
          saved.add(new Listed(slice, row.key(), written.cells()));
        }
      }
      if (plan.saving() == BatchPlan.Saving.OVERWRITTEN_CELLS && !row.isExcluded()) {
        Cell[] cells =
            table.visible(text(row.key())).stream().map(MemoryScans::cell).toArray(Cell[]::new);
        saved.add(
            new Listed(
                plan.first().toString(),
                row.key(),
                new StoredCells(folder.columns).savedRow(cells)));
      }
    }
  }

  private MemoryWorkDir.Folder newFolder(String name, List<ColumnName> columns, int mapped) {
    MemoryWorkDir.Folder folder = new MemoryWorkDir.Folder();
    folder.columns = columns;
    folder.mappedColumns = mapped;
    workDir.folders.put(name, folder);
    return folder;
  }

  private static String text(byte[] bytes) {
    return new String(bytes, UTF_8);
  }

  private record Collector(List<MergedRow> finish) implements RowSink<List<MergedRow>> {
    @Override
    public void write(List<MergedRow> rows) {
      finish.addAll(rows);
    }

    @Override
    public void close() {}
  }
}
