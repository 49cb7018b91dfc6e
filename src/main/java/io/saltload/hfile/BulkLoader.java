package io.saltload.hfile;

import io.saltload.hbase.Bandwidth;
import io.saltload.staging.Manifest.HFileEntry;
import io.saltload.staging.RunFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.tool.LoadIncrementalHFiles;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;
import org.apache.hbase.thirdparty.com.google.common.collect.Multimap;

/**
 * HBase's bulk load, held to account. That passes over missing and empty files without an error, so
 * each file, or each half of it if its region has split, must be among those it says it loaded.
 */
@SuppressWarnings("deprecation") // Its successor cannot use a connection that is already open.
public final class BulkLoader extends LoadIncrementalHFiles {
  private static final Duration SHORTEST_WAIT_FOR_COPY = Duration.ofMinutes(3);
  private static final long SLOWEST_COPY_BYTES_PER_SECOND = 1 << 20;

  /** HBase opens and splits every file with one configuration, on several threads. */
  private static final ThreadLocal<Configuration> FAMILY_CONF = new ThreadLocal<>();

  private final Map<byte[], Configuration> familyConfs = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final Set<Path> outstanding = ConcurrentHashMap.newKeySet();
  private final AtomicInteger splitFiles = new AtomicInteger();

  private final Bandwidth bandwidth;

  /**
   * @param splitFiles how many HBase had to split first
   * @param byFamily whether a region's families arrived one by one
   */
  public record Loaded(int splitFiles, boolean byFamily) {}

  private BulkLoader(Configuration conf, Bandwidth bandwidth) {
    super(conf);
    this.bandwidth = bandwidth;
  }

  /** Loads all of the files or fails. */
  public static Loaded load(
      Connection connection,
      TableName table,
      RunFolder run,
      List<HFileEntry> files,
      Bandwidth bandwidth)
      throws IOException {
    if (files.isEmpty()) {
      return new Loaded(0, false);
    }
    QuotaAccess.grant(connection, run);
    Handover handover = Handover.of(connection, table, run.hfiles());
    Configuration conf = new Configuration(connection.getConfiguration());
    // The plan keeps to the limit. Regions that have merged since must not stop the load halfway.
    conf.setInt(BulkLoadHFiles.MAX_FILES_PER_REGION_PER_FAMILY, Integer.MAX_VALUE);
    conf.setBoolean(FAIL_IF_NEED_SPLIT_HFILE, false);
    // For several families at once, a server locks readers and writers out of the region while it
    // copies.
    boolean byFamily =
        handover != Handover.MOVE && files.stream().map(HFileEntry::family).distinct().count() > 1;
    conf.setBoolean(BulkLoadHFiles.BULK_LOAD_HFILES_BY_FAMILY, byFamily);
    if (handover == Handover.MOVE || handover == Handover.LOCAL_COPY) {
      return new Loaded(
          new BulkLoader(conf, bandwidth).deliver(connection, table, run, files, false), byFamily);
    }
    allowForCopying(conf, files);
    try (Connection patient = ConnectionFactory.createConnection(conf)) {
      return new Loaded(
          new BulkLoader(conf, bandwidth)
              .deliver(patient, table, run, files, handover == Handover.COPY_ON_REQUEST),
          byFamily);
    }
  }

  /** A server copies all of a region's files within one call. */
  private static void allowForCopying(Configuration conf, List<HFileEntry> files) {
    Map<Integer, Long> bytesByRegion =
        files.stream()
            .collect(
                Collectors.groupingBy(
                    HFileEntry::region, Collectors.summingLong(HFileEntry::bytes)));
    long millis =
        SHORTEST_WAIT_FOR_COPY
            .plusSeconds(Collections.max(bytesByRegion.values()) / SLOWEST_COPY_BYTES_PER_SECOND)
            .toMillis();
    for (String timeout :
        List.of(HConstants.HBASE_RPC_TIMEOUT_KEY, HConstants.HBASE_CLIENT_OPERATION_TIMEOUT)) {
      conf.setInt(
          timeout, (int) Math.min(Integer.MAX_VALUE, Math.max(millis, conf.getLong(timeout, 0))));
    }
  }

