package io.saltload.datapath;

import io.saltload.command.TargetReads;
import io.saltload.hbase.CellTags;
import io.saltload.hbase.ColumnReads;
import io.saltload.hbase.FutureCells;
import io.saltload.hbase.HBaseClient;
import io.saltload.hbase.ParallelReads;
import io.saltload.hbase.ReadPermission;
import io.saltload.hbase.Regions;
import io.saltload.hbase.Tables;
import io.saltload.hbase.TargetTable;
import io.saltload.hfile.Codecs;
import io.saltload.hfile.StoreFiles;
import io.saltload.job.Target;
import io.saltload.ledger.JobRecord;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LedgerAccess;
import io.saltload.merge.ColumnName;
import io.saltload.merge.Lifetimes;
import io.saltload.merge.Probe;
import io.saltload.merge.VisibleCells;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The target table, through HBase's public client. */
final class HBaseTarget implements TargetReads {
  private final HBaseClient hbase;
  private final Target target;
  private final CommandOptions.TableUse use;
  private final Ledger ledger;
  private @Nullable TargetTable inspected;
  private List<ColumnName> readable = List.of();
  private FutureCells futureAtStart = FutureCells.NONE;

  HBaseTarget(HBaseClient hbase, Target target, CommandOptions.TableUse use, Ledger ledger) {
    this.ledger = ledger;
    this.hbase = hbase;
    this.target = target;
    this.use = use;
  }

  @Override
  public Lifetimes inspect() throws IOException {
    TargetTable table =
        hbase.call(
            "the table " + target.table(),
            c ->
                use == CommandOptions.TableUse.READ
                    ? TargetTable.inspectToRead(c, target, this::recordedLife)
                    : TargetTable.inspect(c, target));
    switch (use) {
      case PROBE -> {}
      case READ -> {
        if (!target.isIndex()) {
          table.existing();
        }
      }
      case HFILES, PUTS -> {
        table.checkWritable();
        table.checkKeepsLoads();
      }
    }
    inspected = table;
    checkFamilies(table.mappedFamilies());
    return table.lifetimes();
  }

  /** An index lasts as long as its job's rows. */
  private long recordedLife(String family) throws IOException {
    JobRecord job = ledger.definition();
    if (job == null) {
      return Lifetimes.FOREVER;
    }
    return (target.isIndex() ? job.columns().stream().map(ColumnName::family) : Stream.of(family))
        .mapToLong(name -> job.lifeMillis().getOrDefault(name, Lifetimes.FOREVER))
        .max()
        .orElse(Lifetimes.FOREVER);
  }

  <T> T reading(HBaseClient.Call<ParallelReads, T> call) throws IOException {
    TableName name = table().name();
    return hbase.call("the table " + name, open -> call.with(new ParallelReads(open, name)));
  }

  /** Fails unless the families can be written in the way that was chosen. */
  void checkFamilies(List<ColumnFamilyDescriptor> families) {
    if (use == CommandOptions.TableUse.HFILES) {
      TargetTable table = table();
      table.checkTakesHFiles(families);
      families.forEach(
          f -> Codecs.prepare(f.getCompressionType(), table.connection().getConfiguration()));
    }
  }

  /** As of the last {@link #inspect}. */
  TargetTable table() {
    return Objects.requireNonNull(inspected, "The table has not been inspected");
  }

  HBaseClient hbase() {
    return hbase;
  }

  /**
   * The regions as they are now. From here on, each of their servers is asked when a call is slow.
   */
  Regions regions() throws IOException {
    TableName name = table().name();
    Regions regions =
        hbase.call("the regions of " + name, connection -> Regions.of(connection, name));
    Map<String, byte[]> rowOnHost = new HashMap<>();
    for (Regions.Region region : regions.all()) {
      rowOnHost.put(
          String.valueOf(region.host()), region.start().length == 0 ? new byte[1] : region.start());
    }
    hbase.watch(name, rowOnHost.values().toArray(new byte[0][]));
    return regions;
  }

