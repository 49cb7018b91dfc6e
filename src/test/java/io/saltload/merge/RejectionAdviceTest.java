package io.saltload.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.saltload.cell.ByteSink;
import io.saltload.cell.Column;
import io.saltload.cell.UnfitValue;
import io.saltload.job.BoundJob;
import io.saltload.job.JobText;
import io.saltload.job.Slice;
import io.saltload.source.SparkValues;
import io.saltload.testing.TestCluster;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The reason for a rejected cell names a change with which its row loads. */
class RejectionAdviceTest {
  private static final int LIMIT = 10 << 20;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          [v]          | split('', ',')                      | if(v = array(''), array(), v)
          [v]          | array(array(''), array('a'))        | to_json(v)
          [v]          | array(date'+10000-01-01')           | to_json(v)
          [v]          | array(binary(''))                   | to_json(v)
          [v]          | array(concat('a', char(2)))         | to_json(v)
          [v]          | named_struct('a', concat(char(92), 'N')) | to_json(v)
          [v]          | date'+10000-01-01'                  | string(v)
          [{column: v, encoding: phoenix}] | date'1582-10-10' | string(v)
          {entries: v} | map('a', array(char(2)))            | transform_values(v,
          {entries: v} | map('a', split('', ','))            | transform_values(v,
          """)
  void theAdvisedExpressionKeepsTheRow(String family, String value, String advised) {
    Dataset<Row> row = rowOf(value);

    String reason = rejection(family, row, LIMIT);

    assertThat(reason).contains("select " + advised);
    String select = reason.replaceFirst(".*select (.* AS v) in source.sql.*", "$1");
    pack(family, row.selectExpr("k", select), LIMIT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          text        | binary(repeat('v', 8388608))           | hive-binary
          hive-binary | smallint(23630)                        | text
          hive-binary | concat(char(92), 'N')                  | text
          hbase-spark | timestamp'2031-03-04 07:00:00.000001'  | text
          """)
  void theAdvisedEncodingKeepsTheRow(String encoding, String value, String advised) {
    String family = "[{column: v, encoding: %s}]";
    Dataset<Row> row = rowOf(value);

    assertThat(rejection(family.formatted(encoding), row, LIMIT))
        .contains("`encoding: " + advised + "`");
    pack(family.formatted(advised), row, LIMIT);
  }

  @Test
  void onlyAHigherLimitIsAdvisedIfNoEncodingFits() {
    for (String value : List.of("binary(repeat('v', 990))", "repeat('v', 990)")) {
      assertThat(rejection("[v]", rowOf(value), 1000))
          .contains("--conf spark.hadoop.hbase.client.keyvalue.maxsize=")
          .doesNotContain("encoding");
      pack("[v]", rowOf(value), 2000);
    }
  }

  private static Dataset<Row> rowOf(String value) {
    return TestCluster.withoutHBase().spark().sql("SELECT 'a' AS k, " + value + " AS v");
  }

  private static String rejection(String family, Dataset<Row> row, int limit) {
    UnfitValue rejected = catchThrowableOfType(UnfitValue.class, () -> pack(family, row, limit));
    assertThat(rejected.column()).isEqualTo("v");
    return rejected.reason();
  }

  private static void pack(String family, Dataset<Row> row, int limit) {
    List<Column> schema =
        JobText.schema("k string", "v " + row.schema().apply("v").dataType().catalogString());
    String yaml = JobText.yaml("table: t", "parts: [k]", "table: t, families: {d: " + family + "}");
    BoundJob job = BoundJob.bind(JobText.parse(yaml), schema);
    SparkValues values = new SparkValues();
    values.point(row.queryExecution().executedPlan().executeCollect()[0], 2);
    new RowPacker(new SourceEncoding(job, ZoneOffset.UTC, List.of(Slice.WHOLE), limit, 0, null))
        .packCells(values, new byte[1], new ByteSink());
  }
}
