package io.saltload.ddl;

import io.saltload.testing.Cli;
import io.saltload.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import org.apache.spark.sql.Row;

/** A Hive table with a column of every type, and jobs that load it. */
final class Samples {
  static final String TABLE = "readers.samples";

  private static final String CREATE =
      """
      CREATE TABLE IF NOT EXISTS readers.samples (
        id int, flag boolean, tiny tinyint, small smallint, medium int, big bigint,
        single float, dbl double, price decimal(18,8), huge decimal(38,6),
        str string, vc varchar(8), ch char(4), bin binary, day date, ms timestamp, us timestamp,
        arr array<int>, tags map<string,int>, rec struct<`date`:date,names:array<string>>
      ) USING orc""";
  private static final String FILL =
      """
      INSERT OVERWRITE readers.samples VALUES
      (42, true, 42, 42, 42, 9000000000, 1.5, 0.1, 12.5, 100, '旗舰店 😀', 'größe', 'ab',
       X'00FF80', DATE '2031-03-04', TIMESTAMP '2031-03-04 05:06:07.089',
       TIMESTAMP '2031-03-04 05:06:07.000123', array(1, NULL, -3), map('红', 1, 'b', -2),
       struct(DATE '2031-03-04', array('甲', 'b'))),
      (-42, false, -42, -42, -42, -9000000000, -1.5, -1E-300, -0.00000003, -0.000001, ' a,b ',
       'x', 'abcd', X'61626364', DATE '1969-12-31', TIMESTAMP '1969-12-31 23:59:59.999',
       TIMESTAMP '1969-12-31 23:59:58.999999', array(), map('z', 0), struct(NULL, array('c'))),
      (2147483647, true, 127, 32767, 2147483647, 9223372036854775807, 3.4028234E38,
       1.7976931348623157E308, 9999999999.99999999, 99999999999999999999999999999999.999999,
       'null', '12345678', 'z', X'FF', DATE '9999-12-31', TIMESTAMP '9999-12-30 23:59:59.999',
       TIMESTAMP '9999-12-30 23:59:59.999999', array(2147483647), map('z', 2147483647), NULL),
      (-2147483648, false, -128, -32768, -2147483648, -9223372036854775808, -3.4028234E38,
       -1.7976931348623157E308, -9999999999.99999999, -99999999999999999999999999999999.999999,
       'a', 'a', 'a', X'00', DATE '0001-01-01', TIMESTAMP '1910-01-01 00:00:00',
       TIMESTAMP '1910-01-01 00:00:00.000001', NULL, map('a', -2147483648), NULL),
      (0, false, 0, 0, 0, 0, float('NaN'), double('-Infinity'), 0, 0, 'ab', '0', '0', X'01',
       DATE '1970-01-01', TIMESTAMP '1970-01-01 00:00:00', TIMESTAMP '1970-01-01 00:00:00',
       array(0), map('0', 0), NULL),
      (7, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'only this', NULL, NULL, NULL,
       NULL, NULL, NULL, NULL, NULL, NULL)""";

  private static boolean filled;

  private Samples() {}

  /** What Spark SQL gives for the query, in the form of {@link Plain}. */
  static List<Object> query(String sql) {
    fill();
    List<Row> rows = TestCluster.withoutHBase().spark().sql(sql).collectAsList();
    return rows.stream().map(SparkRows::plain).toList();
  }

  /** The job's zone is the JVM's, in which Hive and hbase-spark read times. */
  static String job(Path folder, String rowkey, String target) throws IOException {
    return job(folder, "table: " + TABLE, rowkey, target);
  }

  static String job(Path folder, String source, String rowkey, String target) throws IOException {
    fill();
    String yaml =
        "name: samples\nzone: %s\nsource: {%s}\nrowkey: {%s}\ntarget: {%s}\nwork_dir: %s\n"
            .formatted(ZoneId.systemDefault(), source, rowkey, target, folder.resolve("work"));
    return Files.writeString(Files.createTempFile(folder, "job", ".yaml"), yaml).toString();
  }

  static String ddl(String job, String reader) {
    return Cli.run("ddl", job, "--for", reader).exits(0).out();
  }

  private static synchronized void fill() {
    if (!filled) {
      TestCluster.withoutHBase().sql("CREATE DATABASE IF NOT EXISTS readers", CREATE, FILL);
      filled = true;
    }
  }
}
