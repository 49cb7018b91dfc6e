package io.saltload.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cell.ByteSink;
import io.saltload.cell.JavaValues;
import io.saltload.command.DataPath;
import io.saltload.command.JobSource;
import io.saltload.command.TableReader;
import io.saltload.job.BoundJob;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.job.SliceOfKey;
import io.saltload.ledger.Probes;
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
import io.saltload.plan.AdoptedSlice;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.JobDefinition;
import io.saltload.plan.SlicePolicy;
import io.saltload.problem.SampledCount;
import io.saltload.shuffle.PackedRecord;
import io.saltload.source.SourceSlice;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;

/** The data path with no Spark: the real packing and merging of rows, sorted in a list. */
final class MemoryDataPath implements DataPath, TableReader, JobSource {

  private final ModelJob model;
  private final Job job;
  private final BoundJob bound;
  private final MemoryTable table;
  private final MemoryWorkDir workDir;
  private final Lifetimes lifetimes;
  private final Fuse fuse;

  private record Merged(MergeSpec spec, Tallies tallies, List<MergedRow> rows) {}

  MemoryDataPath(ModelJob model, Job job, BoundJob bound, MemoryWorld world) {
    this.model = model;
    this.job = job;
    this.bound = bound;
    table = world.table;
    workDir = world.workDir;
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
    return table.keys().stream()
        .flatMap(key -> in(columns, table.visible(key)))
        .map(MemoryDataPath::probe)
        .findFirst();
  }

