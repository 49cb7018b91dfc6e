package io.saltload.source.lake;

import static io.saltload.compat.Reflection.call;
import static io.saltload.compat.Reflection.callNullable;
import static io.saltload.compat.Reflection.callStatic;
import static io.saltload.compat.Reflection.load;
import static io.saltload.source.Plans.list;
import static io.saltload.source.Plans.seq;

import io.saltload.compat.Reflection;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.source.Plans;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.sql.catalyst.analysis.AsOfVersion;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Snapshots and files of Iceberg tables. */
final class IcebergTables {
  private static final String ICEBERG = "org.apache.iceberg.";

  private static final String TIME_TRAVEL = "timeTravel";

  private final Map<String, Object> held = new HashMap<>();

  /** Tables of metadata, such as {@code t.files}, are left out: they have no version. */
  static boolean isRelation(LogicalPlan node) {
    return node instanceof DataSourceV2Relation relation
        && relation.table().getClass().getName().equals(ICEBERG + "spark.source.SparkTable")
        && load(relation.table(), ICEBERG + "BaseTable")
            .isInstance(call(relation.table(), "table"));
  }

  Optional<LogicalPlan> pin(LogicalPlan node) {
    if (!isRelation(node)) {
      return Optional.empty();
    }
    Table live = ((DataSourceV2Relation) node).table();
    boolean keeps = keepsItsSnapshot(live);
    if (keeps ? Reflection.field(live, TIME_TRAVEL) != null || isMarked(node) : isFrozen(live)) {
      return Optional.empty();
    }
    Table pinned = keeps ? firstSeen(live) : onFrozenTable(live);
    if (!call(pinned, "schema").equals(call(live, "schema"))) {
      throw LakeTables.redefined(live.name());
    }
    LogicalPlan copy = Plans.copy(node, argument -> argument instanceof Table ? pinned : argument);
    copy = keeps ? marked(copy, pinned) : copy;
    // The copy equals the original, so Spark would not put it in the plan by itself.
    return Optional.of(new Project(seq(List.<NamedExpression>copyOf(list(copy.output()))), copy));
  }

  private static boolean isMarked(LogicalPlan relation) {
    return ((Option<?>) call(relation, "timeTravelSpec")).isDefined();
  }

  /** Spark 4.1 loads a table afresh for each query, unless its last argument names a version. */
  private static LogicalPlan marked(LogicalPlan relation, Table pinned) {
    Object[] arguments =
        IntStream.range(0, relation.productArity()).mapToObj(relation::productElement).toArray();
    arguments[arguments.length - 1] =
        Option.apply(new AsOfVersion(String.valueOf(callNullable(pinned, "version"))));
    return relation.makeCopy(arguments);
  }

  /** So it is from Iceberg 1.11 on Spark 4.1, which also has other names for a scan's parts. */
  private static boolean keepsItsSnapshot(Table table) {
    return FieldUtils.getField(table.getClass(), TIME_TRAVEL, true) != null;
  }

  private Table firstSeen(Table live) {
    return (Table)
        held.computeIfAbsent(live.name() + " " + callNullable(live, "branch"), first -> live);
  }

  private boolean isFrozen(Table live) {
    return callNullable(live, "snapshotId") != null || held.containsValue(call(live, "table"));
  }

  private Table onFrozenTable(Table live) {
    Object table = held.computeIfAbsent(live.name(), name -> frozen(call(live, "table"), name));
    Object branch = callNullable(live, "branch");
    return (Table)
        (branch == null
            ? Reflection.create(live.getClass(), table, false)
            : Reflection.create(live.getClass(), table, branch, false));
  }

  /** Time travel would not do: it shows the columns of the snapshot's time, not today's. */
  private static Object frozen(Object table, String name) {
    boolean isEncrypted =
        !call(table, "encryption").getClass().getSimpleName().equals("PlaintextEncryptionManager");
    if (isEncrypted || table.getClass() != load(table, ICEBERG + "BaseTable")) {
      throw new Failure(
          ErrorCode.UNREADABLE_SOURCE,
          Printable.text(
              "The Iceberg table %s %s, so this runtime cannot hold it at one snapshot by its catalog's rules."
                  .formatted(
                      name, isEncrypted ? "is encrypted" : "has its scans planned by its catalog")),
          "Name the snapshot in source.sql with VERSION AS OF, or use Iceberg 1.11 on Spark 4.1.");
    }
    Object metadata = call(call(table, "operations"), "current");
    Object operations =
        Reflection.create(
            load(table, ICEBERG + "StaticTableOperations"),
            metadata,
            call(table, "io"),
            call(table, "locationProvider"));
    return Reflection.create(load(table, ICEBERG + "BaseTable"), operations, name);
  }

  static Optional<LakeScan> scan(LogicalPlan leaf) {
    if (!(leaf instanceof DataSourceV2ScanRelation relation && isRelation(relation.relation()))) {
      return Optional.empty();
    }
    Object scan = relation.scan();
    Object table = call(scan, "table");
    boolean renamed = keepsItsSnapshot(relation.relation().table());
    List<String> columns = new ArrayList<>();
    for (Object column :
        (List<?>) call(call(scan, renamed ? "projection" : "expectedSchema"), "columns")) {
      columns.add(
          call(column, "fieldId") + " " + call(column, "name") + " " + call(column, "type"));
    }
    List<LakeScan.File> files = new ArrayList<>();
    for (Object task : (List<?>) call(scan, "tasks")) {
      Object file = call(task, "file");
      TreeSet<String> deletes = new TreeSet<>();
      ((List<?>) call(task, "deletes")).forEach(delete -> deletes.add(location(delete)));
      String version = location(file) + deletes + columns;
      files.add(new LakeScan.File(Map.of(), version, (Long) call(file, "fileSizeInBytes")));
    }
    if (files.isEmpty()
        && hasPartition(
            table,
            renamed ? callNullable(relation.relation().table(), "snapshotId") : null,
            (List<?>) call(scan, renamed ? "filters" : "filterExpressions"))) {
      files.add(new LakeScan.File(Map.of(), "", 0));
    }
    List<String> partitionColumns = new ArrayList<>();
    for (Object field : (List<?>) call(call(table, "spec"), "fields")) {
      partitionColumns.add(
          (String) call(call(table, "schema"), "findColumnName", call(field, "sourceId")));
    }
    return Optional.of(new LakeScan(relation.relation().table().name(), partitionColumns, files));
  }

  /** A file of deletion vectors is shared, but a new vector always goes into a new file. */
  private static String location(Object file) {
    return call(file, "path").toString();
  }

  /** A partition exists even if a condition on other columns rules out all of its files. */
  private static boolean hasPartition(Object table, @Nullable Object snapshot, List<?> conditions) {
    Class<?> projections = load(table, ICEBERG + "expressions.Projections");
    Object toPartitions = callStatic(projections, "inclusive", call(table, "spec"), false);
    Object scan = call(call(table, "newScan"), "caseSensitive", false);
    scan = snapshot == null ? scan : call(scan, "useSnapshot", snapshot);
    for (Object condition : conditions) {
      if (!call(call(toPartitions, "project", condition), "op").toString().equals("TRUE")) {
        scan = call(scan, "filter", condition);
      }
    }
    try (Closeable files = (Closeable) call(scan, "planFiles")) {
      return ((Iterable<?>) files).iterator().hasNext();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
