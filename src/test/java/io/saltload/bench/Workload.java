package io.saltload.bench;

import io.saltload.job.Slice;
import io.saltload.sandbox.SellerTable;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;

/** A shape of data, with its key both as a layout and as the SQL that hand-written jobs use. */
enum Workload {
  SELLERS(4_000_000, sellerColumns()),
  /** The same rows, salted by a constant. */
  ONE_SALT(4_000_000, sellerColumns()),
  NARROW(4_000_000, List.of("seller_id", "pay_amt")),
  /** The same rows under a key that begins with the seller. Only saltload loads it. */
  BY_SELLER(4_000_000, List.of("pay_amt", "rank_amt")),
  /**
   * No load, but a list of sellers for {@code source.exclude}. Its first 100,000 are among the main
   * job's.
   */
  ERASED(100_000, List.of("seller_id")),

  /** One value in twenty is not NULL. */
  SPARSE(1_000_000, IntStream.range(0, 200).mapToObj(n -> "c" + n).toList()),
  LARGE_VALUES(100_000, List.of("body")),
  /** Snapshots. From one {@link #night} to the next, 2% of the rows change and 0.1% go. */
  PROFILES(
      4_000_000,
      List.of("nick", "email", "city", "segment", "joined", "orders", "spent", "score", "device"));

  static final Slice SLICE = Slice.ofId("2026-12-30T07");

  final long rows;
  final List<String> columns;

  Workload(long rows, List<String> columns) {
    this.rows = rows;
    this.columns = columns;
  }

  private static List<String> sellerColumns() {
    return List.of(
        "stat_date stat_hour seller_id seller_nick bc_type cat_id cat_name pay_amt rank_amt"
            .split(" "));
  }

  private boolean readsSellers() {
    return this != ERASED && this != SPARSE && this != LARGE_VALUES && this != PROFILES;
  }

  String hiveTable(long size, int hours) {
    return "dw.%s_%d_%d".formatted(readsSellers() ? "sellers" : name(), size, hours);
  }

  /** The hours end with {@link #SLICE}. */
  static List<Slice> lastHours(int hours) {
    return IntStream.range(0, hours)
        .mapToObj(back -> new Slice(SLICE.grain(), SLICE.start().minusHours(hours - 1 - back)))
        .toList();
  }

  /** The hours of one day stand for nights. */
  static Slice night(int number) {
    return new Slice(SLICE.grain(), SLICE.start().withHour(number));
  }

  private static String profiles(long size, int night) {
    return """
      SELECT id, concat('user_', hex(hash(id, 1))) nick,
        concat(lower(hex(xxhash64(id, 2))), '@example.com') email,
        concat('city_', pmod(hash(id, 3), 400)) city, concat('segment_', pmod(hash(id, 4), 12)) segment,
        string(date_add('2015-01-01', pmod(hash(id, 5), 4000))) joined,
        pmod(hash(id, 6), 300) + changed orders,
        CAST(pmod(hash(id, 7), 9000000) / 100 + 25 * changed AS DECIMAL(12, 2)) spent,
        pmod(hash(id, 8), 1000) score, concat('device_', pmod(hash(id, 9), 60)) device,
        '20261230' stat_date, '%2$02d' stat_hour
      FROM (SELECT id, int(pmod(hash(id, 10), 50) < %2$d) changed FROM range(0, %1$d, 1, 8))
      WHERE pmod(hash(id, 11), 1000) >= %2$d"""
        .formatted(size, night);
  }

