package io.saltload.source.hive;

import static io.saltload.source.hive.Sources.CLUSTER;
import static io.saltload.source.hive.Sources.EIGHT;
import static io.saltload.source.hive.Sources.HOURLY;
import static io.saltload.source.hive.Sources.SEVEN;
import static io.saltload.source.hive.Sources.assertRefused;
import static io.saltload.source.hive.Sources.folder;
import static io.saltload.source.hive.Sources.keys;
import static io.saltload.source.hive.Sources.moveFiles;
import static io.saltload.source.hive.Sources.open;
import static io.saltload.source.hive.Sources.survey;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.job.Slice;
import io.saltload.problem.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TimeZone;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.serde2.io.DateWritable;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StorageTest {
  private static final String SEVEN_PARTITION = " PARTITION (d = '20261230', h = '07') ";

  @ParameterizedTest
  @ValueSource(strings = {"orc", "parquet", "textfile"})
  void readsTheSubfoldersThatTezWritesForAUnion(String format) throws IOException {
    String table = "tez_" + format;
    Path partition = folder(table + "/d=20261230/h=07");
    CLUSTER.sql(
        "CREATE TABLE %s (k STRING) PARTITIONED BY (d STRING, h STRING) STORED AS %s"
            .formatted(table, format),
        "CREATE VIEW %1$s_view AS SELECT * FROM %1$s".formatted(table),
        "INSERT INTO " + table + " VALUES ('a', '20261230', '07'), ('b', '20261230', '07')");
    moveFiles(partition, partition.resolve("HIVE_UNION_SUBDIR_1"));
    CLUSTER.sql("INSERT INTO " + table + SEVEN_PARTITION + "VALUES ('c'), ('d'), ('e')");
    moveFiles(partition, partition.resolve("HIVE_UNION_SUBDIR_2"));
    CLUSTER.sql(
        "INSERT INTO " + table + " VALUES ('f', '20261230', '07'), ('g', '20261230', '08')");

    for (String definition :
        List.of(
            "table: " + table + ", " + HOURLY,
            "table: " + table + "_view, " + HOURLY,
            "slice: hourly, sql: \"SELECT k FROM "
                + table
                + " WHERE d = '${date}' AND h = '${hour}'\"")) {
      HiveSource source = open(definition);
      assertThat(keys(source, SEVEN, EIGHT))
          .containsExactlyInAnyOrder("a@0", "b@0", "c@0", "d@0", "e@0", "f@0", "g@1");
    }
  }

  @Test
  void readsSubfoldersOfAnUnpartitionedTableButNotHiddenOnes() throws IOException {
    CLUSTER.sql("CREATE TABLE flat STORED AS ORC AS SELECT 'staged' AS k");
    moveFiles(folder("flat"), folder("flat/.hive-staging"));
    CLUSTER.sql("INSERT INTO flat VALUES ('a')");
    moveFiles(folder("flat"), folder("flat/1/2"));

    assertThat(keys(open("table: flat"), Slice.WHOLE)).containsExactly("a@0");
  }

  /** Changes the metastore's record as Hive would, without Spark's own notes. */
  private static void alterInHive(String name, Consumer<Table> change) {
    try {
      IMetaStoreClient metastore = Sources.metastore();
      Table table = metastore.getTable("default", name);
      change.accept(table);
      metastore.alter_table("default", name, table);
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void refusesSubfoldersThatNoReaderGetsRight() throws IOException {
    CLUSTER.sql(
        "CREATE TABLE using_orc USING orc AS SELECT 'a' AS k",
        "CREATE TABLE deltas STORED AS ORC AS SELECT 'a' AS k");
    moveFiles(folder("using_orc"), folder("using_orc/1"));
    moveFiles(folder("deltas"), folder("deltas/delta_0000001_0000001_0000"));

    assertRefused(
        () -> keys(open("table: using_orc"), Slice.WHOLE),
        ErrorCode.UNREADABLE_SOURCE,
        "default.using_orc",
        "STORED AS");
    assertRefused(
        () -> keys(open("table: deltas"), Slice.WHOLE),
        ErrorCode.UNREADABLE_SOURCE,
        "delta_0000001");
  }

  @Test
  void asksForANewerClientWhereverATransactionalTableIs() {
    CLUSTER.sql(
        "CREATE TABLE acid (k STRING) CLUSTERED BY (k) INTO 2 BUCKETS STORED AS ORC"
            + " TBLPROPERTIES ('transactional' = 'true')",
        "CREATE VIEW acid_view AS SELECT k FROM acid");

    for (String definition :
        List.of(
            "table: acid",
            "table: acid_view",
            "sql: WITH w AS (SELECT k FROM acid) SELECT k FROM w",
            "sql: SELECT 'a' AS k WHERE 'a' NOT IN (SELECT k FROM acid_view)")) {
      assertRefused(
          () -> open(definition),
          ErrorCode.UNREADABLE_SOURCE,
          "default.acid is transactional",
          "spark.sql.hive.metastore.version=3.1.3",
          "spark.sql.hive.metastore.jars");
    }
  }

  @Test
  void refusesATableOfSparksThatHiveHasMovedOrWidened() {
    CLUSTER.sql("CREATE TABLE sparks USING parquet AS SELECT 'a' AS k");
    assertThat(keys(open("table: sparks"), Slice.WHOLE)).containsExactly("a@0");
    Path elsewhere = folder("sparks_moved");

    alterInHive("sparks", table -> table.getSd().setLocation(elsewhere.toUri().toString()));
    assertRefused(
        () -> open("table: sparks"), ErrorCode.UNREADABLE_SOURCE, "sparks_moved", "SET LOCATION");
    CLUSTER.sql(
        "ALTER TABLE sparks SET LOCATION '" + elsewhere + "'", "INSERT INTO sparks VALUES ('b')");
    assertThat(keys(open("table: sparks"), Slice.WHOLE)).containsExactly("b@0");

    alterInHive("sparks", table -> table.getSd().addToCols(new FieldSchema("n", "int", null)));
    assertRefused(() -> open("table: sparks"), ErrorCode.UNREADABLE_SOURCE, "n:int", "STORED AS");
  }

  @Test
  void refusesATableThatOnlySparkCanReadOnceHiveHasMovedIt() {
    CLUSTER.sql(
        "CREATE TABLE sparks_json USING json AS SELECT 'a' AS k",
        "CREATE TABLE sparks_external USING json LOCATION '" + folder("sparks_json") + "'");
    assertThat(keys(open("table: sparks_json"), Slice.WHOLE)).containsExactly("a@0");
    assertThat(keys(open("table: sparks_external"), Slice.WHOLE)).containsExactly("a@0");

    String elsewhere = folder("json_moved").toUri().toString();
    alterInHive("sparks_external", table -> table.getSd().setLocation(elsewhere));

    assertRefused(() -> open("table: sparks_external"), ErrorCode.UNREADABLE_SOURCE, "json_moved");
  }

  @Test
  void refusesTablesWhoseRowsComeFromAnotherSystem() {
    CLUSTER.sql(
        "CREATE TABLE handled (k STRING) STORED AS TEXTFILE",
        "CREATE TABLE frozen (k STRING) STORED AS TEXTFILE");
    String handler = "org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler";
    alterInHive("handled", table -> table.putToParameters("storage_handler", handler));
    alterInHive("frozen", table -> table.putToParameters("table_type", "ICEBERG"));

    assertRefused(() -> open("table: handled"), ErrorCode.UNREADABLE_SOURCE, handler);
    assertRefused(() -> open("table: frozen"), ErrorCode.MISSING_CLASS, "iceberg-spark-runtime");
  }

  @Test
  void aJoinPrunesPartitionsOfSeveralLayoutsAtRunTime() {
    CLUSTER.sql(
        "CREATE TABLE facts (k STRING) PARTITIONED BY (shop INT) STORED AS PARQUET",
        "INSERT INTO facts VALUES ('a', 1), ('b', 2)",
        "ALTER TABLE facts ADD COLUMNS (n INT)",
        "INSERT INTO facts VALUES ('c', 7, 2), ('d', 8, 3)",
        "CREATE TABLE shops STORED AS TEXTFILE AS SELECT 2 AS id, 'open' AS state");
    String sql =
        "SELECT concat_ws(':', k, n) AS k FROM facts JOIN shops ON shop = id WHERE state = 'open'"
            + " AND EXISTS (SELECT 1 FROM facts other WHERE other.shop = facts.shop - 1)";

    assertThat(keys(open("sql: \"" + sql + "\""), Slice.WHOLE))
        .containsExactlyInAnyOrder("b@0", "c:7@0");
  }

  @Test
  void readsOldDatesThatTheHiveInsideSparkWroteWhateverTheSiteSays() {
    TimeZone machine = TimeZone.getDefault();
    var settings = CLUSTER.spark().conf();
    try {
      TimeZone.setDefault(TimeZone.getTimeZone("Asia/Shanghai"));
      settings.set("spark.sql.session.timeZone", "Asia/Shanghai");
      settings.set("spark.sql.hive.convertMetastoreParquet", false);
      settings.set("spark.sql.parquet.int96RebaseModeInRead", "EXCEPTION");
      // Hive's writer keeps the zone that an earlier test's task had on the same thread.
      CLUSTER
          .spark()
          .udf()
          .register(
              "in_new_zone",
              (UDF1<Long, Boolean>)
                  id -> {
                    for (String field : List.of("LOCAL_TIMEZONE", "LOCAL_CALENDAR")) {
                      ((ThreadLocal<?>) FieldUtils.readStaticField(DateWritable.class, field, true))
                          .remove();
                    }
                    return true;
                  },
              DataTypes.BooleanType);
      String times = "0001-01-01 1900-01-01 00:00:00 1000-06-01 12:00:00";
      for (String format : List.of("parquet", "orc", "avro")) {
        CLUSTER.sql(
            "CREATE TABLE old_%1$s STORED AS %1$s AS SELECT DATE'0001-01-01' AS d,"
                    .formatted(format)
                + " TIMESTAMP'1900-01-01 00:00:00' AS t, TIMESTAMP'1000-06-01 12:00:00' AS u"
                + " FROM range(0, 1, 1, 1) WHERE in_new_zone(id)");
        String sql = "sql: \"SELECT concat_ws(' ', d, t, u) AS k FROM old_" + format + "\"";

        assertThat(keys(open(sql, "Asia/Shanghai"), Slice.WHOLE))
            .as(format)
            .containsExactly(times + "@0");
      }
    } finally {
      TimeZone.setDefault(machine);
      Stream.of("session.timeZone", "hive.convertMetastoreParquet", "parquet.int96RebaseModeInRead")
          .forEach(name -> settings.unset("spark.sql." + name));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"orc", "parquet"})
  void ordinaryFilesKeepTheVectorisedReaderAndItsFilters(String format) {
    CLUSTER.sql(
        "CREATE TABLE fast_%1$s STORED AS %1$s AS SELECT 'a' AS k, 1 AS n".formatted(format));
    HiveSource source = open("table: fast_" + format + ", where: n = 1");

    assertThat(source.rows(survey(source, Slice.WHOLE)).queryExecution().executedPlan().toString())
        .contains("FileScan " + format, "Batched: true", "EqualTo(n,1)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"textfile", "sequencefile", "rcfile", "avro", "orc"})
  void aFileThatIsCutIntoManyTasksGivesEachRowOnce(String format) {
    String table = "split_" + format;
    // The old date sends ORC to the decoder that is not Spark's.
    CLUSTER.sql(
        "CREATE TABLE %s STORED AS %s AS SELECT md5(string(id)) AS k, DATE'1000-01-01' AS d"
                .formatted(table, format)
            + " FROM range(0, 5000, 1, 1)");
    boolean text = format.equals("textfile");
    if (text) {
      CLUSTER.sql("ALTER TABLE split_textfile SET TBLPROPERTIES ('skip.header.line.count' = '2')");
    }
    CLUSTER.spark().conf().set("spark.sql.files.maxPartitionBytes", 30_000);
    try {
      HiveSource source = open("table: " + table);
      var rows = source.read(source.survey(List.of(Slice.WHOLE)), source.schema());

      assertThat(rows.getNumPartitions()).isGreaterThan(2);
      assertThat(rows.map(row -> row.getString(0)).collect())
          .containsExactlyElementsOf(
              IntStream.range(text ? 2 : 0, 5000)
                  .mapToObj(i -> DigestUtils.md5Hex("" + i))
                  .toList());
    } finally {
      CLUSTER.spark().conf().unset("spark.sql.files.maxPartitionBytes");
    }
  }

  @Test
  void aCorruptFileFailsItsOwnSliceWhateverTheSessionSays() throws IOException {
    CLUSTER.sql(
        "CREATE TABLE corrupt (k STRING) PARTITIONED BY (d STRING, h STRING) STORED AS ORC",
        "INSERT INTO corrupt VALUES ('a', '20261230', '07'), ('b', '20261230', '08')");
    Files.writeString(folder("corrupt/d=20261230/h=08/000001_0"), "not an ORC file at all");
    CLUSTER.spark().conf().set("spark.sql.files.ignoreCorruptFiles", true);
    try {
      HiveSource source = open("table: corrupt, " + HOURLY);

      assertThat(keys(source, SEVEN, Slice.ofId("2026-12-31T08"))).containsExactly("a@0");
      assertThatThrownBy(() -> keys(source, EIGHT)).hasStackTraceContaining("000001_0");
    } finally {
      CLUSTER.spark().conf().unset("spark.sql.files.ignoreCorruptFiles");
    }
  }
}
