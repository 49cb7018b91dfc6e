package io.saltload.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.cell.Encoding;
import io.saltload.job.JobText;
import io.saltload.testing.Cli;
import io.saltload.testing.TestCluster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A service gets Spark's own values back from the cells that a stock client reads. */
class RowValuesTest {
  private static final TestCluster CLUSTER = TestCluster.get();

  @BeforeAll
  static void createSource() {
    CLUSTER.sql(
        """
        CREATE TABLE row_values STORED AS ORC AS SELECT * FROM VALUES
          (1L, true, -7Y, 300S, -70000, 1.5F, -2.25D, CAST(-12.5 AS DECIMAL(9,3)), '茶', X'00FF', DATE '1969-07-20',
            TIMESTAMP '2026-12-30 07:00:00.123Z', array(1, 2), map('x', 1, 'y', 2)),
          (2L, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'only', NULL, NULL, NULL, NULL, NULL)
        AS t(id, b, y, s, i, f, d, dec, str, bin, day, ts, list, tags)""");
  }

  private static RowKeys keys(String yaml) {
    return RowKeys.read("job.yaml", new ByteArrayInputStream(yaml.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @EnumSource
  void valuesAreThoseOfTheSource(Encoding encoding, @TempDir Path folder) throws IOException {
    Dataset<Row> source = CLUSTER.spark().table("row_values");
    if (encoding == Encoding.PHOENIX) {
      source = source.drop("list", "tags");
    }
    List<String> asText =
        switch (encoding) {
          case HIVE_BINARY -> List.of("dec", "day", "ts");
          case HBASE_SPARK -> List.of("dec", "list");
          default -> List.of("list");
        };
    String yaml =
        """
        name: values
        zone: Asia/Shanghai
        source: {table: row_values, types: {%s}}
        rowkey: {parts: [id]}
        target: {table: values_%s, encoding: %s, families: {d: %s%s}, create: {regions: 1}}
        work_dir: %s
        """
            .formatted(
                Stream.of(source.schema().fields())
                    .map(it -> it.name() + ": '" + it.dataType().simpleString() + "'")
                    .collect(Collectors.joining(", ")),
                encoding.name(),
                encoding,
                Stream.of(source.drop("id", "tags").columns())
                    .map(
                        name ->
                            asText.contains(name) ? "{column: " + name + ", encoding: text}" : name)
                    .toList(),
                encoding == Encoding.PHOENIX ? "" : ", t: {entries: tags}",
                folder.resolve("work"));
    Cli.run("run", Files.writeString(folder.resolve("job.yaml"), yaml).toString()).exits(0);
    RowKeys keys = keys(yaml);

    try (Table table = CLUSTER.hbase().getTable(TableName.valueOf(keys.table()))) {
      for (Row row : source.collectAsList()) {
        Result stored = table.get(new Get(keys.lookup().where("id", row.get(0)).key()));
        Map<String, Object> values = keys.values(stored.getRow(), stored.getNoVersionMap());
        assertThat(values).containsOnlyKeys(source.columns());
        values.forEach(
            (name, value) ->
                assertThat(value).as(name).isEqualTo(plain(row, row.fieldIndex(name))));
      }
    }
  }

  private static Object plain(Row row, int at) {
    if (row.isNullAt(at)) {
      return null;
    }
    return switch (row.schema().fields()[at].dataType().typeName()) {
      case "date" -> row.getDate(at).toLocalDate();
      case "timestamp" -> row.getTimestamp(at).toInstant();
      case "array" -> new ArrayList<>(row.getList(at));
      case "map" -> new HashMap<>(row.getJavaMap(at));
      default -> row.get(at);
    };
  }

  @Test
  void aTextForNullAnEmptyQualifierAndAForeignCell() {
    String yaml =
        JobText.yaml(
            "table: t, types: {id: string, n: int, s: string}",
            "parts: [id]",
            "table: t, encoding: bytes, families: {d: [{column: n, name: ''}, {column: s, if_null: none}]}");
    byte[] key = Bytes.toBytes("k");
    byte[] family = Bytes.toBytes("d");

    assertThat(
            keys(yaml)
                .values(
                    key,
                    Map.of(
                        family,
                        Map.of(
                            new byte[0],
                            Bytes.toBytes(7),
                            Bytes.toBytes("s"),
                            Bytes.toBytes("none"),
                            key,
                            key))))
        .containsOnlyKeys("id", "n", "s")
        .containsEntry("id", "k")
        .containsEntry("n", 7)
        .containsEntry("s", null);
    assertThatThrownBy(() -> keys(yaml).values(key, Map.of(family, Map.of(new byte[0], key))))
        .hasMessageContaining("no value of n");
    assertThatThrownBy(() -> keys(yaml.replace("n: int, ", "")).values(key, Map.of()))
        .hasMessageContaining("type of n");
  }
}
