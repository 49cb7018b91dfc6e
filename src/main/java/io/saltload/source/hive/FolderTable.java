package io.saltload.source.hive;

import static io.saltload.source.Plans.list;
import static io.saltload.source.Plans.map;
import static io.saltload.source.Plans.seq;

import io.saltload.source.PartitionValues;
import io.saltload.source.Plans;
import io.saltload.source.file.AvroFiles;
import io.saltload.source.file.Format;
import io.saltload.source.file.ListedFiles;
import io.saltload.source.file.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.execution.datasources.CatalogFileIndex;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.datasources.orc.OrcFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * A table that is the files in its folders, with the folders that Spark's partition pruning left.
 *
 * @param columns those that are not {@code partitionColumns}, with CHAR and VARCHAR
 * @param sparkOptions the format and the options of a table created with USING; none for Hive's
 * @param partitionNames asks the metastore for all of them, pruned or not
 * @param transactional its definition, if it is a transactional table of Hive's
 */
record FolderTable(
    String name,
    StructType columns,
    StructType partitionColumns,
    List<Folder> folders,
    Map<String, String> sparkOptions,
    Supplier<List<String>> partitionNames,
    @Nullable CatalogTable transactional) {

  /** With these, Spark's reader leaves out files or reads values in its own way. */
  private static final String SPARK_ONLY_OPTIONS =
      "(?i)recursiveFileLookup|pathGlobFilter|modified(Before|After)|.*RebaseMode";

  /** Nothing if this leaf of an optimised query is another kind of table. */
  static Optional<FolderTable> of(SparkSession session, LogicalPlan leaf) {
    if (leaf instanceof HiveTableRelation hive) {
      return Optional.of(ofHive(session, hive));
    }
    if (leaf instanceof LogicalRelation table
        && table.relation() instanceof HadoopFsRelation files
        && !files.options().contains(ListedFiles.MARK)
        && indexOf(files) instanceof PartitioningAwareFileIndex listed) {
      return Optional.of(ofSpark(session, table, files, listed));
    }
    return Optional.empty();
  }

  static FileIndex indexOf(HadoopFsRelation files) {
    return files.location() instanceof CatalogFileIndex unpruned
        ? unpruned.filterPartitions(seq(List.of()))
        : files.location();
  }

  /** Nothing unless the files are ORC or Parquet. */
  static Optional<Storage> storage(HadoopFsRelation files, Map<String, String> options) {
    return Stream.of(Format.ORC, Format.PARQUET)
        .filter(
            format ->
                files.fileFormat().getClass()
                    == (format == Format.ORC ? OrcFileFormat.class : ParquetFileFormat.class))
        .map(
            format ->
                new Storage(
                    format.serde(),
                    format.inputFormat(),
                    options,
                    CharVarcharUtils.getRawSchema(files.dataSchema())))
        .findFirst();
  }

  /** Without the folders that a condition of the site rules out. */
  FolderTable pruned(ScanSite site) {
    List<String> names = List.of(partitionColumns.fieldNames());
    List<Attribute> output = list(site.leaf().output());
    List<Attribute> columnsInOrder =
        names.stream()
            .flatMap(name -> output.stream().filter(column -> column.name().equals(name)))
            .toList();
    List<Folder> kept = new ArrayList<>(folders);
    var row = package$.MODULE$.AttributeSeq(seq(columnsInOrder));
    for (Expression condition : site.conditionsOn(names)) {
      // Starting Spark's code generator takes longer than testing the partitions.
      var test = Predicate.createInterpreted(BindReferences.bindReference(condition, row, false));
      kept.removeIf(folder -> !test.eval(folder.partition()));
    }
    return new FolderTable(
        name, columns, partitionColumns, kept, sparkOptions, partitionNames, transactional);
  }

  /** Whether a file in a sub-folder counts. */
  boolean hasSubfolders() {
    return sparkOptions.isEmpty() || Boolean.parseBoolean(sparkOptions.get("recursiveFileLookup"));
  }

  private static FolderTable ofHive(SparkSession session, HiveTableRelation relation) {
    CatalogTable table = relation.tableMeta();
    StructType partitionColumns =
        CharVarcharUtils.replaceCharVarcharWithStringInSchema(table.partitionSchema());
    Storage own = storage(table);
    Map<String, String> avro =
        AvroFiles.declaredSchema(own.properties(), session.sparkContext().hadoopConfiguration());
    List<Folder> folders =
        relation.isPartitioned()
            ? partitions(session, relation, avro)
            : List.of(
                new Folder(
                    new Path(table.location()),
                    InternalRow.empty(),
                    "",
                    storage(table.storage(), List.of(own.properties(), avro), own.columns())));
    return new FolderTable(
        Plans.name(table),
        own.columns(),
        partitionColumns,
        folders,
        Map.of(),
        () -> partitionNames(session, table),
        TransactionalTables.includes(table) ? table : null);
  }

  private static List<Folder> partitions(
      SparkSession session, HiveTableRelation relation, Map<String, String> avro) {
    CatalogTable table = relation.tableMeta();
    List<CatalogTablePartition> partitions =
        list(
            relation.prunedPartitions().isDefined()
                ? relation.prunedPartitions().get()
                : session
                    .sessionState()
                    .catalog()
                    .listPartitions(table.identifier(), Option.empty()));
    Storage own = storage(table);
    Function<CatalogTablePartition, Storage> storage =
        partition ->
            storage(
                partition.storage(),
                List.of(
                    own.properties(),
                    map(partition.storage().properties()),
                    map(partition.parameters()),
                    avro),
                own.columns());
    Map<Map<String, String>, StructType> columns =
        Metastore.partitionColumns(
            session,
            table,
            partitions.stream().filter(p -> storage.apply(p).needsColumns()).toList());
    StructType declared = CharVarcharUtils.getRawSchema(table.partitionSchema());
    return partitions.stream()
        .map(
            partition ->
                new Folder(
                    new Path(partition.location()),
                    PartitionValues.ofHive(partition, declared),
                    partition.spec().toString(),
                    storage
                        .apply(partition)
                        .withColumns(columns.getOrDefault(map(partition.spec()), own.columns()))))
        .toList();
  }

  /** The table's own storage. A property of the table overrides that of its serde. */
  static Storage storage(CatalogTable table) {
    return storage(
        table.storage(),
        List.of(map(table.storage().properties()), map(table.properties())),
        CharVarcharUtils.getRawSchema(table.dataSchema()));
  }

  private static Storage storage(
      CatalogStorageFormat format, List<Map<String, String>> layers, StructType columns) {
    Map<String, String> properties = new HashMap<>();
    layers.forEach(properties::putAll);
    return new Storage(
        format.serde().toList().mkString(),
        format.inputFormat().toList().mkString(),
        properties,
        columns);
  }

  static List<String> partitionNames(SparkSession session, CatalogTable table) {
    return list(
        session.sessionState().catalog().listPartitionNames(table.identifier(), Option.empty()));
  }

  private static FolderTable ofSpark(
      SparkSession session,
      LogicalRelation table,
      HadoopFsRelation files,
      PartitioningAwareFileIndex index) {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(map(files.options()));
    options.put("format", files.fileFormat().getClass().getName());
    StructType columns = CharVarcharUtils.getRawSchema(files.dataSchema());
    boolean ordinary =
        index instanceof InMemoryFileIndex
            && options.keySet().stream().noneMatch(option -> option.matches(SPARK_ONLY_OPTIONS));
    Storage storage = storage(files, options).filter(any -> ordinary).orElse(null);
    List<Folder> folders =
        files.partitionSchema().isEmpty()
            ? list(index.rootPaths()).stream()
                .map(path -> new Folder(path, InternalRow.empty(), "", storage))
                .toList()
            : list(index.partitionSpec().partitions()).stream()
                .map(
                    partition ->
                        new Folder(
                            partition.path(),
                            partition.values(),
                            ExternalCatalogUtils.unescapePathName(partition.path().toString()),
                            storage))
                .toList();
    return new FolderTable(
        table.catalogTable().isDefined()
            ? Plans.name(table.catalogTable().get())
            : index.rootPaths().mkString(", "),
        columns,
        files.partitionSchema(),
        folders,
        options,
        () ->
            table.catalogTable().exists(CatalogTable::tracksPartitionsInCatalog)
                ? partitionNames(session, table.catalogTable().get())
                : List.of(),
        null);
  }
}
