package io.saltload.hbase;

import io.saltload.merge.ColumnName;
import io.saltload.problem.Printable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.TagType;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.security.SecurityCapability;
import org.apache.hadoop.hbase.codec.KeyValueCodecWithTags;

/**
 * Looks for cells that have their own TTL, visibility label or ACL, at the start of some regions.
 */
public final class CellTags {
  private static final int REGIONS = 8;
  private static final int READS = 10;
  private static final int CELLS_PER_READ = 20;
  private static final long MOST_BYTES = 256 << 10;
  private static final Map<Byte, String> KINDS =
      Map.of(
          TagType.TTL_TAG_TYPE,
          "a TTL of its own",
          TagType.VISIBILITY_TAG_TYPE,
          "a visibility label",
          TagType.ACL_TAG_TYPE,
          "an ACL of its own");

  private CellTags() {}

  /** Servers leave tags out of their answers to any other client. */
  public static Configuration showing(Configuration conf) {
    Configuration with = new Configuration(conf);
    with.set(HConstants.RPC_CODEC_CONF_KEY, KeyValueCodecWithTags.class.getName());
    return with;
  }

  /** With {@code orUnseen}, labels count that could be hiding their cells from this user. */
  public static Optional<String> find(
      Connection connection, TableName name, List<ColumnName> columns, boolean orUnseen)
      throws IOException {
    List<Regions.Region> regions = Regions.of(connection, name).all();
    int count = Math.min(REGIONS, regions.size());
    try (Table table = connection.getTable(name);
        Admin admin = connection.getAdmin()) {
      for (int at = 0; at < count; at++) {
        Optional<String> found =
            in(table, ColumnReads.scan(columns, regions.get(at * regions.size() / count)));
        if (found.isPresent()) {
          return found;
        }
      }
      return orUnseen
              && admin.getSecurityCapabilities().contains(SecurityCapability.CELL_VISIBILITY)
          ? Optional.of(
              "cells may have visibility labels that hide them from this user, since the cluster has labels on")
          : Optional.empty();
    }
  }

  private static Optional<String> in(Table table, Scan scan) throws IOException {
    try (ResultScanner rows =
        table.getScanner(
            scan.setCaching(READS).setBatch(CELLS_PER_READ).setMaxResultSize(MOST_BYTES))) {
      long bytes = 0;
      for (int read = 0; read < READS && bytes < MOST_BYTES; read++) {
        Result row = rows.next();
        for (Cell cell : row == null ? new Cell[0] : row.rawCells()) {
          bytes += cell.getValueLength();
          for (Tag tag : PrivateCellUtil.getTags(cell)) {
            if (KINDS.containsKey(tag.getType())) {
              return Optional.of(
                  "a cell of the row %s has %s"
                      .formatted(
                          Printable.shortened(Printable.bytes(CellUtil.cloneRow(cell))),
                          KINDS.get(tag.getType())));
            }
          }
        }
      }
    }
    return Optional.empty();
  }
}
