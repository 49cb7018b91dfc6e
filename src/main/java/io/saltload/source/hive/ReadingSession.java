package io.saltload.source.hive;

import static io.saltload.source.Plans.map;
import static io.saltload.source.Plans.seq;

import io.saltload.job.Source;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.optimizer.PushDownPredicates$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.jspecify.annotations.Nullable;

/** A Spark session of the source's own, in which no site setting can lose rows or change values. */
final class ReadingSession {
  private static final String METADATA_ONLY = "spark.sql.optimizer.metadataOnly";
  private static final Map<String, String> SETTINGS =
      Map.ofEntries(
          Map.entry("spark.sql.files.ignoreCorruptFiles", "false"),
          Map.entry("spark.sql.files.ignoreMissingFiles", "false"),
          Map.entry("spark.sql.caseSensitive", "false"),
          Map.entry("spark.sql.ansi.enabled", "false"),
          Map.entry("spark.sql.timestampType", "TIMESTAMP_LTZ"),
          Map.entry("spark.sql.datetime.java8API.enabled", "false"),
          Map.entry("spark.sql.decimalOperations.allowPrecisionLoss", "true"),
          Map.entry("spark.sql.legacy.sizeOfNull", "true"),
          Map.entry("spark.sql.legacy.charVarcharAsString", "false"),
          Map.entry("spark.sql.readSideCharPadding", "true"),
          Map.entry("spark.sql.parser.escapedStringLiterals", "false"),

          // The job's own placeholders are the only ones.
          Map.entry("spark.sql.variable.substitute", "false"),
          // FileScanRule must find Hive's tables as they are, and with all fields of their structs.
          Map.entry("spark.sql.hive.convertMetastoreOrc", "false"),
          Map.entry("spark.sql.hive.convertMetastoreParquet", "false"),
          Map.entry("spark.sql.optimizer.nestedSchemaPruning.enabled", "false"),
          Map.entry("spark.sql.orc.impl", "native"),
          // Parquet's times arrive as they are stored, and are converted by their writer's rules.
          Map.entry("spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED"),
          Map.entry("spark.sql.parquet.int96RebaseModeInRead", "CORRECTED"),
          Map.entry("spark.sql.parquet.int96AsTimestamp", "true"),
          Map.entry("spark.sql.parquet.int96TimestampConversion", "false"),
          Map.entry("spark.sql.legacy.parquet.nanosAsLong", "true"),
          Map.entry("spark.sql.avro.datetimeRebaseModeInRead", "CORRECTED"),
          // A count that Iceberg takes from its metadata would leave no files to make a version of.
          Map.entry("spark.sql.iceberg.aggregate-push-down.enabled", "false"),
          // Some metastores cannot filter by INT or DATE, and long lists overflow their stack.
          Map.entry("spark.sql.hive.metastorePartitionPruningFallbackOnException", "true"),
          Map.entry("spark.sql.hive.metastorePartitionPruningFastFallback", "true"),
          Map.entry("spark.sql.hive.metastorePartitionPruningInSetThreshold", "10"),
          // A Spark job to list a month of hours takes longer than the listing.
          Map.entry("spark.sql.sources.parallelPartitionDiscovery.threshold", "1000"));

  enum Purpose {
    /** Plans keep their tables, and no file is opened. */
    SURVEY,
    /** Like a survey, but Delta also skips files by their statistics. */
    FORMAT_1,
    /** For a look at the rows, in which timestamps are cut to what Spark can hold. */
    QUERY,
    READ
  }

  /** Spark throws its checked exception from most calls, whether they declare it or not. */
  interface Planning<T> {
    T apply(SparkSession session) throws AnalysisException;
  }

  private final SparkSession session;
  private final TransactionalTables transactional;
  private final Function<Purpose, List<Rule<LogicalPlan>>> rules;

  /** {@code source} is null for a session that reads no rows. */
  ReadingSession(SparkSession parent, ZoneId zone, @Nullable Source source, TransactionLog log) {

    Metastore.trustColumnsOfJsonTables();
    session = parent.newSession();
    map(parent.conf().getAll()).forEach(session.sessionState().conf()::setConfString);
    SETTINGS.forEach(session.conf()::set);
    // It is deprecated, so any value at all makes every task log a warning.
    if (session.conf().getAll().contains(METADATA_ONLY)) {
      session.conf().set(METADATA_ONLY, "false");
    }
    session.conf().set("spark.sql.session.timeZone", JobZone.enter(zone));
    session.sparkContext().setLocalProperty(JobZone.OF_TASKS, JobZone.enter(zone));
    KeyFunctions.register(session);
    ExtraDigits.register(session);
    transactional = new TransactionalTables(session, log);
    rules =
        purpose ->
            source == null || purpose == Purpose.SURVEY || purpose == Purpose.FORMAT_1
                ? List.of()
                : List.of(
                    new FileScanRule(
                        session,
                        zone,
                        source.matchColumns(),
                        transactional,
                        purpose == Purpose.READ ? source.timestampDigits() : 6),
                    PushDownPredicates$.MODULE$,
                    new ProjectionMerger());
    serve(Purpose.QUERY);
  }

  TransactionalTables transactional() {
    return transactional;
  }

  Configuration hadoopConfiguration() {
    return session.sparkContext().hadoopConfiguration();
  }

  /** Plans queries from what Hive has now. Messages call the queries {@code subject}. */
  synchronized <T> T plan(String subject, Purpose purpose, Planning<T> work) {
    session.sessionState().catalog().invalidateAllCachedTables();
    serve(purpose);
    if (purpose == Purpose.QUERY || purpose == Purpose.READ) {
      shareSettingsWithTasks();
    }
    try {
      return session.withActive(
          () -> {
            try {
              return work.apply(session);
            } catch (Exception e) {
              throw PlanningErrors.explain(subject, e);
            }
          });
    } finally {
      // A Dataset that leaves this method is planned when it is used.
      serve(Purpose.QUERY);
    }
  }

  private void serve(Purpose purpose) {
    session.sessionState().experimentalMethods().extraOptimizations_$eq(seq(rules.apply(purpose)));
    session.conf().set("spark.databricks.delta.stats.skipping", purpose != Purpose.SURVEY);
  }

  /** Spark does this by itself only for the actions of a Dataset, not for those of its RDD. */
  private void shareSettingsWithTasks() {
    map(session.conf().getAll())
        .forEach(
            (name, value) -> {
              if (name.startsWith("spark.sql.")) {
                session.sparkContext().setLocalProperty(name, value);
              }
            });
  }
}
