package io.saltload.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.hbase.CellTags;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.ArrayBackedTag;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CellTagsTest {
  private static Put cell(String qualifier) {
    return new Put(Bytes.toBytes("k0"))
        .addColumn(Bytes.toBytes("d"), Bytes.toBytes(qualifier), Bytes.toBytes("red"));
  }

  private static Shop with(Put put) {
    Shop shop = new Shop().slicesAre("snapshots").createTable(family -> family).hiveRows(7, 1);
    shop.mutate(put);
    return shop;
  }

  @Test
  void cellsWithTheirOwnTtlAreTakenOverOnlyOnceThatIsAccepted() {
    Shop shop = with(cell("colour").setTTL(86_400_000));
    shop.verify(7).fails(2, "CELL_TAGS", "k0 has a TTL of its own", "--accept tags");
    shop.admin(admin -> admin.flush(shop.table));
    shop.command("adopt").fails(2, "CELL_TAGS");
    shop.run(7, "--accept", "unknown-rows").fails(2, "CELL_TAGS", "HBase was not changed");

    shop.command("adopt", "--accept", "tags").exits(0);

    shop.run(7).exits(0);
    shop.verify(7).exits(0);
  }

  /** The test server has no coprocessor that would set these tags, so the client sends them. */
  @ParameterizedTest
  @CsvSource({"1, an ACL", "2, a visibility label"})
  void soAreCellsWithLabelsOrAcls(byte type, String what) throws IOException {
    Shop shop = with(cell("unmapped"));
    Cell plain = cell("colour").get(Bytes.toBytes("d"), Bytes.toBytes("colour")).get(0);
    try (Connection tagging =
            ConnectionFactory.createConnection(CellTags.showing(shop.cluster.configuration()));
        Table table = tagging.getTable(shop.table)) {
      // A Put that travels alone loses its tags.
      Cell tagged = PrivateCellUtil.createCell(plain, List.<Tag>of(new ArrayBackedTag(type, "x")));
      table.put(List.of(new Put(Bytes.toBytes("k0")).add(tagged)));
    }

    shop.run(7, "--accept", "unknown-rows").fails(2, "CELL_TAGS", what);
  }

  @Test
  void tagsInOtherColumnsDoNotCount() {
    Shop shop = with(cell("unmapped").setTTL(86_400_000));

    shop.run(7).exits(0);

    assertThat(shop.hbase().get("k0")).containsOnlyKeys("d:colour", "d:qty", "d:unmapped");
  }
}
