package io.saltload.sandbox;

import io.saltload.job.Slice;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/** Made-up rankings: the 500 best sellers of each category, hour by hour, in a Hive ORC table. */
public final class SellerTable {
  public static final String NAME = "dw.seller_top_500";
  public static final int SELLERS_PER_CATEGORY = 500;

  /** The first category's id. The others count up from it. */
  public static final long FIRST_CATEGORY = 50_010_000;

  private static final long ROWS_PER_FILE = 500_000;

  private static final String CREATE =
      """
      CREATE TABLE IF NOT EXISTS %s (
        seller_id BIGINT, seller_nick STRING, bc_type STRING, cat_id STRING, cat_name STRING,
        pay_amt DECIMAL(18,2), rank_amt INT)
      PARTITIONED BY (stat_date STRING, stat_hour STRING) STORED AS ORC
      """;

  private SellerTable() {}

  /** Creates {@link #NAME} if need be, and replaces the hour's rows. */
  public static void generate(SparkSession spark, Slice hour, long rows) {
    generate(spark, NAME, List.of(hour), rows);
  }

  /** The same for a table in {@code dw} and any number of hours. Equal arguments, equal rows. */
  public static void generate(
      SparkSession spark, String table, List<Slice> hours, long rowsPerHour) {
    spark.sql("CREATE DATABASE IF NOT EXISTS dw");
    spark.sql(CREATE.formatted(table));
    String stamps =
        hours.stream()
            .map(hour -> "'" + hour.format("yyyyMMddHH") + "'")
            .collect(Collectors.joining(","));
    long files = Math.max(1, rowsPerHour / ROWS_PER_FILE);
    SparkSession writer = spark.newSession();
    writer.conf().set("spark.sql.sources.partitionOverwriteMode", "dynamic");
    writer.sql(
        String.format(
            Locale.ROOT,

            // 7919 is prime, so the sellers of a category are distinct, and their order moves by
            // the hour.
            """
      INSERT OVERWRITE TABLE %1$s PARTITION (stat_date, stat_hour)
      SELECT seller_id,
        concat(
          array('青禾','云杉','锦鲤','木棉','星河','小满','南山','白鹭','听雨','拾光','暖阳','半夏')
            [int(pmod(hash(seller_id, 1), 12))],
          array('优选','良品','工坊','严选','小铺','生活','制造','集市')
            [int(pmod(hash(seller_id, 2), 8))],
          if(seller_id %% 3 = 0, '旗舰店', '专营店')),
        if(seller_id %% 3 = 0, 'B', 'C'),
        string(%2$d + category),
        array('女装','手机','茶叶','图书','家具','零食','美妆','玩具','户外','厨具')[int(category %% 10)],
        cast((500000000 div (rank + 4) + pmod(hash(seller_id, stamp), 1000)) / 100
          AS DECIMAL(18,2)),
        rank, substr(stamp, 1, 8), substr(stamp, 9)
      FROM (
        SELECT stamp, id div %3$d AS category, int(id %% %3$d) + 1 AS rank,
          100000000 + pmod(xxhash64(id div %3$d), 800000000)
            + 101 * ((id + bigint(stamp)) * 7919 %% 1000) AS seller_id
        FROM range(0, %4$d, 1, %5$d) LATERAL VIEW explode(array(%6$s)) AS stamp)
      """,
            table,
            FIRST_CATEGORY,
            SELLERS_PER_CATEGORY,
            rowsPerHour,
            files,
            stamps));
    spark.catalog().refreshTable(table);
  }
}
