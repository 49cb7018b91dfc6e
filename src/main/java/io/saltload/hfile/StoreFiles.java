package io.saltload.hfile;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ClusterConnection;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.slf4j.LoggerFactory;

/** HBase holds back a region's writes while any one of its families has too many files. */
public final class StoreFiles {
  private StoreFiles() {}

  /** The most files that one load may add to each of these families in a region. */
  public static int mostPerLoad(
      Configuration conf, TableDescriptor table, List<ColumnFamilyDescriptor> families) {
    return families.stream()
        .mapToInt(family -> blockingCount(conf, table, family))
        .reduce(conf.getInt(BulkLoadHFiles.MAX_FILES_PER_REGION_PER_FAMILY, 32), Math::min);
  }

  /**
   * Asks for a minor compaction of each family that has three quarters of the files that block its
   * region's writes, and returns whether there is one. Left alone, HBase may not look for hours.
   */
  public static boolean relieveCrowded(Connection connection, TableDescriptor table)
      throws IOException {
    Set<ServerName> servers;
    try (RegionLocator regions =
        new AssignedRegions(connection.getRegionLocator(table.getTableName()))) {
      servers =
          regions.getAllRegionLocations().stream()
              .map(HRegionLocation::getServerName)
              .filter(Objects::nonNull)
              .collect(Collectors.toSet());
    }
    boolean crowded = false;
    try (Admin admin = connection.getAdmin()) {
      for (ServerName server : servers) {
        try {
          crowded |= relieveCrowded(admin, server, table);
        } catch (AccessDeniedException e) {
          throw e;
        } catch (IOException regionsAreMoving) {
          // These calls are not retried. The next load waits for the regions, and they are asked
          // again after it.
          LoggerFactory.getLogger(StoreFiles.class)
              .info("{} did not count its files", server, regionsAreMoving);
        }
      }
    }
    return crowded;
  }

  private static boolean relieveCrowded(Admin admin, ServerName server, TableDescriptor table)
      throws IOException {
    boolean found = false;
    for (RegionMetrics region : admin.getRegionMetrics(server, table.getTableName())) {
      for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
        long crowded = Math.max(1, blockingCount(admin.getConfiguration(), table, family) * 3L / 4);
        // The metrics count all families together, so they can only rule a region out.
        if (region.getStoreFileCount() >= crowded
            && count(admin.getConnection(), server, region, family) >= crowded) {
          admin.compactRegion(region.getRegionName(), family.getName());
          found = true;
        }
      }
    }
    return found;
  }

  private static int count(
      Connection connection, ServerName server, RegionMetrics region, ColumnFamilyDescriptor family)
      throws IOException {
    return ProtobufUtil.getStoreFiles(
            null,
            ((ClusterConnection) connection).getAdmin(server),
            region.getRegionName(),
            family.getName())
        .size();
  }

  private static int blockingCount(
      Configuration conf, TableDescriptor table, ColumnFamilyDescriptor family) {
    return FamilySettings.of(table, family)
        .over(conf)
        .getInt(HStore.BLOCKING_STOREFILES_KEY, HStore.DEFAULT_BLOCKING_STOREFILE_COUNT);
  }
}
