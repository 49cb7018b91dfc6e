package io.saltload.source.hive;

import static io.saltload.source.Plans.list;
import static io.saltload.source.Plans.seq;

import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.source.Plans;
import io.saltload.source.file.DataFile;
import io.saltload.source.file.FileScan;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat;
import org.apache.spark.sql.execution.datasources.json.JsonFileFormat;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Refuses timestamps whose {@link ExtraDigits} no {@code FileScan} can reach: partition values, and
 * columns that only Spark's reader knows how to read.
 */
final class UnreadDigits {
  private static final Pattern FINE_TIME = Pattern.compile(":\\d\\d\\.\\d{6}0*[1-9]");
  private static final Set<Class<?>> TEXT_FORMATS =
      Set.of(CSVFileFormat.class, JsonFileFormat.class);

  private UnreadDigits() {}

  /** Spark keeps the precision that a JDBC table declares. */
  static void checkDeclared(ScanSite site) {
    for (Attribute column : site.columns()) {
      if (isTimestamp(column.dataType())
          && column.metadata().contains("scale")
          && column.metadata().getLong("scale") > 6) {
        throw refusal("The column " + column.name() + " is declared with");
      }
    }
  }

  /** If Spark's own scan reads the table, it may run a Spark job. */
  static void check(SparkSession session, ScanSite site, FolderTable table, boolean isReadBySpark) {
    List<String> partitionNames = List.of(table.partitionColumns().fieldNames());
    for (Attribute column : site.columns()) {
      if (asText(column.dataType()).equals(column.dataType())) {
        continue;
      }
      if (partitionNames.contains(column.name())
          ? table.folders().stream().anyMatch(folder -> FINE_TIME.matcher(folder.values()).find())
          : isReadBySpark
              && (isInText(session, site, column, partitionNames)
                  || isInColumnarFiles(session, site, table, column))) {
        throw refusal("The column %s of %s has times with".formatted(column.name(), table.name()));
      }
    }
  }

  private static boolean isInColumnarFiles(
      SparkSession session, ScanSite site, FolderTable table, Attribute column) {
    if (!(site.leaf() instanceof LogicalRelation relation
        && relation.relation() instanceof HadoopFsRelation files
        && FolderTable.indexOf(files) instanceof PartitioningAwareFileIndex index)) {
      return false;
    }
    Set<Path> folders = table.folders().stream().map(Folder::path).collect(Collectors.toSet());
    List<DataFile> read =
        FolderTable.storage(files, table.sparkOptions()).stream()
            .flatMap(
                storage ->
                    list(index.allFiles()).stream()
                        .filter(
                            file ->
                                file.getLen() > 0
                                    && (table.partitionColumns().isEmpty()
                                        || folders.contains(file.getPath().getParent())))
                        .map(file -> new DataFile(file, InternalRow.empty(), storage)))
            .toList();
    return FileScan.haveExtraDigits(session, read, column.name());
  }

  private static boolean isInText(
      SparkSession session, ScanSite site, Attribute column, List<String> partitionNames) {
    if (!(site.leaf() instanceof LogicalRelation table
        && table.relation() instanceof HadoopFsRelation files
        && TEXT_FORMATS.contains(files.fileFormat().getClass()))) {
      return false;
    }
    HadoopFsRelation text =
        new HadoopFsRelation(
            files.location(),
            files.partitionSchema(),
            (StructType) asText(files.dataSchema()),
            files.bucketSpec(),
            files.fileFormat(),
            files.options(),
            session);
    List<AttributeReference> output =
        list(table.output()).stream()
            .map(
                it ->
                    partitionNames.contains(it.name())
                        ? it
                        : it.withDataType(asText(it.dataType())))
            .toList();
    LogicalPlan rows =
        Plans.copy(
            table, part -> part == files ? text : part == table.output() ? seq(output) : part);
    for (Expression condition : site.conditionsOn(partitionNames)) {
      rows = new Filter(condition, rows);
    }
    return !Plans.rows(session, rows)
        .where(Plans.column(column.name()).cast("string").rlike(FINE_TIME.pattern()))
        .select(Plans.column(column.name()))
        .isEmpty();
  }

  private static DataType asText(DataType type) {
    if (type instanceof StructType struct) {
      return new StructType(
          Stream.of(struct.fields())
              .map(
                  it ->
                      new StructField(
                          it.name(), asText(it.dataType()), it.nullable(), it.metadata()))
              .toArray(StructField[]::new));
    } else if (type instanceof ArrayType array) {
      return new ArrayType(asText(array.elementType()), array.containsNull());
    } else if (type instanceof MapType map) {
      return new MapType(map.keyType(), asText(map.valueType()), map.valueContainsNull());
    }
    return isTimestamp(type) ? DataTypes.StringType : type;
  }

  private static boolean isTimestamp(DataType type) {
    return type.typeName().startsWith("timestamp");
  }

  private static Failure refusal(String subject) {
    return new Failure(
        ErrorCode.EXTRA_DIGITS,
        Printable.text(
            subject + " more than six digits after the second, and Spark reads only six."),
        "Set `source.timestamp_digits: 6` to load those six, or make the column a string in the source.");
  }
}