  void generate(SparkSession spark, long size, int hours) {
    String table = hiveTable(size, hours);
    spark.sql("CREATE DATABASE IF NOT EXISTS dw");
    if (this == ERASED) {
      spark.sql(
          ("CREATE TABLE %s STORED AS ORC AS (SELECT seller_id FROM (SELECT DISTINCT seller_id FROM %s) ORDER BY hash(seller_id) LIMIT %d)"
                  + " UNION ALL SELECT -1 - id FROM range(0, %d, 1, 1)")
              .formatted(table, SELLERS.hiveTable(SELLERS.rows, 1), rows, size - rows));
      return;
    }
    if (this == PROFILES) {
      spark.sql(
          "CREATE TABLE %s STORED AS ORC PARTITIONED BY (stat_date, stat_hour) AS %s"
              .formatted(
                  table,
                  IntStream.range(0, hours)
                      .mapToObj(night -> profiles(size, night))
                      .collect(Collectors.joining(" UNION ALL "))));
      return;
    }
    if (readsSellers()) {
      SellerTable.generate(spark, table, lastHours(hours), size);
      return;
    }
    String slices =
        lastHours(hours).stream()
            .map(hour -> "'" + hour.format("HH") + "'")
            .collect(Collectors.joining(","));
    String values =
        this == SPARSE
            ? IntStream.range(0, columns.size())
                .mapToObj(
                    n ->
                        "if(pmod(hash(id, %d), 20) = 0, int(id %% 9973), NULL) c%d".formatted(n, n))
                .collect(Collectors.joining(", "))
            : "concat_ws('', transform(sequence(1, 160), n -> sha2(concat(id, '-', n), 256))) body";
    spark.sql(
        ("CREATE TABLE %s STORED AS ORC PARTITIONED BY (stat_date, stat_hour) AS SELECT id, %s,"
                + " '20261230' stat_date, stat_hour FROM range(0, %d, 1, 8)"
                + " LATERAL VIEW explode(array(%s)) AS stat_hour")
            .formatted(table, values, size, slices));
  }

  String keySql() {
    if (this == PROFILES) {
      return "concat(substr(md5(string(id)),1,4),'\\004',id)";
    }
    if (!readsSellers()) {
      return "concat(substr(md5(string(id)),1,4),'\\004',id,'\\004','2026123007')";
    }
    return "concat(substr(md5(concat(%s'92811')),1,4),':md5','\\004',cat_id,':cate1\\004','92811:app\\004',"
            .formatted(this == ONE_SALT ? "" : "coalesce(cat_id,''),")
        + "bc_type,':biz\\004dhr:','2026123007','\\004',seller_id,':seller')";
  }

  String asIndex(String table) {
    return "indexes: [{table: %s, rowkey: {separator: '\\004', parts: %s}, families: {d: %s}}]"
        .formatted(table, keyParts(), columns);
  }

  private String keyParts() {
    if (this == BY_SELLER) {
      return "[{salt: md5, of: [seller_id], length: 4}, seller_id, {slice: yyyyMMddHH}, cat_id, bc_type]";
    }
    if (this == PROFILES) {
      return "[{salt: md5, of: [{column: id}], length: 4}, {column: id}]";
    }
    if (!readsSellers()) {
      return "[{salt: md5, of: [{column: id}], length: 4}, {column: id}, {slice: yyyyMMddHH}]";
    }
    return """
        [{salt: md5, of: [%s{text: "92811"}], length: 4, suffix: ":md5"}, \
        {column: cat_id, suffix: ":cate1"}, {text: "92811:app"}, {column: bc_type, suffix: ":biz"}, \
        {slice: yyyyMMddHH, prefix: "dhr:"}, {column: seller_id, suffix: ":seller"}]"""
        .formatted(this == ONE_SALT ? "" : "{column: cat_id}, ");
  }

  String jobFile(String hiveTable, String target, int regions, String moreTarget, String workDir) {
    return """
        name: bench
        source: {table: %s, slice: {stat_date: yyyyMMdd, stat_hour: HH}}
        rowkey: {separator: '\\004', parts: %s}
        target: {table: %s, families: {d: %s}, create: {regions: %d}%s}
        work_dir: '%s'
        """
        .formatted(hiveTable, keyParts(), target, columns, regions, moreTarget, workDir);
  }
}
