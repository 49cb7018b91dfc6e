package io.saltload.source.hive;

import static org.apache.spark.sql.functions.lit;

import io.saltload.cell.Column;
import io.saltload.job.BoundJob;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.source.Plans;
import io.saltload.source.RowSource;
import io.saltload.source.SourceSlice;
import io.saltload.source.hive.ReadingSession.Purpose;
import io.saltload.source.lake.LakeTables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.QueryExecution;

/**
 * A job's source, read correctly or refused. Each call sees the files of Hive tables as they are
 * now, and transactional, Iceberg and Delta tables as they were when the source was opened.
 */
public final class HiveSource implements RowSource {
  private final JavaSparkContext context;
  private final ReadingSession reading;
  private final Job job;
  private final LakeTables lakes = new LakeTables();
  private final SourceQuery query;
  private final List<Column> schema;
  private final SliceFilter filter;
  private final List<String> views;
  private final boolean readsLake;

  /** One plan serves all slices of a plain table. Views and SQL need one for each. */
  private final boolean plainTable;

  private HiveSource(SparkSession spark, Job job, Slice example, TransactionLog log) {
    this.context = JavaSparkContext.fromSparkContext(spark.sparkContext());

    this.reading = new ReadingSession(spark, job.zone(), job.source(), log);
    this.job = job;
    this.query = new SourceQuery(job.source(), lakes, reading.transactional());
    Dataset<Row> rows =
        reading.plan(
            query.subject(),
            Purpose.SURVEY,
            session -> {
              WarmUp.openMetastore(session, job.source());
              return query.rows(session, example);
            });
    this.schema = SparkTypes.columns(rows.schema());
    this.filter = SliceFilter.of(job.source().sliceColumns(), query.subject(), schema, job.zone());
    this.views = SourceQuery.viewTexts(rows);
    this.readsLake = LakeTables.areIn(rows.queryExecution().analyzed());
    this.plainTable = query.isPlainTable(rows);
    checkNamesDiffer();
    KeyCastCheck.check(rows.queryExecution().analyzed(), job.rowkey().columns());
  }

  /** Checks the source's definition, with {@code example} filled into its SQL. It reads no rows. */
  public static HiveSource open(SparkSession spark, Job job, Slice example) {
    return open(spark, job, example, new MetastoreTransactions());
  }

  public static HiveSource open(SparkSession spark, Job job, Slice example, TransactionLog log) {
    return new HiveSource(spark, job, example, log);
  }

