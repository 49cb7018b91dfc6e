package io.saltload.source.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.entry;

import io.saltload.api.RowKeys;
import io.saltload.command.ErrorClassifier;
import io.saltload.job.Slice;
import io.saltload.ledger.Digests;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Problem;
import io.saltload.source.SharedTarget;
import io.saltload.source.SourceSlice;
import io.saltload.source.hive.HiveSource;
import io.saltload.testing.TestCluster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Timestamps with nine digits after the second, which Spark's own type cannot hold. */
class ExtraDigitsTest {
  private static final List<String> TIMES =
      List.of(
          "2026-12-30 07:00:00.123456789", "2026-12-30 07:00:00.123456001", "2026-12-30 07:00:01");
  private static final String SIX = "2026-12-30 07:00:00.123456";
  private static final TestCluster CLUSTER = TestCluster.get();

  @BeforeAll
  static void writeTables() throws IOException {
    List<List<Object>> rows =
        IntStream.range(0, TIMES.size())
            .mapToObj(id -> List.<Object>of(id, TIMES.get(id)))
            .toList();
    Files.write(
        file("textfile"), rows.stream().map(row -> row.get(0) + "\1" + row.get(1)).toList());
    ForeignParquet.write(
        file("parquet"),
        Map.of(
            "writer",
            "impala",
            "schema",
            "message m { optional int32 id; optional int96 t; }",
            "rows",
            rows));
    TypeDescription schema = TypeDescription.fromString("struct<id:int,t:timestamp>");
    try (Writer orc =
        OrcFile.createWriter(
            new org.apache.hadoop.fs.Path(file("orc").toUri()),
            OrcFile.writerOptions(new Configuration()).setSchema(schema))) {
      VectorizedRowBatch batch = schema.createRowBatch();
      for (String time : TIMES) {
        ((LongColumnVector) batch.cols[0]).vector[batch.size] = batch.size;
        ((TimestampColumnVector) batch.cols[1]).set(batch.size++, Timestamp.valueOf(time));
      }
      orc.addRowBatch(batch);
    }
  }

  private static Path file(String format) throws IOException {
    Path folder = Files.createDirectories(CLUSTER.folder().resolve("nine_" + format));
    CLUSTER.sql(
        "CREATE EXTERNAL TABLE nine_%s (id INT, t TIMESTAMP) STORED AS %1$s LOCATION '%s'"
            .formatted(format, folder));
    return folder.resolve("data");
  }

