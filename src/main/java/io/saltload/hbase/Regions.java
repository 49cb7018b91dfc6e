package io.saltload.hbase;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.RegionReplicaUtil;
import org.jspecify.annotations.Nullable;

/** A table's regions in key order, with their servers' host names where those are known. */
public record Regions(List<Region> all) implements Serializable {

  /** An empty {@code end} means the end of the table. */
  public record Region(byte[] start, byte[] end, @Nullable String host) implements Serializable {}

  /** The regions of a table that is yet to be created. */
  public static Regions splitAt(List<byte[]> splits) {
    List<Region> regions = new ArrayList<>();
    byte[] start = new byte[0];
    for (byte[] split : splits) {
      regions.add(new Region(start, split, null));
      start = split;
    }
    regions.add(new Region(start, new byte[0], null));
    return new Regions(regions);
  }

  public static Regions of(Connection connection, TableName table) throws IOException {
    try (RegionLocator locator = connection.getRegionLocator(table)) {
      return new Regions(
          locator.getAllRegionLocations().stream()
              // A replica that no server holds is listed as null.
              .filter(Objects::nonNull)
              .filter(location -> RegionReplicaUtil.isDefaultReplica(location.getRegion()))
              .map(Regions::regionAt)
              .sorted(Comparator.comparing(Region::start, Arrays::compareUnsigned))
              .toList());
    }
  }

  private static Region regionAt(HRegionLocation location) {
    return new Region(
        location.getRegion().getStartKey(),
        location.getRegion().getEndKey(),
        location.getServerName() == null ? null : location.getHostname());
  }

  /** Ranges that cover every key, even if the list was made during a split or a merge. */
  Regions withoutGaps() {
    Set<byte[]> splits = new TreeSet<>(Arrays::compareUnsigned);
    startKeys().stream().filter(key -> key.length > 0).forEach(splits::add);
    return splitAt(List.copyOf(splits));
  }

  public List<byte[]> startKeys() {
    return all.stream().map(Region::start).toList();
  }

  public List<byte[]> splits() {
    return startKeys().subList(1, all.size());
  }

  public boolean sameBoundaries(Regions other) {
    return Arrays.deepEquals(startKeys().toArray(), other.startKeys().toArray());
  }
}
