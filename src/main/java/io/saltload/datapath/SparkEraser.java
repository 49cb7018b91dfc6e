package io.saltload.datapath;

import io.saltload.command.Eraser;
import io.saltload.exclusion.DigestSet;
import io.saltload.exclusion.Identity;
import io.saltload.exclusion.RowTest;
import io.saltload.hbase.ListedScan;
import io.saltload.hbase.RowRemoval;
import io.saltload.hbase.TaskConnection;
import io.saltload.job.Job;
import io.saltload.ledger.HBaseLedgerStore;
import io.saltload.ledger.LeaseCheck;
import io.saltload.ledger.LedgerAccess;
import io.saltload.merge.ColumnName;
import io.saltload.merge.PriorKey;
import io.saltload.phoenix.PhoenixTables;
import io.saltload.plan.BatchPlan;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** An erase's work in the tables, with a task for each region. */
record SparkEraser(
    SparkAccess spark,
    HBaseTarget table,
    List<HBaseTarget> indexes,
    WorkDirFolders folders,
    Job job)
    implements Eraser {
  @Override
  public Found find(@Nullable String index, RowTest test, List<ColumnName> columns)
      throws IOException {
    HBaseTarget of =
        indexes.stream()
            .filter(one -> one.table().target().table().equals(index))
            .findAny()
            .orElse(table);
    table
        .hbase()
        .run(
            "Phoenix's catalog",
            connection -> PhoenixTables.checkIndexes(connection, job.forReaders(index)));
    List<ColumnName> there = of.existing(columns);
    JavaRDD<ListedScan.Stretch> stretches =
        there.isEmpty()
            ? spark.context().emptyRDD()
            : ScannedKeys.read(
                    spark, of, (client, region) -> new ListedScan(client, region, test, there))
                .persist(StorageLevel.DISK_ONLY());
    return new Scanned(
        spark,
        of,
        job,
        stretches,
        spark.whileHBaseAnswers(
            of.hbase(),
            "a scan of " + of.table().name(),
            () ->
                stretches
                    .map(ListedScan.Stretch::counts)
                    .fold(ListedScan.RowCounts.NONE, ListedScan.RowCounts::plus)));
  }

  private record Scanned(
      SparkAccess spark,
      HBaseTarget of,
      Job job,
      JavaRDD<ListedScan.Stretch> stretches,
      ListedScan.RowCounts counts)
      implements Found {
    @Override
    public DigestSet wholeRows(@Nullable Identity identity) {
      return counts.listed() == 0
          ? DigestSet.EMPTY
          : DigestSets.of(stretches.flatMap(stretch -> stretch.wholeRows(identity)));
    }

    @Override
    public void remove(RowRemoval wanted, LedgerAccess lease) throws IOException {
      Map<ColumnName, Long> reach = new HashMap<>(wanted.reach());
      reach.keySet().retainAll(of.existing(List.copyOf(reach.keySet())));
      RowRemoval removal = new RowRemoval(reach, wanted.readsFirst());
      long now = lease.reserve(0, 1);
      Broadcast<SerializableConfiguration> conf = spark.taskConf();
      String name = of.table().name().getNameAsString();
      LeaseCheck check =
          new HBaseLedgerStore(of.hbase(), job.target().table(), job.name()).checkOf(lease.id());
      spark.whileHBaseAnswers(
          of.hbase(),
          "Deletes in " + name,
          () -> {
            stretches.foreachPartition(
                some -> {
                  try (TaskConnection hbase = TaskConnection.open(conf.value().value(), name)) {
                    while (some.hasNext()) {
                      removal.remove(
                          hbase.table(),
                          some.next().hits(),
                          now,
                          () -> check.requireHeld(hbase.connection()));
                    }
                  }
                });
            return stretches.unpersist(false);
          });
    }
  }

  @Override
  public DigestSet listedAmong(List<BatchPlan.PriorKeys> lists, RowTest test) throws IOException {
    StoredKeys keys = new StoredKeys(folders, false);
    for (BatchPlan.PriorKeys list : lists) {
      keys.add(list.files());
    }
    return DigestSets.of(keys.read(spark).map(PriorKey::key).filter(test::isListed));
  }

  @Override
  public Map<String, Contents> inspect(Collection<String> some, Tests tests) throws IOException {
    return new FolderCleaner(spark, folders, tests).run(some, Map.of());
  }

  @Override
  public Map<String, Contents> copy(Map<String, String> some, Tests tests) throws IOException {
    return folders.writing(
        folders.place(), () -> new FolderCleaner(spark, folders, tests).run(some.keySet(), some));
  }
}
