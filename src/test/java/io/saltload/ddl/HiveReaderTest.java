package io.saltload.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Cli;
import io.saltload.testing.TestCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.hbase.HBaseSerDe;
import org.apache.hadoop.hive.hbase.ResultWritable;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.ql.parse.ParseDriver;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hive's parser takes what {@code ddl} prints, and Hive's HBaseSerDe reads the loaded table. */
class HiveReaderTest {
  @TempDir Path folder;

  @Test
  void readsEveryTypeAsText() throws Exception {
    String job = Samples.job(folder, "parts: id", target("hive_text", "families: {d: '*'}"));

    assertThat(loadAndRead(job))
        .containsExactlyInAnyOrderElementsOf(
            Samples.query(
                "SELECT id, id, flag, tiny, small, medium, big, single, dbl, price, huge, str, vc,"
                    + " rtrim(ch), bin, day, ms, us, arr, tags, rec FROM readers.samples"));
  }

  @Test
  void readsBinaryCellsAndKeysNextToText() throws Exception {
    String columns = "flag, tiny, small, medium, big, single, dbl, str, bin, arr, tags, rec";
    String families = "{d: [%s], e: [{column: price, encoding: text}]}".formatted(columns);
    String job =
        Samples.job(
            folder,
            "parts: {column: id, encoding: hive-binary}",
            target("hive_binary", "encoding: hive-binary, families: " + families));

    assertThat(loadAndRead(job))
        .containsExactlyInAnyOrderElementsOf(
            Samples.query(
                "SELECT id, %s FROM readers.samples"
                    .formatted(columns.replace("dbl,", "dbl, price,"))));
  }

  @Test
  void readsBytesAndTheEmptyQualifier() throws Exception {
    String columns = "flag, small, medium, big, single, dbl, str, bin";
    String job =
        Samples.job(
            folder,
            "parts: {column: id, encoding: bytes}",
            target(
                "hive_bytes",
                "encoding: bytes, families: {d: [%s], e: [{column: medium, name: ''}]}"
                    .formatted(columns)));

    assertThat(loadAndRead(job))
        .containsExactlyInAnyOrderElementsOf(
            Samples.query(
                "SELECT id, flag, small, medium, if(medium IS NULL, map(), map('', medium)), big, single, dbl, str, bin FROM readers.samples"));
  }

  @Test
  void readsFamiliesAsMapsAndQualifiersWithQuotes() throws Exception {
    String families =
        "{t: {entries: tags}, b: {entries: tags, encoding: hive-binary},"
            + " d: [{column: str, name: 'it''s; \\ ${x} 名'}, {column: big, encoding: hbase-spark}]}";
    String job =
        Samples.job(
            folder,
            "separator: '\\004', parts: [{text: k}, id]",
            target("readers:hive_maps", "families: " + families));

    assertThat(loadAndRead(job))
        .containsExactlyInAnyOrderElementsOf(
            Samples.query(
                "SELECT concat('k\\004', id), big, str, coalesce(tags, map()),"
                    + " coalesce(tags, map()) FROM readers.samples"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"N/A", "\\N"})
  void readsTheTextForNullAsNull(String text) throws Exception {
    String columns = "flag, big, price, vc, day";
    String job =
        Samples.job(
            folder,
            "parts: id",
            target(
                "hive_null" + text.length(),
                "if_null: '%s', families: {d: [%s]}".formatted(text, columns)));

    assertThat(loadAndRead(job))
        .containsExactlyInAnyOrderElementsOf(
            Samples.query("SELECT id, " + columns + " FROM readers.samples"));
  }

  private static String target(String table, String rest) {
    return "table: '%s', create: {regions: 1}, %s".formatted(table, rest);
  }

  private static List<Object> loadAndRead(String job) throws Exception {
    TestCluster cluster = TestCluster.get();
    Cli.run("run", job).exits(0);
    Properties definition = parse(Samples.ddl(job, "hive"));
    HBaseSerDe serde = new HBaseSerDe();
    serde.initialize(new Configuration(), definition);

    List<Object> rows = new ArrayList<>();
    TableName name = TableName.valueOf(definition.getProperty("hbase.table.name"));
    try (Table table = cluster.hbase().getTable(name);
        ResultScanner results = table.getScanner(new Scan())) {
      for (Result result : results) {
        Object lazy = serde.deserialize(new ResultWritable(result));
        Object row =
            ObjectInspectorUtils.copyToStandardJavaObject(lazy, serde.getObjectInspector());
        rows.add(Plain.of(row, HiveReaderTest::unwrap));
      }
    }
    return rows;
  }

  /** The properties that Hive's metastore would give the SerDe. */
  private static Properties parse(String ddl) throws Exception {
    Properties properties = new Properties();
    collect(new ParseDriver().parse(ddl.strip().replaceFirst(";$", "")), properties);
    return properties;
  }

  private static void collect(ASTNode node, Properties properties) throws Exception {
    if (node.getType() == HiveParser.TOK_TABLEPROPERTY) {
      properties.put(
          BaseSemanticAnalyzer.unescapeSQLString(node.getChild(0).getText()),
          BaseSemanticAnalyzer.unescapeSQLString(node.getChild(1).getText()));
    } else if (node.getType() == HiveParser.TOK_TABCOLLIST) {
      List<FieldSchema> columns = BaseSemanticAnalyzer.getColumns(node, true);
      properties.put(
          "columns", columns.stream().map(FieldSchema::getName).collect(Collectors.joining(",")));
      properties.put(
          "columns.types",
          columns.stream().map(FieldSchema::getType).collect(Collectors.joining(":")));
    } else {
      for (int i = 0; i < node.getChildCount(); i++) {
        collect((ASTNode) node.getChild(i), properties);
      }
    }
  }

  private static Object unwrap(Object value) {
    if (value instanceof HiveDecimal decimal) {
      return decimal.bigDecimalValue();
    }
    if (value instanceof HiveChar padded) {
      return padded.getStrippedValue();
    }
    return value instanceof HiveVarchar text ? text.getValue() : value;
  }
}