  private void checkNamesDiffer() {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Column column : schema) {
      if (!names.add(column.name())) {
        throw new Failure(
            ErrorCode.BAD_SOURCE,
            query.subject() + " has two columns named " + Printable.text(column.name()) + ".",
            "Leave one out, or rename it with AS.");
      }
    }
  }

  @Override
  public List<Column> schema() {
    return schema;
  }

  @Override
  public List<SourceSlice> survey(List<Slice> slices) {
    if (slices.isEmpty()) {
      return List.of();
    }
    Listings listings = new Listings(reading.hadoopConfiguration());
    List<Column> columns = loadedColumns();
    boolean cutsDigits =
        job.source().timestampDigits() == 6
            && columns.stream().anyMatch(column -> column.type().isTimestamp());
    Survey survey = new Survey(listings, filter, views, cutsDigits);
    WaitFor waitFor = new WaitFor(reading, listings, job, slices);
    Format1Versions format1 =
        new Format1Versions(
            listings, views, filter, plainTable && !readsLake ? slices : List.of(), this::locate);
    List<ScannedTable> shared = plainTable ? tablesOf(slices, columns) : List.of();
    List<SourceSlice> found = new ArrayList<>();
    for (Slice slice : slices) {
      List<ScannedTable> tables =
          plainTable
              ? shared.stream().map(table -> table.only(filter.partitionsOf(slice))).toList()
              : tablesOf(List.of(slice), columns);
      found.add(
          survey.describe(
              slice, tables, waitFor.missing(slice), () -> format1.of(slice, plainTable)));
    }
    return found;
  }

  /** A change to any other column leaves the job's slices as they are. */
  private List<Column> loadedColumns() {
    try {
      return BoundJob.bind(job, schema).columns();
    } catch (Failure draftOfInit) {
      return schema;
    }
  }

  private List<ScannedTable> tablesOf(List<Slice> slices, List<Column> columns) {
    return reading.plan(
        query.subject(),
        Purpose.SURVEY,
        session -> {
          Dataset<Row> rows = query.rows(session, slices.get(0));
          List<ScannedTable> tables =
              new ArrayList<>(
                  ScannedTable.in(
                      session,
                      select(near(rows, slices), columns),
                      lakes,
                      reading.transactional()));
          List<String> added = AddedRules.of(session, rows.queryExecution().analyzed());
          if (!added.isEmpty()) {
            tables.add(ScannedTable.ofText(added.toString()));
          }
          return tables;
        });
  }

  private List<Format1Versions.Location> locate(List<Slice> slices) {
    return reading.plan(
        query.subject(),
        Purpose.FORMAT_1,
        session ->
            Format1Versions.locations(
                session, query.rows(session, slices.get(0)).where(filter.near(slices))));
  }

  private Dataset<Row> near(SparkSession session, List<Slice> slices) {
    return near(query.rows(session, slices.get(0)), slices);
  }

  private Dataset<Row> near(Dataset<Row> all, List<Slice> slices) {
    Dataset<Row> rows = all.where(filter.near(slices));
    return readsLake ? rows.where(filter.during(slices)) : rows;
  }

  @Override
  public JavaRDD<InternalRow> read(List<SourceSlice> slices, List<Column> columns) {
    List<JavaRDD<InternalRow>> scans = new ArrayList<>();
    Map<Slice, Integer> together = new LinkedHashMap<>();
    for (int position = 0; position < slices.size(); position++) {
      SourceSlice slice = slices.get(position);
      if (!plainTable) {
        scans.add(scan(Map.of(slice.slice(), position), columns));
      } else if (slice.bytes() > 0 || slice.version() == null) {
        together.put(slice.slice(), position);
      }
    }
    if (!together.isEmpty()) {
      scans.add(scan(together, columns));
    }
    return scans.isEmpty() ? context.emptyRDD() : Rdds.union(scans);
  }

  /** One slice with all of its columns, for queries. */
  public Dataset<Row> rows(SourceSlice slice) {
    return reading.plan(
        query.subject(), Purpose.QUERY, session -> near(session, List.of(slice.slice())));
  }

  private JavaRDD<InternalRow> scan(Map<Slice, Integer> positions, List<Column> columns) {
    List<Slice> slices = List.copyOf(positions.keySet());
    boolean single = slices.size() == 1;
    var position = single ? lit(positions.get(slices.get(0))) : filter.number(positions);
    return reading.plan(
        query.subject(),
        Purpose.READ,
        session -> {
          Dataset<Row> rows = near(session, slices);
          Dataset<Row> exact = single ? rows : rows.where(position.geq(0));
          QueryExecution plan =
              select(
                      exact,
                      columns,
                      Stream.concat(Stream.of(position), ExtraDigits.columns(job, columns))
                          .toArray(org.apache.spark.sql.Column[]::new))
                  .queryExecution();
          return ColumnarRows.of(session, plan)
              .orElseGet(
                  () -> SingleEvaluation.ifNeeded(plan.toRdd(), plan.optimizedPlan()).toJavaRDD());
        });
  }

  private static Dataset<Row> select(
      Dataset<Row> rows, List<Column> columns, org.apache.spark.sql.Column... more) {
    return rows.select(
        Stream.concat(columns.stream().map(column -> Plans.column(column.name())), Stream.of(more))
            .toArray(org.apache.spark.sql.Column[]::new));
  }
}
