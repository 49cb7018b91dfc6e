package io.saltload.command;

import io.saltload.model.Store;
import io.saltload.model.World;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** A table of a random history on the test cluster. A stock client reads it. */
record ClusterStore(Shop shop, TableName name) implements Store {
  static ClusterStore create(Shop shop, TableName name, Duration ttl, int versions) {
    TableDescriptorBuilder table = TableDescriptorBuilder.newBuilder(name);
    for (String family : World.FAMILIES) {
      int seconds = ttl == null ? HConstants.FOREVER : (int) ttl.toSeconds();
      table.setColumnFamily(
          ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(family))
              .setTimeToLive(seconds)
              .setMaxVersions(versions)
              .build());
    }
    shop.admin(
        admin ->
            admin.createTable(
                table.setCoprocessor(RegionGate.class.getName()).build(),
                Bytes.toByteArrays("one#m")));
    return new ClusterStore(shop, name);
  }

  @Override
  public SortedMap<String, World.Stored> table() {
    SortedMap<String, World.Stored> cells = new TreeMap<>();
    try (Table client = shop.cluster.hbase().getTable(name);
        ResultScanner rows = client.getScanner(new Scan())) {
      for (Result row : rows) {
        for (Cell cell : row.rawCells()) {
          cells.put(
              "%s %s:%s"
                  .formatted(
                      Bytes.toString(row.getRow()),
                      Bytes.toString(CellUtil.cloneFamily(cell)),
                      Bytes.toString(CellUtil.cloneQualifier(cell))),
              new World.Stored(Bytes.toString(CellUtil.cloneValue(cell)), cell.getTimestamp()));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return cells;
  }

  @Override
  public void truncate() {
    shop.admin(
        admin -> {
          admin.disableTable(name);
          admin.truncateTable(name, true);
        });
  }

  @Override
  public void takeSnapshot() {
    shop.admin(
        admin -> {
          admin.deleteSnapshots(Pattern.compile(name.getQualifierAsString()));
          admin.snapshot(name.getQualifierAsString(), name);
        });
  }

  @Override
  public void restoreSnapshot() {
    shop.admin(
        admin -> {
          admin.disableTable(name);
          admin.restoreSnapshot(name.getQualifierAsString(), false);
          admin.enableTable(name);
        });
  }
}
