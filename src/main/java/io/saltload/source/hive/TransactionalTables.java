package io.saltload.source.hive;

import io.saltload.source.Plans;
import io.saltload.source.acid.CommittedFiles;
import io.saltload.source.acid.EventFiles;
import io.saltload.source.acid.LiveRows;
import io.saltload.source.acid.Snapshot;
import io.saltload.source.file.FileScan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.jspecify.annotations.Nullable;

/** The transactional tables of one command, all held at the moment that it met the first. */
final class TransactionalTables {
  private final SparkSession session;
  private final TransactionLog log;
  private final Map<String, Snapshot> snapshots = new HashMap<>();

  /** Committed files never change. If the cleaner removes one, it fails the task that reads it. */
  private final Map<Path, CommittedFiles> files = new HashMap<>();

  private final Map<Path, EventFiles> events = new HashMap<>();
  private @Nullable Function<String, Snapshot> moment;

  TransactionalTables(SparkSession session, TransactionLog log) {
    this.session = session;
    this.log = log;
  }

  static boolean includes(CatalogTable table) {
    return property(table, "transactional").equalsIgnoreCase("true");
  }

  /** As against insert-only. */
  static boolean isFull(CatalogTable table) {
    return !property(table, "transactional_properties").equalsIgnoreCase("insert_only");
  }

  private static String property(CatalogTable table, String name) {
    return TableRules.inAnyCase(Plans.map(table.properties())).getOrDefault(name, "");
  }

  synchronized Snapshot hold(CatalogTable table) {
    if (moment == null) {
      moment = log.now(session);
    }
    return snapshots.computeIfAbsent(Plans.name(table), moment);
  }

  synchronized CommittedFiles files(CatalogTable table, Path partition) {
    return files.computeIfAbsent(
        partition,
        first ->
            CommittedFiles.list(
                partition,
                hold(table),
                () -> log.now(session).apply(Plans.name(table)),
                new Listings(conf())));
  }

  /** A table that is created again starts over with its write ids. */
  String version(CatalogTable table, Path partition) {
    return isFull(table)
        ? table.createTime()
            + " "
            + partition.toUri().getPath()
            + " "
            + events(table, partition).version()
        : Listings.digestOf(files(table, partition).withRows());
  }

  /** Null if every row of every committed file counts. */
  @Nullable LiveRows liveRows(CatalogTable table, List<Path> partitions) {
    return isFull(table) && !partitions.isEmpty()
        ? new LiveRows(
            JavaSparkContext.fromSparkContext(session.sparkContext()),
            FileScan.strictSettings(session),
            partitions.stream().map(partition -> events(table, partition)).toList())
        : null;
  }

  private synchronized EventFiles events(CatalogTable table, Path partition) {
    return events.computeIfAbsent(
        partition, first -> new EventFiles(files(table, partition), conf()));
  }

  private Configuration conf() {
    return session.sparkContext().hadoopConfiguration();
  }
}
