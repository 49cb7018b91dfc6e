package io.saltload.ledger;

import io.saltload.hbase.HBaseClient;
import io.saltload.hbase.ReadPermission;
import io.saltload.hbase.Tables;
import io.saltload.merge.ColumnName;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The ledger in HBase: the row TABLE/JOB of a table in the target's namespace. */
public final class HBaseLedgerStore implements LedgerStore {
  static final String TABLE = "saltload_ledger";

  private static final int CELLS_PER_RESULT = 1000;

  private final HBaseClient hbase;
  private final TableName target;
  private final TableName name;
  private final byte[] row;
  private volatile boolean exists;

  public HBaseLedgerStore(HBaseClient hbase, String targetTable, String job) {
    this.hbase = hbase;
    target = TableName.valueOf(targetTable);
    name = tableFor(targetTable);
    row = Bytes.toBytes(rowPrefix() + job);
  }

  public static TableName tableFor(String targetTable) {
    return TableName.valueOf(TableName.valueOf(targetTable).getNamespaceAsString(), TABLE);
  }

  private String rowPrefix() {
    return target.getQualifierAsString() + "/";
  }

  @Override
  public String name() {
    return name.toString();
  }

  @Override
  public boolean exists() throws IOException {
    if (!exists) {
      exists =
          hbase.call(
              "the ledger " + name,
              connection -> {
                try (Admin admin = connection.getAdmin()) {
                  if (!admin.tableExists(name)) {
                    return false;
                  }
                }
                ReadPermission.require(
                    connection,
                    name,
                    LedgerFormat.FAMILIES.stream()
                        .map(family -> new ColumnName(family, null))
                        .toList());
                return true;
              });
    }
    if (exists) {
      hbase.watch(name, row);
    }
    return exists;
  }

  @Override
  public void create() throws IOException {
    if (!exists()) {
      TableDescriptorBuilder table = TableDescriptorBuilder.newBuilder(name);
      LedgerFormat.FAMILIES.forEach(
          family -> table.setColumnFamily(ColumnFamilyDescriptorBuilder.of(family)));
      hbase.run(
          "the new ledger " + name,
          connection -> Tables.create(connection, table.build(), List.of()));
    }
  }

  @Override
  public List<StoredValue> get(List<Address> cells, List<String> families) throws IOException {
    Get get = new Get(row);
    cells.forEach(
        cell -> get.addColumn(Bytes.toBytes(cell.family()), Bytes.toBytes(cell.qualifier())));
    families.forEach(family -> get.addFamily(Bytes.toBytes(family)));
    return read(get);
  }

  @Override
  public List<StoredValue> range(String family, String from, @Nullable String to, int limit)
      throws IOException {
    byte[] start = Bytes.toBytes(from);
    FilterList filters =
        new FilterList(
            new ColumnRangeFilter(start, true, to == null ? null : Bytes.toBytes(to), true));
    filters.addFilter(new ColumnPaginationFilter(limit, start));
    return read(new Get(row).addFamily(Bytes.toBytes(family)).setFilter(filters));
  }

  private List<StoredValue> read(Get get) throws IOException {
    if (!exists()) {
      return List.of();
    }
    Result result = hbase.onTable(name, table -> table.get(get));
    return Stream.ofNullable(result.rawCells())
        .flatMap(Arrays::stream)
        .map(
            cell ->
                new StoredValue(addressOf(cell), CellUtil.cloneValue(cell), cell.getTimestamp()))
        .toList();
  }

  /** HBase skips the files that have nothing so new. */
  @Override
  public Map<Address, Long> timestampsSince(long since) throws IOException {
    Scan raw =
        new Scan()
            .withStartRow(row)
            .withStopRow(row, true)
            .setRaw(true)
            .setTimeRange(since, Long.MAX_VALUE)
            .setBatch(CELLS_PER_RESULT)
            .setFilter(new KeyOnlyFilter());
    Stream.of(LedgerFormat.JOB, LedgerFormat.SLICES, LedgerFormat.RUNS)
        .forEach(family -> raw.addFamily(Bytes.toBytes(family)));
    return hbase.onTable(
        name,
        table -> {
          Map<Address, Long> found = new HashMap<>();
          try (ResultScanner parts = table.getScanner(raw)) {
            for (Result part = parts.next(); part != null; part = parts.next()) {
              for (Cell cell : part.rawCells()) {
                found.merge(addressOf(cell), cell.getTimestamp(), Math::max);
              }
            }
          }
          return found;
        });
  }

