package io.saltload.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cell.ByteSink;
import io.saltload.cell.JavaValues;
import io.saltload.command.DataPath;
import io.saltload.command.JobSource;
import io.saltload.command.RunFolders.FileKind;
import io.saltload.command.TargetReads;
import io.saltload.hbase.ColumnReads;
import io.saltload.hbase.OverwrittenRows;
import io.saltload.hbase.Regions;
import io.saltload.hbase.RowComparer;
import io.saltload.hbase.RowSurvey;
import io.saltload.hbase.SparingSink;
import io.saltload.hbase.SurveySink;
import io.saltload.hbase.Territory;
import io.saltload.hbase.VerifySink;
import io.saltload.job.BoundJob;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.ledger.LedgerAccess;
import io.saltload.ledger.RunFiles;
import io.saltload.merge.ColumnName;
import io.saltload.merge.KeyGrouper;
import io.saltload.merge.Lifetimes;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.MergedRow;
import io.saltload.merge.PriorKey;
import io.saltload.merge.PriorLoad;
import io.saltload.merge.Probe;
import io.saltload.merge.RecordMaker;
import io.saltload.merge.RowCell;
import io.saltload.merge.RowSink;
import io.saltload.merge.SideRecords;
import io.saltload.merge.SourceEncoding;
import io.saltload.merge.StoredCells;
import io.saltload.merge.Tallies;
import io.saltload.merge.VisibleCells;
import io.saltload.model.MemoryWorkDir.Listed;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.JobDefinition;
import io.saltload.shuffle.PackedRecord;
import io.saltload.source.SourceSlice;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;

/** The data path with no Spark: the real packing, merging and sinks, sorted in a list. */
final class MemoryDataPath implements DataPath, TargetReads, JobSource {
  private static final Regions.Region ONLY_REGION =
      new Regions.Region(new byte[0], new byte[0], null);

  private final ModelJob model;
  private final Job job;
  private final BoundJob bound;
  private final MemoryTable table;
  private final MemoryWorkDir workDir;
  private final Lifetimes lifetimes;
  private final Fuse fuse;
  private final boolean byPuts;

  private record Merged(MergeSpec spec, Tallies tallies, List<MergedRow> rows) {}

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
  public Lifetimes inspect() throws IOException {
    fuse.before();
    return lifetimes;
  }

  @Override
  public Optional<Probe> anyCell(List<ColumnName> columns) throws IOException {
    fuse.before();
    return table.keys().stream().flatMap(key -> in(columns, table.visible(key))).findFirst();
  }

  @Override
  public Optional<Probe> anyCellAt(List<ColumnName> columns, long timestamp) throws IOException {
    fuse.before();
    return in(columns, table.visible()).filter(cell -> cell.timestamp() == timestamp).findFirst();
  }

  @Override
  public boolean storesAnyAt(List<ColumnName> columns, long timestamp) throws IOException {
    fuse.before();
    return ColumnReads.storesAt(MemoryScans.of(table), columns, timestamp);
  }

  @Override
  public boolean hasAnyUpTo(List<ColumnName> columns, long timestamp) throws IOException {
    fuse.before();
    return ColumnReads.hasUpTo(MemoryScans.of(table), columns, timestamp);
  }

  @Override
  public long enabledAt() throws IOException {
    fuse.before();
    return table.enabledAt();
  }

  @Override
  public VisibleCells look(List<Probe> rows, List<ColumnName> columns) throws IOException {
    fuse.before();
    return new VisibleCells(
        rows.stream()
            .map(row -> text(row.key()))
            .distinct()
            .flatMap(key -> in(columns, table.visible(key)))
            .toList());
  }

  @Override
  public boolean isCrowded() {
    return false;
  }

  @Override
  public void start() {}

  @Override
  public Tallies count(BatchPlan plan) throws IOException {
    return merge(plan, List.of()).tallies();
  }

  @Override
  public Tallies preview(BatchPlan plan) throws IOException {
    return count(plan);
  }