  private int deliver(
      Connection connection, TableName table, RunFolder run, List<HFileEntry> files, boolean copy)
      throws IOException {
    Map<byte[], List<Path>> byFamily = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (HFileEntry file : files) {
      Path path = run.hfiles().child(file.family()).file(file.name());
      byFamily.computeIfAbsent(Bytes.toBytes(file.family()), any -> new ArrayList<>()).add(path);
      outstanding.add(path);
    }
    try (Admin admin = connection.getAdmin();
        Table target = connection.getTable(table);
        RegionLocator regions = new AssignedRegions(connection.getRegionLocator(table))) {
      TableDescriptor descriptor = target.getDescriptor();
      for (ColumnFamilyDescriptor family : descriptor.getColumnFamilies()) {
        familyConfs.put(family.getName(), FamilySettings.of(descriptor, family).over(getConf()));
      }
      doBulkLoad(byFamily, admin, target, regions, false, copy)
          .keySet()
          .forEach(loaded -> outstanding.remove(loaded.getFilePath()));
    } catch (IOException e) {
      QuotaAccess.explain(e, getConf(), run);
      throw e;
    }
    if (!outstanding.isEmpty()) {
      throw new IOException(
          "HBase did not confirm %d of the files, such as %s"
              .formatted(outstanding.size(), outstanding.iterator().next()));
    }
    return splitFiles.get();
  }

  @Override
  protected List<LoadIncrementalHFiles.LoadQueueItem> tryAtomicRegionLoad(
      Connection connection,
      TableName table,
      byte[] firstRow,
      Collection<LoadIncrementalHFiles.LoadQueueItem> files,
      boolean copy)
      throws IOException {
    if (bandwidth.isLimited()) {
      long bytes = 0;
      for (LoadIncrementalHFiles.LoadQueueItem file : files) {
        bytes +=
            file.getFilePath().getFileSystem(getConf()).getFileStatus(file.getFilePath()).getLen();
      }
      bandwidth.take(bytes);
    }
    return super.tryAtomicRegionLoad(connection, table, firstRow, files, copy);
  }

  @Override
  public Configuration getConf() {
    Configuration family = FAMILY_CONF.get();
    return family == null ? super.getConf() : family;
  }

  @Override
  protected Pair<List<LoadIncrementalHFiles.LoadQueueItem>, String> groupOrSplit(
      Multimap<ByteBuffer, LoadIncrementalHFiles.LoadQueueItem> regionGroups,
      LoadIncrementalHFiles.LoadQueueItem file,
      Table table,
      Pair<byte[][], byte[][]> regions)
      throws IOException {
    Pair<List<LoadIncrementalHFiles.LoadQueueItem>, String> halves;
    FAMILY_CONF.set(familyConfs.get(file.getFamily()));
    try {
      halves = super.groupOrSplit(regionGroups, file, table, regions);
    } finally {
      FAMILY_CONF.remove();
    }
    if (halves != null && halves.getFirst() != null) {
      for (LoadIncrementalHFiles.LoadQueueItem half : halves.getFirst()) {
        outstanding.add(half.getFilePath());
        closeToOthers(half.getFilePath());
      }
      outstanding.remove(file.getFilePath());
      splitFiles.incrementAndGet();
    }
    return halves;
  }

  /** HBase leaves the halves open to everyone, and with quotas on anyone may pass to them. */
  private void closeToOthers(Path half) throws IOException {
    FileSystem fs = half.getFileSystem(getConf());
    fs.setPermission(half, new FsPermission("600"));
    fs.setPermission(
        half.getParent(), fs.getFileStatus(half.getParent().getParent()).getPermission());
  }
}