  private static Address addressOf(Cell cell) {
    return new Address(
        Bytes.toString(CellUtil.cloneFamily(cell)), Bytes.toString(CellUtil.cloneQualifier(cell)));
  }

  @Override
  public boolean put(Condition condition, List<StoredValue> cells) throws IOException {
    return apply(check(condition).build(putOf(cells)));
  }

  @Override
  public boolean putExpiring(Condition condition, byte[] value, Duration life) throws IOException {
    Put put =
        putOf(List.of(new StoredValue(condition.address(), value, HConstants.LATEST_TIMESTAMP)));
    return apply(check(condition).build(put.setTTL(life.toMillis())));
  }

  private Put putOf(List<StoredValue> cells) {
    Put put = new Put(row);
    for (StoredValue cell : cells) {
      Address at = cell.address();
      put.addColumn(
          Bytes.toBytes(at.family()),
          Bytes.toBytes(at.qualifier()),
          cell.timestamp(),
          cell.value());
    }
    return put;
  }

  @Override
  public boolean delete(Condition condition, Map<Address, Long> cells) throws IOException {
    Delete delete = new Delete(row);
    cells.forEach(
        (at, upTo) ->
            delete.addColumns(Bytes.toBytes(at.family()), Bytes.toBytes(at.qualifier()), upTo));
    return apply(check(condition).build(delete));
  }

  @Override
  public List<String> targetFamilies() throws IOException {
    try {
      return hbase.onTable(target, Table::getDescriptor).getColumnFamilyNames().stream()
          .map(Bytes::toString)
          .toList();
    } catch (TableNotFoundException | AccessDeniedException unknown) {
      return List.of();
    }
  }

  /** What a task needs to ask whether a run still has its lease. */
  public LeaseCheck checkOf(String run) {
    return new LeaseCheck(name.getNameAsString(), row, run);
  }

  private CheckAndMutate.Builder check(Condition condition) {
    byte[] family = Bytes.toBytes(condition.address().family());
    byte[] qualifier = Bytes.toBytes(condition.address().qualifier());
    return condition.value() == null
        ? CheckAndMutate.newBuilder(row).ifNotExists(family, qualifier)
        : CheckAndMutate.newBuilder(row).ifEquals(family, qualifier, condition.value());
  }

  private boolean apply(CheckAndMutate change) throws IOException {
    return hbase.onTable(name, table -> table.checkAndMutate(change).isSuccess());
  }

  @Override
  public Map<String, LedgerStore> otherJobs() throws IOException {
    Map<String, LedgerStore> others = new TreeMap<>();
    if (exists()) {
      for (String key : hbase.call("the ledger " + name, c -> rowKeys(c, name, rowPrefix()))) {
        if (!Arrays.equals(Bytes.toBytes(key), row)) {
          String job = key.substring(rowPrefix().length());
          HBaseLedgerStore other = new HBaseLedgerStore(hbase, target.toString(), job);
          other.exists = true;
          others.put(job, other);
        }
      }
    }
    return others;
  }

  private static List<String> rowKeys(Connection connection, TableName ledger, String prefix)
      throws IOException {
    Address inEveryRow = LedgerFormat.LAST_TIMESTAMP;
    Scan jobs =
        new Scan()
            .setStartStopRowForPrefixScan(Bytes.toBytes(prefix))
            .addColumn(Bytes.toBytes(inEveryRow.family()), Bytes.toBytes(inEveryRow.qualifier()));
    List<String> keys = new ArrayList<>();
    try (Table table = connection.getTable(ledger);
        ResultScanner rows = table.getScanner(jobs)) {
      for (Result job = rows.next(); job != null; job = rows.next()) {
        keys.add(Bytes.toString(job.getRow()));
      }
    }
    return keys;
  }
}
