package io.saltload.datapath;

import io.saltload.command.Eraser;
import io.saltload.exclusion.DigestSet;
import io.saltload.exclusion.Identity;
import io.saltload.exclusion.RowTest;
import io.saltload.hbase.ColumnReads;
import io.saltload.hbase.KeylessErrors;
import io.saltload.hbase.ListedScan;
import io.saltload.hbase.RowRemoval;
import io.saltload.hbase.TaskConnection;
import io.saltload.job.Job;
import io.saltload.ledger.HBaseLedgerStore;
import io.saltload.ledger.LeaseCheck;
import io.saltload.ledger.LedgerAccess;
import io.saltload.ledger.RunFiles;
import io.saltload.merge.ColumnName;
import io.saltload.merge.PriorKey;
import io.saltload.phoenix.PhoenixTables;
import io.saltload.staging.KeyListWriter;
import io.saltload.staging.Manifest;
import io.saltload.staging.Manifest.KeyListEntry;
import io.saltload.staging.RunFolder;
import io.saltload.staging.StagingFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterators;
import org.apache.spark.TaskContext;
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
  private static final int KEYS_PER_LOOK = 1000;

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
        folders,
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
      WorkDirFolders folders,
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
    public void listKeys(RunFiles list) throws IOException {
      folders.writing(
          list.folder(),
          () -> {
            RunFolder run = folders.make(list.folder());
            StagingFolder keys = run.keyLists().make(spark.conf());
            Broadcast<SerializableConfiguration> conf = spark.taskConf();
            List<KeyListEntry> files =
                stretches
                    .flatMap(stretch -> stretch.wholeRows(null))
                    .mapPartitions(
                        some -> List.of(write(some, conf.value().value(), keys)).iterator())
                    .collect();
            List<String> ids = List.of(list.slice());
            new Manifest(ids, 0, List.of(), 0, List.of(), List.of(), files, List.of())
                .write(spark.conf(), run);
            return run;
          });
    }

    private static KeyListEntry write(Iterator<byte[]> keys, Configuration conf, StagingFolder to)
        throws IOException {
      try (KeyListWriter out =
          new KeyListWriter(conf, to, "t" + TaskContext.get().taskAttemptId())) {
        while (keys.hasNext()) {
          out.write(0, keys.next(), new byte[0]);
        }
        return out.finish(List.of());
      }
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
  public DigestSet listedAmong(List<RunFiles> lists, RowTest test) throws IOException {
    return DigestSets.of(keysIn(lists).filter(test::isListed));
  }

  @Override
  public DigestSet absentAmong(List<RunFiles> lists, List<ColumnName> columns) throws IOException {
    JavaRDD<byte[]> keys = keysIn(lists);
    List<ColumnName> there = table.existing(columns);
    if (there.isEmpty()) {
      return DigestSets.of(keys);
    }
    Broadcast<SerializableConfiguration> conf = spark.taskConf();
    String name = job.target().table();
    JavaRDD<byte[]> absent =
        keys.mapPartitions(
            some -> {
              Table client = ScannedKeys.forTask(conf.value().value(), name);
              return Iterators.concat(
                  Iterators.transform(
                      Iterators.partition(some, KEYS_PER_LOOK),
                      batch -> absentIn(client, batch, there)));
            });
    return spark.whileHBaseAnswers(table.hbase(), "Gets in " + name, () -> DigestSets.of(absent));
  }

  private static Iterator<byte[]> absentIn(
      Table client, List<byte[]> keys, List<ColumnName> columns) {
    Set<byte[]> absent = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    absent.addAll(keys);
    try {
      ColumnReads.cellsOf(client, keys, columns).forEach(cell -> absent.remove(cell.key()));
    } catch (IOException e) {
      throw new UncheckedIOException(KeylessErrors.of(e));
    }
    return absent.iterator();
  }

  private JavaRDD<byte[]> keysIn(List<RunFiles> lists) throws IOException {
    StoredKeys keys = new StoredKeys(folders, false);
    for (RunFiles list : lists) {
      keys.add(list);
    }
    return keys.read(spark).map(PriorKey::key);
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
