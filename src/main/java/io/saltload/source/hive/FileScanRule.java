package io.saltload.source.hive;

import io.saltload.job.Source.ColumnMatch;
import io.saltload.source.Plans;
import io.saltload.source.acid.LiveRows;
import io.saltload.source.file.DataFile;
import io.saltload.source.file.FileScan;
import io.saltload.source.file.ScanColumn;
import io.saltload.source.file.Storage;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link FileScan} in the place of each table of files. As the optimiser's last rule, it
 * reaches the tables behind views and subqueries, and sees only the partitions and columns in use.
 */
final class FileScanRule extends Rule<LogicalPlan> {
  private final SparkSession session;
  private final ZoneId zone;
  private final @Nullable ColumnMatch match;

  private final TransactionalTables transactional;
  private final int digits;

  /** {@code digits} is the job's source.timestamp_digits, or 0. */
  FileScanRule(
      SparkSession session,
      ZoneId zone,
      @Nullable ColumnMatch match,
      TransactionalTables transactional,
      int digits) {
    this.transactional = transactional;
    this.digits = digits;
    this.session = session;
    this.zone = zone.normalized();
    this.match = match;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    LogicalPlan moved = ExtraDigits.movedDown(plan);
    Set<ExprId> lossy = digits == 0 ? LossyUses.in(moved) : Set.of();
    return Plans.rewrite(
        moved,
        node ->
            ScanSite.at(node)
                .flatMap(site -> replace(site, lossy))
                .or(() -> Optional.of(ExtraDigits.answering(node, FileScanRule::noDigits))));
  }

  private static NamedExpression noDigits(Alias call) {
    return Plans.alias(new Literal(0, DataTypes.IntegerType), call.toAttribute());
  }

  private Optional<LogicalPlan> replace(ScanSite site, Set<ExprId> lossy) {
    Optional<FolderTable> found = FolderTable.of(session, site.leaf()).map(all -> all.pruned(site));
    boolean isReadBySpark =
        found
            .filter(
                table ->
                    !usesHiddenColumn(site, table)
                        && table.folders().stream().allMatch(folder -> folder.storage() != null))
            .isEmpty();
    if (digits != 6) {
      found.ifPresentOrElse(
          table -> UnreadDigits.check(session, site, table, isReadBySpark),
          () -> UnreadDigits.checkDeclared(site));
    }
    if (isReadBySpark) {
      return Optional.empty();
    }
    FolderTable table = found.orElseThrow();
    Listings listings = new Listings(session.sparkContext().hadoopConfiguration());
    CatalogTable held = table.transactional();
    List<DataFile> files = new ArrayList<>();
    for (Folder folder : table.folders()) {
      Storage storage = Objects.requireNonNull(folder.storage());
      (held == null
              ? listings.dataFiles(folder.path())
              : transactional.files(held, folder.path()).withRows())
          .forEach(file -> files.add(new DataFile(file, folder.partition(), storage)));
    }
    LiveRows live =
        held == null
            ? null
            : transactional.liveRows(held, table.folders().stream().map(Folder::path).toList());
    List<ScanColumn> wanted = new ArrayList<>();
    site.columns()
        .forEach(
            column -> wanted.add(ScanColumn.valuesOf(column, lossy.contains(column.exprId()))));
    LogicalPlan top =
        ExtraDigits.answering(
            site.top(),
            call -> {
              Optional<Attribute> column = ExtraDigits.askedBy(call);
              column.ifPresent(of -> wanted.add(ScanColumn.extraDigitsOf(of, call.toAttribute())));
              return column.isPresent() ? call.toAttribute() : noDigits(call);
            });
    FileScan scan =
        new FileScan(
            session, table.name(), table.columns(), table.partitionColumns(), zone, match, live);
    return Optional.of(ScanSite.replaceLeaf(top, scan.plan(files, wanted)));
  }

  /** Only Spark's own scan fills {@code _metadata}. */
  private static boolean usesHiddenColumn(ScanSite site, FolderTable table) {
    Set<String> names =
        Stream.of(table.columns(), table.partitionColumns())
            .flatMap(columns -> Stream.of(columns.fieldNames()))
            .collect(Collectors.toSet());
    return site.columns().stream().anyMatch(column -> !names.contains(column.name()));
  }
}
