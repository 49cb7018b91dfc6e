package io.saltload.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.saltload.job.Slice;
import io.saltload.sandbox.SellerTable;
import io.saltload.testing.Cli;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** The main job, held against the SQL expression that its users have in production. */
class SellerLoadTest {
  private static final String EXPECTED =
      """
      SELECT binary(concat(substr(md5(concat(coalesce(cat_id,''),'92811')),1,4),':md5','\\004',
               cat_id,':cate1\\004','92811:app\\004',bc_type,':biz\\004dhr:','2026123007','\\004',
               seller_id,':seller')),
             stat_date, stat_hour, string(seller_id) seller_id, seller_nick, bc_type, cat_id,
             cat_name, string(pay_amt) pay_amt, string(rank_amt) rank_amt
      FROM dw.main_job WHERE stat_hour = '07'
      """;

  @Test
  void everyKeyAndCellIsWhatSqlGivesAndEveryRegionGetsOneWholeFile() throws Exception {
    Shop shop = new Shop();
    List<Slice> hours = List.of(Slice.ofId("2026-12-30T07"), Slice.ofId("2026-12-30T08"));
    SellerTable.generate(shop.cluster.spark(), "dw.main_job", hours, 50_000);
    String yaml =
        Files.readString(Path.of("conf/seller_top_500.yaml"))
            .replace("table: dw.seller_top_500", "table: dw.main_job")
            .replace("table: seller_top_500", "table: " + shop.table);
    String job =
        Files.writeString(Path.of(shop.jobFile()), yaml + "work_dir: " + shop.workDir).toString();

    Cli run =
        Cli.run("run", job, "--slice", "2026123007", "--report", shop.folder + "/report.json");

    assertThat(run.exits(0).out()).contains("slice 2026-12-30T07", "50,000 rows");
    Map<String, Map<String, String>> expected = new TreeMap<>();
    for (Row row : shop.cluster.spark().sql(EXPECTED).collectAsList()) {
      Map<String, String> cells = new TreeMap<>();
      for (int at = 1; at < row.length(); at++) {
        cells.put("d:" + row.schema().fieldNames()[at], row.getString(at));
      }
      expected.put(Bytes.toStringBinary(row.<byte[]>getAs(0)), cells);
    }
    assertThat(expected).hasSize(50_000);
    assertThat(shop.hbase().equals(expected)).as("HBase equals the SQL result").isTrue();
    JsonNode report = shop.report();
    assertThat(report.get("regions")).hasSize(16).allMatch(r -> r.get("rows").asLong() > 0);
    assertThat(report.get("files").asInt()).isEqualTo(16);
    assertThat(report.get("files_split").asInt()).isZero();
    assertThat(report.get("cells").asInt()).isEqualTo(450_000);
    assertThat(report.get("hbase_changed").asBoolean()).isTrue();
    assertThat(report.fieldNames())
        .toIterable()
        .contains("version", "job", "table", "status", "exit_code", "retryable", "rows_read")
        .contains("rows_loaded", "rows_rejected", "rows_duplicate", "rows_empty", "rows_removed")
        .contains("slices", "seconds", "problems");
    assertThat(report.get("start_up_seconds").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("launch", "job", "hbase", "spark", "source", "survey", "ledger");
    assertThat(shop.workFiles("hfiles")).isEmpty();
    Cli.run("verify", job, "--slice", "2026-12-30T07").exits(0);
  }
}
