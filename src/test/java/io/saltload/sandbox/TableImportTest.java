package io.saltload.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.problem.Failure;
import io.saltload.testing.TestCluster;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableImportTest {
  private static final Charset GBK = Charset.forName("GBK");

  private final SparkSession spark = TestCluster.withoutHBase().spark();
  @TempDir private Path folder;

  @Test
  void keepsValuesAsASpreadsheetSavedThem() throws Exception {
    CsvFile file =
        csv(
            "\uFEFF\"id\",note,hr\r\n007,\"a \"\"b\"\", c\nd\",07\r\n1e3, C:\\店 ,07\r\n\r\n#1,,07\r\n",
            UTF_8);

    assertThat(into("imports.saved", "", "hr").csv(file)).isEqualTo(3);
    assertThat(rows("imports.saved"))
        .containsExactlyInAnyOrder("007|a \"b\", c\nd|07", "1e3| C:\\店 |07", "#1|null|07");
  }

  @Test
  void aSecondFileReplacesOnlyItsOwnPartitions() throws Exception {
    into("corrected", "price DECIMAL(5,2)", "day").csv(csv("day,price\n1,1.5\n2,2\n2,3\n", UTF_8));
    into("corrected", "").csv(csv("PRICE,day\n9,2\n", UTF_8));

    assertThat(rows("corrected")).containsExactlyInAnyOrder("1.50|1", "9.00|2");
    assertThatThrownBy(() -> into("corrected", "").csv(csv("day,cost\n1,1\n", UTF_8)))
        .hasMessageContaining("exists with other columns");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a,b/1,2/3/      |                | line 3 has 1 values
          a,b/1,2,3/      |                | line 2 has 3 values
          a,b/1,"2/3,4/   |                | EOF
          a,/1,2/         |                | name every column
          a,b/1.5,2/      | a INT          | holds '1.5'
          a,b/1.005,2/    | a DECIMAL(5,2) | holds '1.005'
          a,b/20261230,2/ | a DATE         | holds '20261230'
          a,b/1,2/        | c INT          | no column c
          """)
  void refusesWhatItWouldMangleAndCreatesNothing(String lines, String types, String message) {
    assertThatThrownBy(
            () ->
                into("refused", types == null ? "" : types)
                    .csv(csv(lines.replace('/', '\n'), UTF_8)))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(message);
    assertThat(spark.catalog().tableExists("refused")).isFalse();
  }

  @Test
  void readsAnotherCharacterSetOnlyWhenTold() throws Exception {
    CsvFile file = csv("shop\n青禾旗舰店\n", GBK);

    assertThatThrownBy(() -> into("gbk", "").csv(new CsvFile(file.path(), ',', UTF_8)))
        .hasMessageContaining("--encoding");
    into("gbk", "").csv(file);
    assertThat(rows("gbk")).containsExactly("青禾旗舰店");
  }

  @Test
  void keepsParquetsTypes() throws Exception {
    Path file = folder.resolve("sales");
    spark
        .sql("SELECT '07' AS hr, 1.50 AS price, array(1) AS tags")
        .write()
        .parquet(file.toString());

    into("from_parquet", "", "hr").parquet(file);

    assertThat(spark.sql("SELECT hr, price, tags[0] FROM from_parquet").head().mkString("|"))
        .isEqualTo("07|1.50|1");
  }

  @Test
  void scriptsAreCutAtSemicolonsOutsideQuotesAndComments() {
    assertThat(SqlScript.statements("select '😀;'; -- a; b\n;SELECT `;` /* ; */ from t -- end"))
        .containsExactly("select '😀;'", "SELECT `;` /* ; */ from t -- end");
  }

  private TableImport into(String table, String types, String... partitionBy)
      throws AnalysisException {
    return new TableImport(spark, table, List.of(partitionBy), types);
  }

  private CsvFile csv(String text, Charset charset) throws IOException {
    return new CsvFile(
        Files.writeString(folder.resolve("my [1].csv"), text, charset), ',', charset);
  }

  private List<String> rows(String table) {
    spark.catalog().refreshTable(table);
    return spark.table(table).collectAsList().stream().map(row -> row.mkString("|")).toList();
  }
}