  /** Those of the columns whose families the table has. */
  List<ColumnName> existing(List<ColumnName> columns) {
    TargetTable table = table();
    return columns.stream()
        .filter(c -> table.exists() && table.familyNames().contains(c.family()))
        .toList();
  }

  @Override
  public Optional<Probe> anyCell(List<ColumnName> columns) throws IOException {
    List<ColumnName> there = existing(columns);
    if (!there.isEmpty() && !there.equals(readable)) {
      hbase.run(
          "the permissions on " + table().name(),
          connection -> ReadPermission.require(connection, table().name(), there));
      readable = there;
    }
    return there.isEmpty()
        ? Optional.empty()
        : reading(table -> ColumnReads.firstCell(table, ColumnReads.scan(there)));
  }

  @Override
  public Optional<Probe> anyCellAt(List<ColumnName> columns, long timestamp) throws IOException {
    List<ColumnName> there = existing(columns);
    return there.isEmpty()
        ? Optional.empty()
        : reading(table -> ColumnReads.visibleAt(table, there, timestamp));
  }

  @Override
  public boolean storesAnyIn(List<ColumnName> columns, long from, long to) throws IOException {
    List<ColumnName> there = existing(columns);
    return !there.isEmpty() && reading(table -> ColumnReads.storesIn(table, there, from, to));
  }

  @Override
  public boolean hasAnyUpTo(List<ColumnName> columns, long timestamp) throws IOException {
    List<ColumnName> there = existing(columns);
    return !there.isEmpty() && reading(table -> ColumnReads.hasUpTo(table, there, timestamp));
  }

  @Override
  public Optional<String> signOfTags(List<ColumnName> columns, boolean orUnseen)
      throws IOException {
    List<ColumnName> there = existing(columns);
    return there.isEmpty()
        ? Optional.empty()
        : hbase.call(
            "the table " + target.table(),
            connection -> CellTags.find(connection, table().name(), there, orUnseen));
  }

  @Override
  public void outwaitFastClocks(List<ColumnName> columns, LedgerAccess clock) throws IOException {
    List<ColumnName> there = existing(columns);
    if (there.isEmpty()) {
      return;
    }
    long now = clock.now();
    if (reading(table -> FutureCells.anyAfter(table, there, now))) {
      futureAtStart = findFutureCells(there, regions(), now).await();
      long past = reading(table -> FutureCells.pastFastClocks(table, there, now));
      Tables.await(Duration.ofMillis(past - now), () -> false);
    }
  }

  /** What was in the future as the command began stays so, however near it has come. */
  HBaseClient.Pending<FutureCells> findFutureCells(
      List<ColumnName> columns, Regions regions, long now) throws IOException {
    TableName name = table().name();
    List<String> families = columns.stream().map(ColumnName::family).distinct().toList();
    FutureCells earlier = futureAtStart;
    return hbase.start(
        "the table " + name,
        open ->
            FutureCells.find(new ParallelReads(open, name), regions, families, now).and(earlier));
  }

  @Override
  public long enabledAt() throws IOException {
    return hbase.onTable(TableName.META_TABLE_NAME, meta -> Tables.enabledAt(meta, table().name()));
  }

  @Override
  public VisibleCells look(List<Probe> rows, List<ColumnName> columns) throws IOException {
    List<ColumnName> there = existing(columns);
    Set<byte[]> keys = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    rows.forEach(row -> keys.add(row.key()));
    return new VisibleCells(
        there.isEmpty() || keys.isEmpty()
            ? List.of()
            : hbase.onTable(table().name(), table -> ColumnReads.cellsOf(table, keys, there)));
  }

  @Override
  public boolean isCrowded() throws IOException {
    return use == CommandOptions.TableUse.HFILES
        && table().exists()
        && hbase.call(
            "the file counts of " + target.table(),
            connection -> StoreFiles.relieveCrowded(connection, table().descriptor()));
  }
}
