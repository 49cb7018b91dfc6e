package io.saltload.init;

import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.command.Progress;
import io.saltload.infer.JobSearch;
import io.saltload.infer.Matches;
import io.saltload.infer.RowMatcher;
import io.saltload.infer.SliceMentions;
import io.saltload.infer.SourceTable;
import io.saltload.infer.StoredRow;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.job.SliceArguments;
import io.saltload.job.Source.SliceColumn;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.source.RowSource;
import io.saltload.source.SourceSlice;
import io.saltload.source.hive.HiveSource;
import io.saltload.source.hive.TableMetadata;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Table;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Works out the job file that gives an existing HBase table's bytes from a Hive table. */
public final class JobLikeTable {
  private static final int MAX_KNOWN_SLICES = 20_000;

  /** So many of the newest slices, and of those that rows mention most, are read at any size. */
  private static final int SURE_SLICES = 3;

  private static final int MAX_SLICES = 24;
  private static final long MAX_BYTES = 256L << 20;

  private final Connection hbase;
  private final TableName name;
  private final Progress progress;

  /** Fails unless the table can be read. It needs no Spark, so a wrong name fails at once. */
  public JobLikeTable(Connection hbase, String table, Progress progress) throws IOException {
    this.hbase = hbase;
    this.name = tableName(table);
    this.progress = progress;
    try (Admin admin = hbase.getAdmin()) {
      if (!admin.tableExists(name)) {
        throw new Failure(
            ErrorCode.NO_TABLE,
            "--like: HBase has no table " + name + ".",
            "Check the name, its letter case and its namespace. For a new table, leave out --like.");
      }
      if (admin.isTableDisabled(name)) {
        throw new Failure(
            ErrorCode.TABLE_DISABLED,
            "The table " + name + " is disabled.",
            "Enable it in the HBase shell: enable '" + name + "'");
      }
    }
  }

  private static TableName tableName(String table) {
    try {
      return TableName.valueOf(table.strip());
    } catch (IllegalArgumentException e) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "--like '"
              + Printable.text(Printable.shortened(table))
              + "' is not the name of an HBase table.",
          "Give `table` or `namespace:table`.",
          e);
    }
  }

  /** {@code slice} is the one to compare with, or null to choose some. */
  public JobSearch.Result write(
      SparkSession spark, String sourceName, ZoneId zone, @Nullable String slice)
      throws IOException {
    TableMetadata metadata = TableMetadata.describe(spark, sourceName, zone);
    TimePartitions time = TimePartitions.of(metadata);
    JobText draft = new JobText(metadata, time, zone, List.of(), List.of(), List.of());
    Job job = draft.parse();
    List<Slice> known =
        slice == null
            ? time.newestFirst(metadata).stream().limit(MAX_KNOWN_SLICES).toList()
            : List.of(SliceArguments.one(job, slice));
    RowSource source = HiveSource.open(spark, job, Slice.WHOLE);
    List<Column> columns =
        source.schema().stream()
            .filter(column -> column.type().kind() != ColumnType.Kind.OTHER)
            .toList();
    SourceTable described =
        new SourceTable(
            draft.sourceLines(),
            zone,
            time.grain(),
            time.columns().stream().map(SliceColumn::column).toList(),
            columns);

    try (Table table = hbase.getTable(name);
        RegionLocator regions = hbase.getRegionLocator(name)) {
      TableSampler sampler = new TableSampler(table);
      List<StoredRow> sample = sampler.sample(regions.getStartKeys());
      if (sample.isEmpty()) {
        throw new Failure(
            ErrorCode.UNEXPLAINED_LAYOUT,
            "The table " + name + " has no rows.",
            "For an empty table, leave out --like.");
      }
      progress.say("Sampled " + Printable.count(sample.size(), "row") + " of " + name + ".");
      List<SourceSlice> read = choose(source, known, sample);
      if (read.isEmpty()) {
        throw noRows(sourceName, slice);
      }
      RowMatcher matcher =
          new RowMatcher(described, read.stream().map(SourceSlice::slice).toList(), sample);
      IntFunction<Matches> scan =
          digits -> {
            Job reading = draft.parse(described.withTimestampDigits(digits).settings());
            return SourceScan.match(
                    HiveSource.open(spark, reading, Slice.WHOLE), read, columns, matcher)
                .orElseThrow(() -> noRows(sourceName, slice));
          };
      return search(described, sample, sampler, scan);
    }
  }

  /** If times have more than six digits, the old job may have kept them or cut them. */
  private JobSearch.Result search(
      SourceTable source, List<StoredRow> sample, TableSampler sampler, IntFunction<Matches> scan)
      throws IOException {
    String table = name.getNameAsString();
    Matches whole;
    try {
      whole = scan.apply(9);
    } catch (Failure failure) {
      if (failure.problems().get(0).code() != ErrorCode.EXTRA_DIGITS) {
        throw failure;
      }
      return new JobSearch(source.withTimestampDigits(6), table, sample, scan.apply(6), sampler)
          .search();
    }
    if (!whole.haveExtraDigits()) {
      return new JobSearch(source, table, sample, whole, sampler).search();
    }
    JobSearch.Result best = null;
    Failure failure = null;
    for (int digits : List.of(6, 9)) {
      Matches matches = digits == 9 ? whole : scan.apply(digits);
      try {
        JobSearch.Result found =
            new JobSearch(source.withTimestampDigits(digits), table, sample, matches, sampler)
                .search();
        best = best == null || found.explainsMoreThan(best) ? found : best;
      } catch (Failure unexplained) {
        failure = unexplained;
      }
    }
    if (best == null) {
      throw Objects.requireNonNull(failure);
    }
    return best;
  }

  /** The slices that the sampled rows most likely come from. */
  private static List<SourceSlice> choose(
      RowSource source, List<Slice> newestFirst, List<StoredRow> sample) {
    List<Slice> mentioned = SliceMentions.rank(newestFirst, sample);
    List<Slice> likely =
        Stream.of(
                newestFirst.stream().limit(SURE_SLICES),
                mentioned.stream().limit(MAX_SLICES / 2),
                newestFirst.stream())
            .flatMap(slices -> slices)
            .distinct()
            .limit(MAX_SLICES)
            .toList();
    List<SourceSlice> chosen = new ArrayList<>();
    long bytes = 0;
    for (SourceSlice slice : source.survey(likely)) {
      bytes += slice.bytes();
      if (slice.ready() && (chosen.size() < 2 * SURE_SLICES || bytes <= MAX_BYTES)) {
        chosen.add(slice);
      }
    }
    return chosen;
  }

  private static Failure noRows(String source, @Nullable String slice) {
    return new Failure(
        ErrorCode.BAD_ARGUMENT,
        Printable.text(
            source
                + " has no rows"
                + (slice == null ? "" : " in the slice " + slice)
                + " to compare the table with."),
        "Give a source, or a --slice, that the old job has loaded.");
  }
}
