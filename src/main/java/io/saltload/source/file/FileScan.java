package io.saltload.source.file;

import static io.saltload.source.Plans.list;
import static io.saltload.source.Plans.seq;

import io.saltload.job.Source.ColumnMatch;
import io.saltload.source.Plans;
import io.saltload.source.acid.LiveRows;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Plans the reading of a table's files. Each file is read with the types that it really has, and
 * its values are then converted to the table's.
 *
 * @param columns the table's columns apart from {@code partitionColumns}, with CHAR and VARCHAR
 * @param jobMatch the job's source.match_columns
 * @param live which rows count, if the table is a full transactional one
 */
public record FileScan(
    SparkSession session,
    String table,
    StructType columns,
    StructType partitionColumns,
    ZoneId zone,
    @Nullable ColumnMatch jobMatch,
    @Nullable LiveRows live) {

  /** Site settings that would drop rows without an error, or change values. */
  private static final Map<String, String> STRICT =
      Map.of(
          "orc.skip.corrupt.data", "false",
          "orc.proleptic.gregorian.default", "false",
          "hive.io.rcfile.tolerate.corruptions", "false",
          "hive.exec.rcfile.use.sync.cache", "false",
          "io.skip.checksum.errors", "false",
          "mapreduce.input.linerecordreader.line.maxlength", String.valueOf(Integer.MAX_VALUE));

  public static Configuration strictSettings(SparkSession session) {
    Configuration conf = session.sessionState().newHadoopConf();
    STRICT.forEach(conf::set);
    return conf;
  }

  /** A plan whose output is the results of {@code wanted}. */
  public LogicalPlan plan(List<DataFile> files, List<ScanColumn> wanted) {
    Configuration conf = strictSettings(session);
    List<LogicalPlan> scans = new ArrayList<>();
    new FileLayouts(conf, session.sessionState().conf(), zone, live)
        .group(files)
        .forEach((layout, alike) -> scans.add(plan(layout, alike, wanted, conf, scans.isEmpty())));
    if (scans.isEmpty()) {
      return LocalRelation.fromExternalRows(
          seq(wanted.stream().map(ScanColumn::result).toList()), seq(List.of()));
    }
    return scans.size() == 1 ? scans.get(0) : new Union(seq(scans), false, false);
  }

  /** A union has the output of its first child, so that one keeps the columns' identities. */
  private LogicalPlan plan(
      FileLayout found,
      List<DataFile> files,
      List<ScanColumn> wanted,
      Configuration conf,
      boolean first) {
    List<String> names = List.of(columns.fieldNames());
    List<String> partitionNames = List.of(partitionColumns.fieldNames());
    ColumnMatcher matcher =
        new ColumnMatcher(
            table,
            files.get(0).status().getPath().toString(),
            found.match() == null ? jobMatch : found.match(),
            partitionNames);
    Map<String, Integer> positions = Plans.positions(columns);
    int[] stored =
        wanted.stream()
            .mapToInt(column -> positions.getOrDefault(column.name(), ColumnMatcher.ABSENT))
            .map(matcher.finder(names, found.fields()))
            .toArray();
    FileLayout layout =
        withAllDigits(
            found,
            files,
            IntStream.range(0, stored.length)
                .filter(i -> stored[i] >= 0 && wanted.get(i).content() != ScanColumn.Content.VALUES)
                .map(i -> stored[i]),
            conf);
    int[] read = IntStream.of(stored).filter(at -> at >= 0).distinct().toArray();
    boolean bySpark =
        layout.suitsSparkReader(IntStream.of(read).mapToObj(layout.fields()::get).toList());
    LogicalPlan scan = scan(layout, files, read, bySpark, conf);
    List<Attribute> output = List.copyOf(list(scan.output()));
    int partitionStart = output.size() - partitionNames.size();
    int[] readOrder = new int[layout.fields().size()];
    IntStream.range(0, read.length).forEach(at -> readOrder[read[at]] = at);

    List<NamedExpression> values = new ArrayList<>();
    for (int i = 0; i < wanted.size(); i++) {
      Attribute column = wanted.get(i).result();
      ScanColumn.Content content = wanted.get(i).content();
      Expression value;
      if (content == ScanColumn.Content.EXTRA_DIGITS) {
        TimeEncoding time = stored[i] < 0 ? null : layout.fields().get(stored[i]).withNanoseconds();
        value =
            time == null
                ? new Literal(0, DataTypes.IntegerType)
                : converted(
                    output.get(bySpark ? stored[i] : readOrder[stored[i]]),
                    time::extraDigits,
                    DataTypes.IntegerType);
      } else if (partitionNames.contains(column.name())) {
        value = output.get(partitionStart + partitionNames.indexOf(column.name()));
      } else if (stored[i] == ColumnMatcher.ABSENT) {
        value = new Literal(null, column.dataType());
      } else {
        value = output.get(bySpark ? stored[i] : readOrder[stored[i]]);
        Conversion conversion =
            new Conversions(
                    nested(matcher, layout),
                    column.name(),
                    zone,
                    content == ScanColumn.Content.EXACT_VALUES)
                .between(layout.fields().get(stored[i]), columns.apply(column.name()).dataType());
        value = conversion == null ? value : converted(value, conversion, column.dataType());
      }
      values.add(Plans.alias(value, first ? column : column.newInstance()));
    }
    return new Project(seq(values), scan);
  }

  /**
   * Spark's vectorised readers drop nanoseconds. Few files have any, so one pass over the
   * timestamps among {@code columns} costs less than reading every column in another way.
   */
  private FileLayout withAllDigits(
      FileLayout layout, List<DataFile> files, IntStream columns, Configuration conf) {
    FileLayout finer = layout.finer();
    if (finer == null) {
      return layout;
    }
    return haveExtraDigits(
            session,
            layout,
            files,
            columns
                .distinct()
                .filter(at -> !finer.fields().get(at).equals(layout.fields().get(at))),
            conf)
        ? finer
        : layout;
  }

  /** For files that Spark's own scan is going to read. It runs a Spark job if they can have any. */
  public static boolean haveExtraDigits(SparkSession session, List<DataFile> files, String column) {
    Configuration conf = strictSettings(session);
    return new FileLayouts(conf, session.sessionState().conf(), ZoneOffset.UTC, null)
        .group(files).entrySet().stream()
            .anyMatch(
                alike -> {
                  List<StoredField> fields = alike.getKey().fields();
                  return haveExtraDigits(
                      session,
                      alike.getKey(),
                      alike.getValue(),
                      IntStream.range(0, fields.size())
                          .filter(at -> fields.get(at).name().equalsIgnoreCase(column)),
                      conf);
                });
  }

  private static boolean haveExtraDigits(
      SparkSession session,
      FileLayout layout,
      List<DataFile> files,
      IntStream columns,
      Configuration conf) {
    FileLayout finest = Objects.requireNonNullElse(layout.finer(), layout);
    int[] times = columns.filter(at -> finest.fields().get(at).mayHaveExtraDigits()).toArray();
    return times.length > 0
        && new DecodedFiles(session, conf, finest, files, times, new StructType())
            .haveExtraDigits();
  }

  /** As an expression, the conversion joins the code that Spark generates for the scan. */
  private static Expression converted(Expression value, Conversion conversion, DataType type) {
    Literal function = new Literal(conversion, new ObjectType(Function.class));
    return new Invoke(
        function, "apply", type, seq(List.of(value)), seq(List.of()), true, true, true);
  }

  /** ORC's rule of position is for columns only: the fields of its structs always have names. */
  private ColumnMatcher nested(ColumnMatcher top, FileLayout layout) {
    ColumnMatch match = layout.format() == Format.ORC ? jobMatch : top.match();
    return new ColumnMatcher(top.table(), top.file(), match, List.of());
  }

  private LogicalPlan scan(
      FileLayout layout, List<DataFile> files, int[] read, boolean bySpark, Configuration conf) {
    // Files may have a column of the same name as a partition column.
    StructType partition = new StructType();
    for (int i = 0; i < partitionColumns.size(); i++) {
      partition = partition.add("partition value " + i, partitionColumns.apply(i).dataType());
    }
    BaseRelation relation =
        bySpark
            ? ListedFiles.relation(session, layout, files, partition, STRICT)
            : new DecodedFiles(session, conf, layout, files, read, partition);
    return session.baseRelationToDataFrame(relation).queryExecution().analyzed();
  }
}
