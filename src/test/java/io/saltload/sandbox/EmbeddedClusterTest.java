package io.saltload.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.job.Slice;
import io.saltload.testing.TestCluster;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EmbeddedClusterTest {
  private final TestCluster cluster = TestCluster.get();

  @ParameterizedTest
  @EnumSource(names = {"SNAPPY", "LZ4", "ZSTD", "GZ"})
  void compressedFamiliesNeedNoNativeLibrary(Algorithm codec) throws IOException {
    TableName name = TableName.valueOf("embedded_" + codec);
    byte[] text = "d".getBytes(UTF_8);
    try (Admin admin = cluster.hbase().getAdmin();
        Table table = cluster.hbase().getTable(name)) {
      admin.createTable(
          TableDescriptorBuilder.newBuilder(name)
              .setColumnFamily(
                  ColumnFamilyDescriptorBuilder.newBuilder(text).setCompressionType(codec).build())
              .build());
      table.put(new Put(text).addColumn(text, text, text));
      admin.flush(name);

      assertThat(table.get(new Get(text)).value()).isEqualTo(text);
    }
  }

  @Test
  void sellersAreDistinctAndRankedByPaymentInEachCategoryAndHour() {
    SparkSession spark = cluster.spark();
    SellerTable.generate(spark, "dw.generated", List.of(Slice.ofId("2026-12-30T07")), 1500);
    SellerTable.generate(spark, "dw.generated", List.of(Slice.ofId("2026-12-30T08")), 1000);

    List<Row> groups =
        spark
            .sql(
                """
                SELECT count(DISTINCT seller_id), count_if(rank_amt = place) FROM (
                  SELECT *, rank() OVER (PARTITION BY stat_hour, cat_id ORDER BY pay_amt DESC) place
                  FROM dw.generated) GROUP BY stat_hour, cat_id
                """)
            .collectAsList();

    assertThat(groups).map(row -> row.mkString(" ")).hasSize(5).containsOnly("500 500");
  }
}
