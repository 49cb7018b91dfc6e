package io.saltload.source.hive;

import static io.saltload.source.Plans.map;

import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import io.saltload.source.Plans;
import io.saltload.source.file.Storage;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/** Refuses the tables whose definition says that their files are not what Hive shows. */
final class TableRules {
  private static final List<String> LENIENT_OPTIONS =
      List.of("ignoreCorruptFiles", "ignoreMissingFiles");

  /** These need a call to the metastore, which is not repeated for each slice. */
  private final Set<String> sameInHive = new HashSet<>();

  private final TransactionalTables transactional;

  TableRules(TransactionalTables transactional) {
    this.transactional = transactional;
  }

  void check(SparkSession session, LogicalPlan analyzed) {
    List<Problem> problems = new ArrayList<>();
    for (LogicalPlan node : Plans.nodes(analyzed)) {
      if (node instanceof HiveTableRelation hive) {
        problems.addAll(ofHive(hive.tableMeta()));
      } else if (node instanceof LogicalRelation relation
          && relation.catalogTable().isDefined()
          && relation.relation() instanceof HadoopFsRelation files) {
        problems.addAll(ofSpark(session, relation.catalogTable().get(), files));
      }
    }
    Failure.throwIfAny(problems.stream().distinct().toList());
  }

  private List<Problem> ofHive(CatalogTable table) {
    Storage storage = FolderTable.storage(table);
    Map<String, String> properties = inAnyCase(storage.properties());
    if ("iceberg".equalsIgnoreCase(properties.get("table_type"))) {
      return List.of(
          new Problem(
              ErrorCode.MISSING_CLASS,
              subject(table) + " is an Iceberg table, but Spark has no Iceberg catalog for it.",
              "Pass iceberg-spark-runtime with --packages, and set spark.sql.catalog.spark_catalog"
                  + " to org.apache.iceberg.spark.SparkSessionCatalog. See docs/reading-hive.md."));
    }

    if (properties.containsKey("storage_handler")) {
      return List.of(
          problem(
              table,
              "gets its rows from the storage handler " + properties.get("storage_handler") + ".",
              Storage.COPY_ADVICE));
    }
    if (TransactionalTables.includes(table)) {
      transactional.hold(table);
    }
    return storage.problems(subject(table));
  }

  private List<Problem> ofSpark(SparkSession session, CatalogTable table, HadoopFsRelation files) {
    List<Problem> problems = new ArrayList<>();
    if (TransactionalTables.includes(table)) {
      problems.add(
          problem(
              table, "is transactional, but Spark created it with USING.", Storage.COPY_ADVICE));
    }
    for (String option : LENIENT_OPTIONS) {
      if (Boolean.parseBoolean(inAnyCase(map(files.options())).get(option))) {
        problems.add(
            problem(
                table,
                "has the option " + option + ", which would drop rows without an error.",
                "Define a table over the same files without it, and load that table."));
      }
    }
    if (table.provider().exists(name -> name.matches("(?i)orc|parquet|avro|csv|json|text"))
        && sameInHive.add(Plans.name(table))) {
      Metastore.hiveView(session, table).ifPresent(hive -> compare(table, hive, problems));
    }
    return problems;
  }

  /** Spark keeps its own copy of the location and the columns, which Hive's ALTER TABLE misses. */
  private static void compare(CatalogTable spark, CatalogTable hive, List<Problem> problems) {
    // Where Hive cannot read the table, Spark gives it a placeholder for columns or location.
    boolean hasColumns =
        hive.storage().serde().exists(serde -> serde.matches(".*(Orc|Parquet|Avro).*"));
    boolean hasLocation =
        hive.storage().locationUri().exists(uri -> !uri.getPath().contains("__PLACEHOLDER__"));
    if (hasLocation && !isSameFolder(spark.location(), hive.location())) {
      problems.add(
          problem(
              spark,
              "is in %s for Hive, but in %s for Spark, which created it."
                  .formatted(hive.location(), spark.location()),
              "Repeat the ALTER TABLE ... SET LOCATION in Spark."));
    }
    if (hasColumns && !columns(spark).equals(columns(hive))) {
      problems.add(
          problem(
              spark,
              "has the columns %s for Hive, but %s for Spark, which created it."
                  .formatted(
                      Printable.shortened(columns(hive)), Printable.shortened(columns(spark))),
              "Define a Hive table (STORED AS) over the same location, and load that table."));
    }
  }

  private static boolean isSameFolder(URI one, URI other) {
    return new Path(one.getPath()).equals(new Path(other.getPath()))
        && (one.getHost() == null
            || other.getHost() == null
            || one.getHost().equalsIgnoreCase(other.getHost()));
  }

  private static String columns(CatalogTable table) {
    return CharVarcharUtils.replaceCharVarcharWithStringInSchema(table.schema())
        .catalogString()
        .toLowerCase(Locale.ROOT)
        .replaceFirst("^struct", "");
  }

  static Map<String, String> inAnyCase(Map<String, String> properties) {
    Map<String, String> found = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    properties.forEach((name, value) -> found.put(name, value.strip()));
    return found;
  }

  private static String subject(CatalogTable table) {
    return "The table " + Printable.text(Plans.name(table));
  }

  private static Problem problem(CatalogTable table, String finding, String advice) {
    return new Problem(
        ErrorCode.UNREADABLE_SOURCE, subject(table) + " " + Printable.text(finding), advice);
  }
}
