package io.saltload.source.lake;

import static io.saltload.source.hive.Sources.keys;
import static io.saltload.source.hive.Sources.survey;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.job.Slice;
import io.saltload.sandbox.EmbeddedHive;
import io.saltload.source.SharedTarget;
import io.saltload.source.SourceSlice;
import io.saltload.source.hive.HiveSource;
import io.saltload.source.hive.SiteExtension;
import io.saltload.source.hive.Sources;
import io.saltload.testing.Cli;
import io.saltload.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.encryption.EncryptedInputFile;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Iceberg and Delta tables, through their own Spark runtimes. */
@Tag("sources")
class LakeTablesIT {
  private static final Slice FIRST = Slice.ofId("2026-12-01");
  private static final Slice SECOND = Slice.ofId("2026-12-02");
  private static final Slice THIRD = Slice.ofId("2026-12-03");
  private static final String KEY = "{column: k}, {slice: yyyyMMdd}";
  private static final SiteExtension SITE = new SiteExtension();
  private static SparkSession spark;

  @BeforeAll
  static void startSpark() {
    Path folder = TestCluster.get().folder();
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", "2")
            .config("spark.databricks.delta.snapshotPartitions", "1")
            .config(
                "spark.sql.extensions",
                "io.delta.sql.DeltaSparkSessionExtension,"
                    + "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
            .config(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .config("spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog")
            .config("spark.sql.catalog.ice.type", "hadoop")
            .config("spark.sql.catalog.ice.cache-enabled", "false")
            .config("spark.sql.catalog.ice.warehouse", folder.resolve("iceberg").toString());
    EmbeddedHive.sparkSettings(folder.resolve("hive")).forEach(builder::config);
    spark = builder.withExtensions(SITE::install).getOrCreate();
  }

  private static void create(String table, String format, String properties) {
    spark.sql(
        "CREATE TABLE %s (k STRING, n INT, d STRING) USING %s PARTITIONED BY (d) TBLPROPERTIES (%s)"
            .formatted(table, format, properties));
    spark.sql(
        "INSERT INTO %s SELECT /*+ COALESCE(1) */ * FROM VALUES".formatted(table)
            + " ('a', 1, '20261201'), ('b', 2, '20261201'), ('c', 3, '20261202')");
  }

  private static HiveSource open(String source) {
    return Sources.open(spark, source, "Asia/Shanghai", "n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ice.db.rewritten | iceberg | 'write.delete.mode' = 'copy-on-write'
          ice.db.positions | iceberg | 'write.delete.mode' = 'merge-on-read', 'format-version' = '2'
          ice.db.vectors   | iceberg | 'write.delete.mode' = 'merge-on-read', 'format-version' = '3'
          delta_rewritten  | delta   | 'delta.columnMapping.mode' = 'name'
          delta_vectors    | delta   | 'delta.enableDeletionVectors' = 'true'
          """)
  void aLateDayWaitsAndADeleteMakesOnlyItsDayStale(String table, String format, String properties)
      throws IOException {
    create(table, format, properties);
    SharedTarget target = new SharedTarget(table.replace('.', '_'));
    String source = "table: " + table + ", slice: {d: yyyyMMdd}";
    String[] backfill = {"backfill", "--from", "2026-12-01", "--to", "2026-12-02", "--batch", "1"};

    target.command("UTC", source, KEY, "run", "--slice", "2026-12-03").fails(4, "d=20261203");
    target.command("UTC", source, KEY, backfill).exits(0);
    assertThat(target.rows()).containsOnlyKeys("a/20261201", "b/20261201", "c/20261202");
    String second = survey(open(source), SECOND).version();

    spark.sql("DELETE FROM " + table + " WHERE k = 'b'");
    target.command("UTC", source, KEY, backfill).exits(0);

    assertThat(target.rows()).containsOnlyKeys("a/20261201", "c/20261202");
    assertThat(open(source).survey(List.of(FIRST, SECOND)).get(1).version()).isEqualTo(second);
  }

  @Test
  void aDayThatADeleteHasEmptiedIsNotTakenForOneThatAgedOut() throws IOException {
    create("ice.db.emptied", "iceberg", "'format-version' = '2'");
    SharedTarget target = new SharedTarget("ice_db_emptied");
    String source = "table: ice.db.emptied, slice: {d: yyyyMMdd}";
    String[] backfill = {"backfill", "--from", "2026-12-01", "--to", "2026-12-02"};
    target.command("UTC", source, KEY, backfill).exits(0);

    spark.sql("DELETE FROM ice.db.emptied WHERE d = '20261202'");

    target.command("UTC", source, KEY, backfill).fails(4, "SOURCE_GONE", "saltload unload");
    target.command("UTC", source, KEY, "unload", "--slice", "2026-12-02").exits(0);
    target.command("UTC", source, KEY, backfill).exits(0);
    assertThat(target.rows()).containsOnlyKeys("a/20261201", "b/20261201");
  }

  @ParameterizedTest
  @CsvSource({"ice.db.held, iceberg", "delta_held, delta"})
  void aCommandSeesOneSnapshotThroughTablesViewsAndSql(String table, String format) {
    create(table, format, "'acme.owner' = 'sales'");
    spark.sql("CREATE VIEW %s_view AS SELECT * FROM %s".formatted(format, table));
    List<HiveSource> sources =
        List.of(
            open("table: " + table + ", slice: {d: yyyyMMdd}"),
            open("table: " + format + "_view, slice: {d: yyyyMMdd}"),
            open(
                "slice: daily, sql: \"SELECT k, n FROM %1$s WHERE d = '${date}' AND k IN (SELECT k FROM %1$s)\""
                    .formatted(table)));
    List<String> versions =
        sources.stream().map(source -> survey(source, FIRST).version()).toList();

    spark.sql("INSERT OVERWRITE " + table + " VALUES ('z', 9, '20261201'), ('y', 8, '20261203')");

    assertThat(sources).map(source -> survey(source, FIRST).version()).isEqualTo(versions);
    for (HiveSource source : sources) {
      assertThat(keys(source, FIRST, SECOND)).containsExactlyInAnyOrder("a@0", "b@0", "c@1");
    }
    assertThat(survey(sources.get(0), THIRD).ready()).isFalse();
    assertThat(keys(open("table: " + table + ", slice: {d: yyyyMMdd}"), FIRST))
        .containsExactly("z@0");
  }

  @ParameterizedTest
  @CsvSource({"ice.db.filtered, iceberg", "delta_filtered, delta"})
  void aDayWithoutMatchingRowsIsReadyAndCanBeWaitedFor(String table, String format) {
    create(table, format, "'acme.owner' = 'sales'");
    HiveSource source = open("table: " + table + ", slice: {d: yyyyMMdd}, where: n > 2");
    HiveSource waiting =
        open(
            "slice: daily, sql: 'SELECT ${date} AS k, 2 AS n', wait_for: ['%s/d=${date}']"
                .formatted(table));
    String before = survey(source, SECOND).version();

    for (HiveSource either : List.of(source, waiting)) {
      assertThat(either.survey(List.of(FIRST, SECOND, THIRD)))
          .map(SourceSlice::ready)
          .containsExactly(true, true, false);
    }
    assertThat(keys(source, FIRST, SECOND)).containsExactly("c@1");

    spark.sql("ALTER TABLE " + table + " ADD COLUMNS (added INT)");
    HiveSource widened = open("table: " + table + ", slice: {d: yyyyMMdd}, where: n > 2");
    assertThat(survey(widened, SECOND).version()).isEqualTo(before);
    assertThat(widened.rows(survey(widened, SECOND)).first().isNullAt(3)).isTrue();
    assertThat(survey(widened, SECOND).format1Version()).hasSize(32);
  }

  @ParameterizedTest
  @CsvSource({"ice.db.first_job, iceberg", "default.delta_first_job, delta"})
  void initFindsTheDailyPartitions(String table, String format) {
    create(table, format, "'acme.owner' = 'sales'");

    assertThat(Cli.run("init", table).exits(0).out()).contains("table: " + table, "d: yyyyMMdd");
  }

  @Test
  void aDeltaTableIsHeldUnderItsNameSoThatItsGrantsApply() {
    create("delta_denied", "delta", "'acme.owner' = 'sales'");
    SITE.denials.put("delta_denied", () -> new RuntimeException("Permission denied"));

    new SharedTarget("delta_denied")
        .command(
            "UTC", "table: delta_denied, slice: {d: yyyyMMdd}", KEY, "run", "--slice", "2026-12-01")
        .fails(2, "ACCESS_DENIED");
  }

  /** Gives the tables of Hadoop's catalog their own rules for scans, or else for encryption. */
  public static final class PlanningCatalog extends HadoopCatalog {
    @Override
    public Table loadTable(TableIdentifier name) {
      TableOperations plain = ((BaseTable) super.loadTable(name)).operations();
      if (!name.name().equals("encrypted")) {
        return new BaseTable(plain, "planned." + name) {};
      }
      return new BaseTable(
          new StaticTableOperations(plain.current(), plain.io(), plain.locationProvider()) {
            @Override
            public EncryptionManager encryption() {
              return new OwnEncryption();
            }
          },
          "planned." + name);
    }
  }

  /** Leaves the bytes as they are. */
  private static final class OwnEncryption implements EncryptionManager {
    private static final long serialVersionUID = 1L;

    @Override
    public InputFile decrypt(EncryptedInputFile file) {
      return file.encryptedInputFile();
    }

    @Override
    public EncryptedOutputFile encrypt(OutputFile file) {
      throw new UnsupportedOperationException();
    }
  }

  @ParameterizedTest
  @CsvSource({"planned, planned by its catalog", "encrypted, is encrypted"})
  void anIcebergTableWithRulesOfItsOwnIsReadByThemOrRefused(String name, String reason) {
    spark.conf().set("spark.sql.catalog.planned", "org.apache.iceberg.spark.SparkCatalog");
    spark.conf().set("spark.sql.catalog.planned.catalog-impl", PlanningCatalog.class.getName());
    spark
        .conf()
        .set(
            "spark.sql.catalog.planned.warehouse",
            spark.conf().get("spark.sql.catalog.ice.warehouse"));
    create("ice.db." + name, "iceberg", "'acme.owner' = 'sales'");
    String source = "table: planned.db." + name + ", slice: {d: yyyyMMdd}";

    if (spark.version().compareTo("4.1") < 0) {
      assertThatThrownBy(() -> open("table: planned.db." + name))
          .hasMessageContainingAll(reason, "VERSION AS OF");
      long snapshot =
          spark.sql("SELECT snapshot_id FROM ice.db." + name + ".snapshots").first().getLong(0);
      source =
          "slice: daily, sql: \"SELECT * FROM planned.db.%s VERSION AS OF %d WHERE d = '${date}'\""
              .formatted(name, snapshot);
    }

    assertThat(keys(open(source), SECOND)).containsExactly("c@0");
  }

  @Test
  void hiddenPartitionsOfIcebergAreSlicedOnTheJobsClock() {
    spark.sql(
        "CREATE TABLE ice.db.events (k STRING, n INT, at TIMESTAMP) USING iceberg"
            + " PARTITIONED BY (hours(at))");
    spark.sql("INSERT INTO ice.db.events VALUES ('a', 1, TIMESTAMP'2026-12-01 15:59:59Z')");
    String definition = "table: ice.db.events, slice: {at: yyyyMMdd}";
    List<SourceSlice> before = open(definition).survey(List.of(FIRST, SECOND));

    spark.sql("INSERT INTO ice.db.events VALUES ('b', 2, TIMESTAMP'2026-12-01 16:00:00Z')");

    assertThat(before).map(SourceSlice::ready).containsExactly(true, false);
    assertThat(survey(open(definition), FIRST).version()).isEqualTo(before.get(0).version());
    assertThat(keys(open(definition), FIRST, SECOND)).containsExactlyInAnyOrder("a@0", "b@1");
  }
}