  @Override
  public VisibleCells look(List<Probe> rows, List<ColumnName> columns) throws IOException {
    fuse.before();
    return new VisibleCells(
        rows.stream()
            .map(row -> text(row.key()))
            .distinct()
            .flatMap(key -> in(columns, table.visible(key)))
            .map(MemoryDataPath::probe)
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
    return merge(plan).tallies();
  }

  @Override
  public Tallies preview(BatchPlan plan) throws IOException {
    return count(plan);
  }

  @Override
  public Comparison compare(BatchPlan plan, SlicePolicy.Reach unknownRows) {
    throw new UnsupportedOperationException("verify is tested against HBase");
  }

  private Merged merge(BatchPlan plan) throws IOException {
    fuse.before();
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
    List<PriorLoad> priorLoads = new ArrayList<>();
    for (BatchPlan.PriorKeys list : plan.priorKeys()) {
      MemoryWorkDir.Folder folder = workDir.folders.get(list.files().folder());
      of(list.files(), folder.keys, priorLoads.size()).forEach(maker::priorKey);
      priorLoads.add(list.withColumns(folder.columns, folder.mappedColumns));
    }
    MergeSpec spec =
        new MergeSpec(
            plan.slices(),
            plan.firstTimestamp(),
            readRows(plan, maker),
            lifetimes.families(),
            plan.keyRule(),
            plan.marksNulls(),
            priorLoads);
    maker.finish();
    for (byte[] record : side) {
      SideRecords.read(record, tallies, (slice, json) -> {});
    }
    Collector rows = new Collector(new ArrayList<>());
    Queue<PackedRecord> sorted =
        records.stream()
            .map(bytes -> new PackedRecord(bytes, 0, bytes.length))
            .sorted(PackedRecord.ORDER)
            .collect(Collectors.toCollection(ArrayDeque::new));
    new KeyGrouper(spec, tallies, rows).drain(sorted::poll);
    tallies.requireWhole();
    return new Merged(spec, tallies, rows.finish());
  }

  /** Returns what the rows' column numbers stand for. */
  private List<ColumnName> readRows(BatchPlan plan, RecordMaker maker) {
    if (plan.rows() instanceof BatchPlan.SavedRows saved) {
      List<ColumnName> columns = List.of();
      for (RunFiles files : saved.files()) {
        MemoryWorkDir.Folder folder = workDir.folders.get(files.folder());
        of(files, folder.rows, saved.files().indexOf(files)).forEach(maker::savedRow);
        columns = folder.columns;
      }
      return columns;
    }
    var packer =
        maker.sourceRows(
            new SourceEncoding(bound, job.zone(), plan.slices(), ModelJob.MAX_CELL_BYTES));
    for (int at = 0; at < plan.slices().size(); at++) {
      for (ModelJob.Row row : versionOf(plan.slices().get(at)).rows()) {
        List<Object> values =
            Arrays.asList(row.key(), row.storedA(), row.b(), row.tags(), row.deletes());
        packer.accept(new JavaValues(values.subList(0, bound.columns().size())), at);
      }
    }
    return ColumnName.of(bound);
  }

  private static Stream<PriorKey> of(RunFiles files, List<Listed> listed, int load) {
    return listed.stream()
        .filter(entry -> entry.slice().equals(files.slice()))
        .map(entry -> new PriorKey(load, entry.key(), entry.bytes()));
  }

  @Override
  public StagedBatch stage(BatchPlan plan, String name, ServerClock clock) throws IOException {
    Merged merged = merge(plan);
    MemoryWorkDir.Folder folder =
        newFolder(name, merged.spec().columns(), merged.spec().columns().size());
    for (MergedRow row : merged.rows()) {
      for (MergedRow.Written written : row.written()) {
        String slice = plan.slices().get(written.slice()).toString();
        folder.keys.add(new Listed(slice, row.key(), written.listed()));
        if (plan.saving() == BatchPlan.Saving.LOADED_ROWS
            && written.kind() == MergedRow.Kind.VALUES) {
          folder.rows.add(new Listed(slice, row.key(), written.cells()));
        }
      }
      if (plan.saving() == BatchPlan.Saving.OVERWRITTEN_CELLS) {
        byte[] cells =
            new StoredCells(folder.columns).savedRow(cells(table.visible(text(row.key()))));
        folder.rows.add(new Listed(plan.first().toString(), row.key(), cells));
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
      public boolean deliver() throws IOException {
        List<MergedRow> rows = new ArrayList<>(merged.rows());
        Collections.shuffle(rows, new Random(plan.firstTimestamp()));
        for (MergedRow row : rows) {
          // Several steps to a row, since this is where a failure does the most harm.
          for (int step = 0; step < 5; step++) {
            fuse.before();
          }
          row.cells().forEach(MemoryDataPath.this::write);
        }
        return false;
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

  @Override
  public Optional<byte[]> findRow(List<ColumnName> columns, long since, Set<Long> known)
      throws IOException {
    fuse.before();
    return in(columns, table.visible())
        .filter(cell -> cell.timestamp() >= since && !known.contains(cell.timestamp()))
        .map(cell -> bytes(cell.key()))
        .findFirst();
  }

  @Override
  public Adoption adopt(AdoptionScan scan, String name) throws IOException {
    fuse.before();
    List<ColumnName> columns = scan.columns(ColumnName.of(bound));
    Set<String> ofOthers = new HashSet<>();
    for (BatchPlan.PriorKeys list : scan.otherJobs()) {
      of(list.files(), workDir.folders.get(list.files().folder()).keys, 0)
          .forEach(entry -> ofOthers.add(text(entry.key())));
    }
    SliceOfKey sliceOfKey = scan.byKey() ? new SliceOfKey(job, bound) : null;
    List<MemoryTable.Entry> all = in(columns, table.visible()).toList();
    Probe newest =
        all.stream()
            .map(MemoryDataPath::probe)
            .max(Comparator.comparingLong(Probe::timestamp))
            .orElse(null);
    Map<Slice, List<MemoryTable.Entry>> bySlice = new TreeMap<>();
    for (MemoryTable.Entry cell : all) {
      Slice slice = sliceOfKey == null ? Slice.WHOLE : sliceOfKey.of(bytes(cell.key()));
      if (slice != null && !ofOthers.contains(cell.key())) {
        bySlice.computeIfAbsent(slice, any -> new ArrayList<>()).add(cell);
      }
    }
    MemoryWorkDir.Folder folder = newFolder(name, columns, bound.cells().size());
    folder.slices = bySlice.keySet().stream().map(Slice::toString).toList();
    List<AdoptedSlice> slices = new ArrayList<>();
    bySlice.forEach(
        (slice, cells) -> {
          Map<String, List<MemoryTable.Entry>> rows =
              cells.stream().collect(Collectors.groupingBy(MemoryTable.Entry::key));
          rows.forEach(
              (key, row) ->
                  folder.keys.add(
                      new Listed(
                          slice.toString(),
                          bytes(key),
                          new StoredCells(columns).names(cells(row)))));
          var times = cells.stream().mapToLong(MemoryTable.Entry::timestamp).summaryStatistics();
          List<Probe> probes =
              rows.values().stream().limit(Probes.PER_LOAD).map(row -> probe(row.get(0))).toList();
          RunFiles files = new RunFiles(slice.toString(), newest.timestamp(), name, true);
          slices.add(
              new AdoptedSlice(slice, files, rows.size(), times.getMin(), times.getMax(), probes));
        });
    return new Adoption(slices, newest, new SampledCount(), 0);
  }

  private static Stream<MemoryTable.Entry> in(
      List<ColumnName> columns, List<MemoryTable.Entry> cells) {
    return cells.stream()
        .filter(
            cell ->
                columns.stream()
                    .anyMatch(new ColumnName(cell.family(), cell.qualifier())::overlaps));
  }

  private static Cell[] cells(List<MemoryTable.Entry> row) {
    return row.stream()
        .map(
            cell ->
                new KeyValue(
                    bytes(cell.key()),
                    bytes(cell.family()),
                    bytes(cell.qualifier()),
                    cell.timestamp(),
                    bytes(cell.value())))
        .toArray(Cell[]::new);
  }

  private static Probe probe(MemoryTable.Entry cell) {
    return new Probe(bytes(cell.key()), cell.family(), bytes(cell.qualifier()), cell.timestamp());
  }

  private static String text(byte[] bytes) {
    return new String(bytes, UTF_8);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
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
