package io.saltload.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Cli;
import io.saltload.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** hbase-spark's data source reads the loaded table by the catalog that {@code ddl} prints. */
class SparkReaderTest {
  @TempDir Path folder;

  @Test
  void readsEveryTypeThatItHas() throws IOException {
    String columns = "flag, tiny, small, medium, big, single, dbl, str, vc, ch, bin, day, ms";
    String job =
        Samples.job(
            folder,
            "parts: {column: id, encoding: hbase-spark}",
            "table: 'readers:spark', encoding: hbase-spark, create: {regions: 1},"
                + " families: {d: [%s]}".formatted(columns));

    assertThat(loadAndRead(job, "id, " + columns))
        .containsExactlyInAnyOrderElementsOf(
            Samples.query(
                "SELECT id, %s FROM readers.samples"
                    .formatted(columns.replace("ch,", "rtrim(ch),"))));
  }

  @Test
  void readsBytesAndTheEmptyQualifier() throws IOException {
    String columns = "flag, small, medium, single, dbl, str, bin, day, ms";
    String job =
        Samples.job(
            folder,
            "parts: {column: id, encoding: bytes}",
            "table: spark_bytes, encoding: bytes, create: {regions: 1}, families: {d: [%s, {column: big, name: ''}]}"
                .formatted(columns));

    assertThat(loadAndRead(job, "id, big, " + columns))
        .containsExactlyInAnyOrderElementsOf(
            Samples.query("SELECT id, big, %s FROM readers.samples".formatted(columns)));
    assertThat(
            Cli.run("scan", job, "id=42", "--format", "csv", "--columns", "big,medium")
                .exits(0)
                .out()
                .lines())
        .containsExactly("big,medium", "9000000000,42");
  }

  @Test
  void readsTextCellsAsStringsAndAKeyWithZeroBytesWhole() throws IOException {
    String job =
        Samples.job(
            folder,
            "separator: '\\000', parts: [id, str]",
            "table: spark_text, create: {regions: 1}, families: {d: [str,"
                + " {column: big, name: '\"\\'}, {column: medium, encoding: hive-binary}]}");

    assertThat(loadAndRead(job, "rowkey, str, big, medium"))
        .containsExactlyInAnyOrderElementsOf(
            Samples.query(
                "SELECT binary(concat(id, '\\000', str)), str, string(big), medium"
                    + " FROM readers.samples"));
  }

  private static List<Object> loadAndRead(String job, String columns) {
    TestCluster cluster = TestCluster.get();
    Cli.run("run", job).exits(0);
    return cluster
        .spark()
        .read()
        .format("org.apache.hadoop.hbase.spark")
        .option("catalog", Samples.ddl(job, "spark"))
        .option("hbase.spark.use.hbasecontext", false)
        .option("hbase.spark.pushdown.columnfilter", false)
        .load()
        .selectExpr(columns.split(", "))
        .collectAsList()
        .stream()
        .map(SparkRows::plain)
        .toList();
  }
}
