package io.saltload.model;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** A table of a random history on a real HBase. A stock client reads it. */
public record ClusterStore(Connection hbase, TableName name) implements Store {
  /** Something that is done with HBase's admin. */
  public interface AdminAction {
    void run(Admin admin) throws Exception;
  }

  public ClusterStore create(
      Duration ttl, int versions, Class<?> coprocessor, String... unseenFamilies) {
    TableDescriptorBuilder table = TableDescriptorBuilder.newBuilder(name);
    for (String family : World.FAMILIES) {
      int seconds = ttl == null ? HConstants.FOREVER : (int) ttl.toSeconds();
      table.setColumnFamily(
          ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(family))
              .setTimeToLive(seconds)
              .setMaxVersions(versions)
              .build());
    }
    Stream.of(unseenFamilies)
        .map(ColumnFamilyDescriptorBuilder::of)
        .forEach(table::setColumnFamily);
    admin(
        admin ->
            admin.createTable(
                table.setCoprocessor(coprocessor.getName()).build(), Bytes.toByteArrays("one#m")));
    return this;
  }

  @Override
  public SortedMap<String, World.Stored> table() {
    SortedMap<String, World.Stored> cells = new TreeMap<>();
    try (Table client = hbase.getTable(name);
        ResultScanner rows = client.getScanner(new Scan())) {
      for (Result row : rows) {
        for (Cell cell : row.rawCells()) {
          String family = Bytes.toString(CellUtil.cloneFamily(cell));
          if (World.FAMILIES.contains(family)) {
            cells.put(
                "%s %s:%s"
                    .formatted(
                        Bytes.toString(row.getRow()),
                        family,
                        Bytes.toString(CellUtil.cloneQualifier(cell))),
                new World.Stored(Bytes.toString(CellUtil.cloneValue(cell)), cell.getTimestamp()));
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return cells;
  }

  /** Writes a cell, or with a null value a marker. */
  public void write(String key, String family, String qualifier, String value, long timestamp) {
    byte[] row = Bytes.toBytes(key);
    try (Table client = hbase.getTable(name)) {
      if (value == null) {
        client.delete(
            new Delete(row).addColumns(Bytes.toBytes(family), Bytes.toBytes(qualifier), timestamp));
      } else {
        client.put(
            new Put(row)
                .addColumn(
                    Bytes.toBytes(family),
                    Bytes.toBytes(qualifier),
                    timestamp,
                    Bytes.toBytes(value)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void truncate() {
    admin(
        admin -> {
          admin.disableTable(name);
          admin.truncateTable(name, true);
          // Servers that the old regions have moved between would send a client in a circle.
          hbase.clearRegionLocationCache();
        });
  }

  @Override
  public void takeSnapshot() {
    admin(
        admin -> {
          admin.deleteSnapshots(Pattern.compile(name.getQualifierAsString()));
          admin.snapshot(name.getQualifierAsString(), name);
        });
  }

  @Override
  public void restoreSnapshot() {
    admin(
        admin -> {
          admin.disableTable(name);
          admin.restoreSnapshot(name.getQualifierAsString(), false);
          admin.enableTable(name);
        });
  }

  public void admin(AdminAction action) {
    try (Admin admin = hbase.getAdmin()) {
      action.run(admin);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
