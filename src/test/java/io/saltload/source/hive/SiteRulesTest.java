package io.saltload.source.hive;

import static io.saltload.source.hive.Sources.CLUSTER;
import static io.saltload.source.hive.Sources.EIGHT;
import static io.saltload.source.hive.Sources.HOURLY;
import static io.saltload.source.hive.Sources.SEVEN;
import static io.saltload.source.hive.Sources.assertRefused;
import static io.saltload.source.hive.Sources.keys;
import static io.saltload.source.hive.Sources.survey;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.problem.ErrorCode;
import io.saltload.source.SourceSlice;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Sources under an extension that enforces a site's rules, and sources of unknown kinds. */
class SiteRulesTest {
  private static final SiteExtension SITE = new SiteExtension();
  private static SparkSession guarded;

  @BeforeAll
  static void startASessionWithTheExtension() {
    SparkSession shared = CLUSTER.spark();
    CLUSTER.sql(
        "CREATE TABLE people (k STRING, v STRING) PARTITIONED BY (d STRING, h STRING) STORED AS ORC",
        "INSERT INTO people VALUES ('a', 'clear', '20261230', '07')");
    SparkSession.clearDefaultSession();
    SparkSession.clearActiveSession();
    guarded = SparkSession.builder().withExtensions(SITE::install).getOrCreate();
    SparkSession.setDefaultSession(shared);
    SparkSession.setActiveSession(shared);
  }

  @AfterEach
  void dropRules() {
    SITE.masks.clear();
    SITE.denials.clear();
  }

  private static HiveSource open(String source) {
    return Sources.open(guarded, source, "UTC", "\"*\"");
  }

  @Test
  void aWrappedViewIsCheckedLikeAnyOther() {
    CLUSTER.sql(
        "CREATE VIEW people_view AS SELECT * FROM people",
        "CREATE VIEW people_hashed AS SELECT string(hash(k)) k FROM people");
    String source = "table: people_view, " + HOURLY;
    assertThat(guarded.table("people_view").queryExecution().analyzed().collectLeaves().head())
        .isInstanceOf(SiteExtension.WrappedView.class);
    String before = survey(open(source), SEVEN).version();

    CLUSTER.sql("ALTER VIEW people_view AS SELECT * FROM people WHERE k <> 'z'");

    assertThat(keys(open(source), SEVEN)).containsExactly("a@0");
    assertThat(survey(open(source), SEVEN).version()).isNotEqualTo(before);
    assertThat(survey(open(source), EIGHT).ready()).isFalse();
    assertRefused(() -> open("table: people_hashed"), ErrorCode.KEY_SPELLING, "hash");
  }

  @Test
  void aNewOrChangedMaskMakesSlicesStale() {
    String source = "table: people, " + HOURLY;
    String clear = survey(open(source), SEVEN).version();
    assertThat(clear).isEqualTo(survey(Sources.open(source), SEVEN).version());

    SITE.masks.put("people", "x");
    String masked = survey(open(source), SEVEN).version();
    assertThat(survey(open(source), SEVEN).version()).isEqualTo(masked).isNotEqualTo(clear);
    assertThat(open(source).rows(survey(open(source), SEVEN)).first().getString(1)).isEqualTo("x");

    SITE.masks.put("people", "y");
    assertThat(survey(open(source), SEVEN).version()).isNotIn(clear, masked);
  }

  @Test
  void soDoesARowFilterThatIsOnlyAColumn() {
    CLUSTER.sql(
        "CREATE TABLE posts (k STRING, is_public BOOLEAN) PARTITIONED BY (d STRING, h STRING) STORED AS ORC",
        "INSERT INTO posts VALUES ('a', true, '20261230', '07'), ('b', false, '20261230', '07')");
    String source = "table: posts, " + HOURLY;
    String all = survey(open(source), SEVEN).version();

    SITE.filtered.add("posts");

    assertThat(keys(open(source), SEVEN)).containsExactly("a@0");
    assertThat(survey(open(source), SEVEN).version()).isNotEqualTo(all);
  }

  @Test
  void aDenialIsNeitherABugNorRetried() {
    for (Supplier<Exception> denial :
        List.<Supplier<Exception>>of(
            () -> new RuntimeException("Policy 12 keeps etl out of default.people"),
            () ->
                new IllegalStateException(
                    "user [etl] does not have [select] privilege on [people]"),
            () ->
                new HiveException(
                    new MetaException(
                        "java.security.AccessControlException: Permission denied: user=etl")))) {
      SITE.denials.put("people", denial);

      assertRefused(
          () -> keys(open("table: people, " + HOURLY), SEVEN),
          ErrorCode.ACCESS_DENIED,
          "source.table people",
          "etl");
    }
  }

  @Test
  void aLatePartitionOfAnUnknownKindOfTableIsMissing() {
    SparkSession spark = CLUSTER.spark().newSession();
    spark.conf().set("spark.sql.sources.useV1SourceList", "");
    String folder = CLUSTER.folder().resolve("unknown_kind").toString();
    spark.sql("SELECT 'a' k, 20261230 d, 7 h").write().partitionBy("d", "h").parquet(folder);
    spark.read().parquet(folder).createOrReplaceGlobalTempView("unknown_kind");
    HiveSource source = Sources.open("table: global_temp.unknown_kind, " + HOURLY);

    assertThat(source.survey(List.of(SEVEN, EIGHT)))
        .map(SourceSlice::ready)
        .containsExactly(true, false);
    assertThat(survey(source, SEVEN).version()).isNull();
    assertThat(keys(source, SEVEN)).containsExactly("a@0");
  }
}