  @Override
  public Comparison compare(BatchPlan plan, Territory territory) throws IOException {
    Merged merged = merge(plan, List.of());
    List<ColumnName> families =
        World.FAMILIES.stream().map(name -> new ColumnName(name, null)).toList();
    RowComparer comparer = new RowComparer(merged.spec().columns(), territory, null);
    return new Comparison(
        merged.tallies(),
        drain(
            merged.rows(),
            new VerifySink(
                MemoryScans.of(table), ONLY_REGION, families, plan.first(), territory, comparer)));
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
    Tallies tallies = new Tallies(plan.slices().size());
    List<byte[]> records = new ArrayList<>();
    List<byte[]> side = new ArrayList<>();
    RecordMaker maker =
        new RecordMaker(
            plan.slices().size(),
            new RecordMaker.Output() {
              @Override
              public void toKey(byte[] key, ByteSink record) {
                records.add(record.copyFrom(0));
              }

              @Override
              public void toSide(ByteSink record) {
                side.add(record.copyFrom(0));
              }
            });
    List<ColumnName> columns = readRows(plan, maker);
    List<PriorLoad> priorLoads = new ArrayList<>();
    for (BatchPlan.PriorKeys list : plan.priorKeys()) {
      Stream<PriorKey> keys = workDir.read(list.files(), FileKind.KEY_LISTS, priorLoads.size());
      MemoryWorkDir.Folder folder = workDir.folders.get(list.files().folder());
      if (list.job().isEmpty()
          || ColumnName.overlap(folder.columns, scanned.isEmpty() ? columns : scanned)) {
        keys.forEach(maker::priorKey);
        priorLoads.add(list.withColumns(folder.columns, folder.mappedColumns));
      }
    }
    if (plan.skipsRowsSince() > 0) {
      new OverwrittenRows(MemoryScans.of(table), ONLY_REGION, columns, plan.skipsRowsSince())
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
            plan.changes());
    maker.finish();
    for (byte[] record : side) {
      SideRecords.read(record, tallies, (slice, json) -> {});
    }
    Queue<PackedRecord> sorted =
        records.stream()
            .map(bytes -> new PackedRecord(bytes, 0, bytes.length))
            .sorted(PackedRecord.ORDER)
            .collect(Collectors.toCollection(ArrayDeque::new));
    RowSink<List<MergedRow>> rows = new Collector(new ArrayList<>());
    if (plan.spared() != null && !columns.isEmpty()) {
      rows = SparingSink.before(rows, MemoryScans.of(table), ONLY_REGION, spec, plan.spared());
    }
    new KeyGrouper(spec, tallies, rows).drain(sorted::poll);
    tallies.requireWhole();
    return new Merged(spec, tallies, rows.finish());
  }

  /** Returns what the rows' column numbers stand for. */
  private List<ColumnName> readRows(BatchPlan plan, RecordMaker maker) throws IOException {
    if (plan.rows() instanceof BatchPlan.SavedRows saved) {
      List<ColumnName> columns = List.of();
      for (RunFiles files : saved.files()) {
        workDir
            .read(files, FileKind.SAVED_ROWS, saved.files().indexOf(files))
            .forEach(maker::savedRow);
        columns = workDir.folders.get(files.folder()).columns;
      }
      return columns;
    }
    var packer =
        maker.sourceRows(
            new SourceEncoding(bound, job.zone(), plan.slices(), ModelJob.MAX_CELL_BYTES));
    for (int at = 0; at < plan.slices().size(); at++) {
      for (ModelJob.Row row : versionOf(plan.slices().get(at)).rows()) {
        List<Object> values =
            Arrays.asList(
                row.key(),
                row.storedA(),
                row.b(),
                model.mapFamily == null ? row.deletes() : row.tags(),
                row.deletes());
        packer.accept(new JavaValues(values.subList(0, bound.columns().size())), at);
      }
    }
    return ColumnName.of(bound);
  }

  @Override
  public StagedBatch stage(BatchPlan plan, String name, LedgerAccess lease) throws IOException {
    Merged merged = merge(plan, List.of());
    MemoryWorkDir.Folder folder =
        newFolder(name, merged.spec().columns(), merged.spec().columns().size());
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
      if (plan.saving() == BatchPlan.Saving.OVERWRITTEN_CELLS) {
        Cell[] cells =
            table.visible(text(row.key())).stream().map(MemoryScans::cell).toArray(Cell[]::new);
        saved.add(
            new Listed(
                plan.first().toString(),
                row.key(),
                new StoredCells(folder.columns).savedRow(cells)));
      }
    }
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
        lease.now();
        List<MergedRow> rows = new ArrayList<>(merged.rows());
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
          row.cells().forEach(MemoryDataPath.this::write);
        }
      }

      @Override
      public void readBack() throws IOException {
        fuse.before();
      }
    };
  }

  private MemoryWorkDir.Folder newFolder(String name, List<ColumnName> columns, int mapped) {
    MemoryWorkDir.Folder folder = new MemoryWorkDir.Folder();
    folder.columns = columns;
    folder.mappedColumns = mapped;
    workDir.folders.put(name, folder);
    return folder;
  }

  private void write(RowCell cell) {
    table.add(
        new MemoryTable.Entry(
            text(cell.getRowArray()),
            text(cell.getFamilyArray()),
            cell.clearsFamily() ? null : text(cell.getQualifierArray()),
            cell.getTimestamp(),
            cell.isValue() ? text(CellUtil.cloneValue(cell)) : null));
  }

  private static Stream<Probe> in(List<ColumnName> columns, List<MemoryTable.Entry> cells) {
    return cells.stream()
        .filter(
            cell ->
                columns.stream()
                    .anyMatch(new ColumnName(cell.family(), cell.qualifier())::overlaps))
        .map(
            cell ->
                new Probe(
                    cell.key().getBytes(UTF_8),
                    cell.family(),
                    cell.qualifier().getBytes(UTF_8),
                    cell.timestamp()));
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
