package io.saltload.datapath;

import io.saltload.command.RunLog;
import io.saltload.hbase.Regions;
import io.saltload.hbase.RowSurvey;
import io.saltload.hbase.SurveySink;
import io.saltload.hbase.TaskConnection;
import io.saltload.hbase.Territory;
import io.saltload.merge.ColumnName;
import io.saltload.merge.RejectSink;
import io.saltload.merge.RowSink;
import io.saltload.merge.SortedRows;
import io.saltload.plan.BatchPlan;
import io.saltload.shuffle.RegionPartitioner;
import io.saltload.staging.KeyListWriter;
import io.saltload.staging.Manifest;
import io.saltload.staging.RunFolder;
import io.saltload.staging.StagingFolder;
import java.io.IOException;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** The Spark job that reads the whole target table, a task for each region. */
record TableScans(SparkAccess spark, HBaseTarget table, WorkDirFolders folders, RunLog log) {

  /** {@code keyList} is null if none is written. */
  private record RegionSurvey(SurveySink.Found found, Manifest.@Nullable KeyListEntry keyList)
      implements Serializable {}

  /** The known keys cross the shuffle, so that each task meets them in the order of its scan. */
  SurveySink.Found survey(
      BatchSorter sorter,
      RowSurvey wanted,
      List<BatchPlan.PriorKeys> known,
      @Nullable String folder)
      throws IOException {
    log.phase("scan", "the keys of " + table.table().name());
    Territory all = wanted.territory();
    Map<ColumnName, Long> former = new LinkedHashMap<>(all.formerColumns());
    former.keySet().retainAll(table.existing(List.copyOf(former.keySet())));
    RowSurvey survey =
        new RowSurvey(
            new Territory(all.keys(), all.others(), all.sliceOfKey(), former),
            wanted.mapped(),
            wanted.wholeRows(),
            wanted.everyCell(),
            wanted.byTimestamp());
    Regions regions = table.regions();
    SortedRows rows =
        sorter.sort(
            sorter.open(BatchPlan.ofKeys(known), survey.columns()),
            RegionPartitioner.wholeRegions(regions.startKeys(), true));

    if (folder == null) {
      return sum(scan(rows, regions, survey, null));
    }
    return folders.writing(
        folder,
        () -> {
          RunFolder run = folders.make(folder);
          List<RegionSurvey> parts = scan(rows, regions, survey, run.keyLists().make(spark.conf()));
          SurveySink.Found found = sum(parts);
          List<String> ids =
              Stream.concat(found.rows().keySet().stream(), survey.byTimestamp().values().stream())
                  .distinct()
                  .toList();
          List<Manifest.KeyListEntry> lists =
              parts.stream().map(part -> Objects.requireNonNull(part.keyList())).toList();
          new Manifest(
                  ids,
                  0,
                  survey.columns(),
                  survey.ownColumns().size(),
                  List.of(),
                  List.of(),
                  lists,
                  List.of())
              .write(spark.conf(), run);
          return found;
        });
  }

  private static SurveySink.Found sum(List<RegionSurvey> parts) {
    return SurveySink.Found.sum(parts.stream().map(RegionSurvey::found).toList());
  }

  private List<RegionSurvey> scan(
      SortedRows rows, Regions regions, RowSurvey survey, @Nullable StagingFolder keyLists)
      throws IOException {
    Broadcast<SerializableConfiguration> conf = spark.taskConf();
    Broadcast<Regions> shared = spark.context().broadcast(regions);
    String name = table.table().name().getNameAsString();
    RowSink.Factory<RegionSurvey> sinks =
        range -> {
          String attempt = "r%d-t%d".formatted(range.region(), TaskContext.get().taskAttemptId());
          Regions.Region region = shared.value().all().get(range.region());
          KeyListWriter list =
              keyLists == null ? null : new KeyListWriter(conf.value().value(), keyLists, attempt);
          SurveySink.KeyListOutput listing =
              list == null ? (number, key, columns) -> {} : list::write;
          return RowSink.ending(
              TaskConnection.open(conf.value().value(), name)
                  .lentTo(client -> new SurveySink(client, region, survey, listing)),
              found ->
                  new RegionSurvey(
                      found, list == null ? null : list.finish(List.copyOf(found.rows().keySet()))),
              list);
        };
    return spark.whileHBaseAnswers(
        table.hbase(), "a scan of " + name, () -> rows.drain(sinks, RejectSink.DISCARD).results());
  }
}