  private static List<String> times(String source) {
    HiveSource opened =
        HiveSource.open(CLUSTER.spark(), LoadedRows.job("UTC", source), Slice.WHOLE);
    return LoadedRows.of(opened, List.of(Slice.WHOLE), "UTC").stream()
        .sorted()
        .map(row -> row.split("\\|")[1])
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, t FROM nine_orc WHERE t >= '2026-12-30' AND to_date(t) < '2027-01-01'",
        "SELECT a.id, b.t AS renamed FROM nine_textfile a LEFT JOIN nine_parquet b ON a.id = b.id",
        "SELECT id, t FROM (SELECT *, row_number() OVER (PARTITION BY id ORDER BY id) n FROM (SELECT * FROM nine_orc UNION ALL SELECT * FROM nine_parquet)) WHERE n = 1"
      })
  void aColumnThatPassesUnchangedKeepsThem(String sql) {
    assertThat(times("sql: \"" + sql + "\"")).isEqualTo(TIMES);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, string(t) t FROM nine_orc",
        "SELECT id, max(t) t FROM nine_parquet GROUP BY id",
        "SELECT id, array(t) t FROM nine_textfile",
        "SELECT a.id, a.t FROM nine_orc a WHERE a.t IN (SELECT t FROM nine_parquet)"
      })
  void sqlThatWouldLoseThemIsRefusedUntilTheJobSaysSo(String sql) {
    String source = "sql: \"" + sql + "\"";

    Problem problem = ErrorClassifier.problems(catchThrowable(() -> times(source))).get(0);

    assertThat(problem.code()).isEqualTo(ErrorCode.EXTRA_DIGITS);
    assertThat(times(source + ", timestamp_digits: 6")).containsExactly(SIX, SIX, TIMES.get(2));
  }

  @ParameterizedTest
  @CsvSource({
    "orc, recursiveFileLookup true, ''",
    "parquet, pathGlobFilter '*', ''",
    "parquet, mergeSchema true, WHERE _metadata.file_size > 0"
  })
  void soAreColumnarFilesThatAreLeftToSpark(String format, String option, String where) {
    String table = "nine_left_" + option.split(" ")[0];
    CLUSTER.sql(
        "CREATE TABLE %s (id INT, t TIMESTAMP) USING %s OPTIONS (%s) LOCATION '%s'"
            .formatted(table, format, option, CLUSTER.folder().resolve("nine_" + format)));
    String source = "sql: \"SELECT id, t FROM %s %s\"".formatted(table, where);

    assertThat(ErrorClassifier.problems(catchThrowable(() -> times(source))))
        .map(Problem::code)
        .containsExactly(ErrorCode.EXTRA_DIGITS);
    assertThat(times(source + ", timestamp_digits: 6")).hasSize(TIMES.size());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "USING csv PARTITIONED BY (p)",
        "USING json PARTITIONED BY (p)",
        "STORED AS ORC PARTITIONED BY (t)",
        "USING parquet PARTITIONED BY (t)"
      })
  void soAreThoseThatOnlySparkReads(String storage) {
    String table = "nine_" + storage.replaceAll("\\W+", "_");
    String create =
        "CREATE TABLE %s (id INT, p INT, t %s) %s LOCATION '%s'"
            .formatted(table, "%s", storage, CLUSTER.folder().resolve(table));
    CLUSTER.sql(
        create.formatted("STRING"),
        "INSERT INTO %s (id, p, t) VALUES (0, 0, '%s'), (1, 1, '%s')"
            .formatted(table, TIMES.get(0), TIMES.get(2)),
        "DROP TABLE " + table,
        create.formatted("TIMESTAMP"),
        "MSCK REPAIR TABLE " + table);
    String source = "sql: \"SELECT id, t FROM " + table + "%s\"";

    for (String digits : List.of("", ", timestamp_digits: 9")) {
      assertThat(
              ErrorClassifier.problems(catchThrowable(() -> times(source.formatted("") + digits))))
          .map(Problem::code)
          .containsExactly(ErrorCode.EXTRA_DIGITS);
    }
    assertThat(times(source.formatted("") + ", timestamp_digits: 6"))
        .containsExactly(SIX, TIMES.get(2));
    assertThat(
            times(
                source.formatted(
                    storage.endsWith("(p)") ? " WHERE p = 1" : " WHERE second(t) = 1")))
        .containsExactly(TIMES.get(2));
  }

  @Test
  void soAreThoseThatADatabaseDeclares() throws SQLException {
    String url = "jdbc:derby:memory:nine;create=true";
    try (Connection derby = DriverManager.getConnection(url);
        Statement sql = derby.createStatement()) {
      sql.execute("CREATE TABLE times (id INT, t TIMESTAMP)");
      sql.execute("INSERT INTO times VALUES (0, '" + TIMES.get(0) + "')");
    }
    CLUSTER.sql("CREATE TABLE nine_jdbc USING jdbc OPTIONS (url '" + url + "', dbtable 'times')");

    assertThatThrownBy(() -> times("table: nine_jdbc")).hasMessageContaining("is declared with");
    assertThat(times("table: nine_jdbc, timestamp_digits: 6"))
        .singleElement()
        .asString()
        .endsWith(".123456");
  }

  @Test
  void cuttingThemMakesASliceStaleUnlessAnEarlierReleaseCutThemToo() {
    Function<String, SourceSlice> survey =
        digits ->
            HiveSource.open(
                    CLUSTER.spark(), LoadedRows.job("UTC", "table: nine_orc" + digits), Slice.WHOLE)
                .survey(List.of(Slice.WHOLE))
                .get(0);
    String version = survey.apply("").version();
    SourceSlice cut = survey.apply(", timestamp_digits: 6");

    assertThat(Digests.of("", version).matches(cut)).isFalse();
    assertThat(new Digests(2, "", version).matches(cut)).isTrue();
  }

  @Test
  void aKeyChangesOnlyWhenTheJobSaysSo() throws IOException {
    SharedTarget target = new SharedTarget("nine_digits");
    String key = "{column: id}, {column: t}";

    target
        .command("UTC", "table: nine_orc", key, "run")
        .fails(3, "EXTRA_DIGITS", "column t of default.nine_orc", "HBase was not changed");
    target.command("UTC", "table: nine_orc, timestamp_digits: 6", key, "run").exits(0);
    assertThat(target.rows()).containsKey("0/" + SIX);

    String nine = "table: nine_orc, timestamp_digits: 9";
    target.command("UTC", nine, key, "run").exits(0);
    assertThat(target.rows())
        .containsOnlyKeys("0/" + TIMES.get(0), "1/" + TIMES.get(1), "2/" + TIMES.get(2));
    assertThat(target.rows().values()).map(cells -> cells.get("t")).isEqualTo(TIMES);
    target.command("UTC", nine, "{column: t, descending: true}", "plan").fails(2, "SSSSSSSSS");
  }

  @Test
  void theyDecideBetweenDuplicatesAndAKeyOfDaysDoesNotNeedThem() throws IOException {
    SharedTarget target = new SharedTarget("nine_ranked", "duplicates: {keep_highest: [t]}");

    target
        .command(
            "UTC", "table: nine_parquet, where: id < 2", "{column: t, format: yyyyMMdd}", "run")
        .exits(0);

    assertThat(target.rows())
        .containsExactly(entry("20261230", Map.of("id", "0", "t", TIMES.get(0))));
  }

  @Test
  void readersBuildKeysWithThemOnlyForSuchAJob() {
    Function<String, RowKeys> keys =
        digits ->
            RowKeys.read(
                "job.yaml",
                new ByteArrayInputStream(
                    "{name: j, source: {table: t, types: {t: timestamp}%s}, rowkey: {parts: [t]}, target: {table: t, families: {d: [a]}}}"
                        .formatted(digits)
                        .getBytes(UTF_8)));
    RowKeys nine = keys.apply(", timestamp_digits: 9");

    byte[] key = nine.lookup().where("t", TIMES.get(0)).key();

    assertThat(key).asString(UTF_8).isEqualTo(TIMES.get(0));
    assertThat(nine.decode(key))
        .containsEntry("t", Instant.parse("2026-12-30T07:00:00.123456789Z"));
    assertThatThrownBy(() -> keys.apply("").lookup().where("t", TIMES.get(0)))
        .hasMessageContaining("timestamp_digits");
  }
}
