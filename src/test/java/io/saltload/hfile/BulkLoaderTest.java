package io.saltload.hfile;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdDictTrainer;
import io.saltload.hbase.Bandwidth;
import io.saltload.hbase.Regions;
import io.saltload.hbase.Tables;
import io.saltload.merge.RandomRows;
import io.saltload.staging.Manifest.HFileEntry;
import io.saltload.staging.RunFolder;
import io.saltload.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Settings of sites, tables and families that HBase's own bulk load does not allow for. */
class BulkLoaderTest {
  private static final byte[] QUALIFIER = {'q'};
  private static final List<byte[]> TWO_REGIONS = List.of(key(100));
  private static final int ROWS = 200;

  private final Connection hbase = TestCluster.get().hbase();
  @TempDir private Path folder;

  @Test
  void filesWithAZstdDictionaryAreSplitAndRead() throws IOException {
    ZstdDictTrainer trainer = new ZstdDictTrainer(1 << 20, 4096);
    IntStream.range(0, 5000).forEach(row -> trainer.addSample(Bytes.add(key(row), value(row))));
    Path dictionary = Files.write(folder.resolve("dictionary"), trainer.trainSamples());
    TableDescriptor table =
        create(
            table("with_dictionary"),
            TWO_REGIONS,
            family("d")
                .setCompressionType(Algorithm.ZSTD)
                .setConfiguration("hbase.io.compress.zstd.dictionary", "file:" + dictionary));

    assertThat(load(hbase, table, "d", "file")).as("files split").isOne();

    assertHoldsAllRows(table);
  }

  @Test
  void halvesKeepAPrefixBloomFilter() throws IOException {
    TableDescriptor table =
        create(
            table("with_prefix_bloom"),
            TWO_REGIONS,
            family("d")
                .setBloomFilterType(BloomType.ROWPREFIX_FIXED_LENGTH)
                .setConfiguration("RowPrefixBloomFilter.prefix_length", "6"));

    assertThat(load(hbase, table, "d", "file")).as("files split").isOne();

    assertHoldsAllRows(table);
  }

  @Test
  void aReplicaThatNoServerHoldsIsPassedOver() throws IOException {
    TableDescriptor table =
        create(table("with_replicas").setRegionReplication(3), TWO_REGIONS, family("d"));
    try (Admin admin = hbase.getAdmin();
        Table meta = hbase.getTable(TableName.META_TABLE_NAME)) {
      RegionInfo region =
          admin.getRegions(table.getTableName()).stream()
              .filter(it -> it.getReplicaId() == 0)
              .findFirst()
              .orElseThrow();
      meta.put(
          new Put(region.getRegionName())
              .addColumn(Bytes.toBytes("info"), Bytes.toBytes("server_0001"), new byte[0]));
    }
    assertThat(hbase.getRegionLocator(table.getTableName()).getAllRegionLocations()).containsNull();

    Tables.awaitAvailable(hbase, table.getTableName());
    assertThat(Regions.of(hbase, table.getTableName()).splits()).containsExactly(key(100));
    load(hbase, table, "d", "file");

    assertHoldsAllRows(table);
  }

  @Test
  void aCopyMayTakeLongerThanTheRpcTimeout() throws IOException {
    TableDescriptor table = create(table("slow_copy"), List.of(), family("d"));
    Configuration conf = TestCluster.get().configuration();
    conf.setInt("hbase.rpc.timeout", SlowFileSystem.MILLIS_TO_OPEN * 2 / 3);
    conf.setInt("hbase.client.retries.number", 3);

    try (Connection impatient = ConnectionFactory.createConnection(conf)) {
      load(impatient, table, "d", "slow");
    }

    assertHoldsAllRows(table);
    assertThat(storeFiles(table)).as("no call was repeated").isOne();
  }

  @Test
  void eachFamilyIsCrowdedByItsOwnLimit() throws IOException {
    String limit = "hbase.hstore.blockingStoreFiles";
    TableDescriptor table =
        create(
            table("own_limits").setCompactionEnabled(false).setValue(limit, "100"),
            List.of(),
            family("d").setConfiguration(limit, "4"),
            family("e"));
    assertThat(
            StoreFiles.mostPerLoad(
                hbase.getConfiguration(), table, List.of(table.getColumnFamilies())))
        .isEqualTo(4);

    for (String family : List.of("e", "e", "e", "e", "d", "d")) {
      load(hbase, table, family, "file");
    }
    assertThat(StoreFiles.relieveCrowded(hbase, table)).isFalse();

    load(hbase, table, "d", "file");
    assertThat(StoreFiles.relieveCrowded(hbase, table)).isTrue();
  }

  @Test
  void aCrowdedRegionIsCompactedThoughHBaseHasNotLooked() throws IOException {
    TableDescriptor table =
        create(
            table("never_looks").setValue("hbase.hstore.blockingStoreFiles", "4"),
            List.of(),
            family("d"));
    try (Admin admin = hbase.getAdmin()) {
      admin.compactionSwitch(false, List.of());
      try {
        for (int files = 0; files < 3; files++) {
          load(hbase, table, "d", "file");
        }
      } finally {
        admin.compactionSwitch(true, List.of());
      }
    }
    assertThat(storeFiles(table)).isEqualTo(3);
    assertThat(Tables.await(Duration.ofMinutes(1), () -> !StoreFiles.relieveCrowded(hbase, table)))
        .isTrue();
    assertHoldsAllRows(table);
  }

  @Test
  void aGetDoesNotWaitWhileTheServerCopiesTwoFamilies() throws IOException {
    TableDescriptor table = create(table("read_meanwhile"), List.of(), family("d"), family("e"));
    List<Boolean> answered = new CopyOnWriteArrayList<>();
    SlowFileSystem.whileCopying =
        () ->
            answered.add(
                CompletableFuture.supplyAsync(() -> answers(table))
                    .completeOnTimeout(false, 20, TimeUnit.SECONDS)
                    .join());
    try {
      assertThat(load(hbase, table, List.of("d", "e"), "slow").byFamily()).isTrue();
    } finally {
      SlowFileSystem.whileCopying = () -> {};
    }
    assertThat(answered).isNotEmpty().containsOnly(true);
    assertHoldsAllRows(table);
  }

  private boolean answers(TableDescriptor table) {
    try (Table rows = hbase.getTable(table.getTableName())) {
      return !rows.exists(new Get(key(ROWS)));
    } catch (IOException e) {
      return false;
    }
  }

  private static TableDescriptorBuilder table(String name) {
    return TableDescriptorBuilder.newBuilder(TableName.valueOf(name));
  }

  private static ColumnFamilyDescriptorBuilder family(String name) {
    return ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(name));
  }

  private TableDescriptor create(
      TableDescriptorBuilder table, List<byte[]> splits, ColumnFamilyDescriptorBuilder... families)
      throws IOException {
    List.of(families).forEach(family -> table.setColumnFamily(family.build()));
    Tables.create(hbase, table.build(), splits);
    return table.build();
  }

  /** Loads all rows from one file, as if the table had had one region when it was written. */
  private int load(Connection connection, TableDescriptor table, String family, String scheme)
      throws IOException {
    return load(connection, table, List.of(family), scheme).splitFiles();
  }

  private BulkLoader.Loaded load(
      Connection connection, TableDescriptor table, List<String> families, String scheme)
      throws IOException {
    Configuration conf = connection.getConfiguration();
    RunFolder run = RunFolder.at(scheme + ":" + folder.resolve(UUID.randomUUID().toString()));
    for (String family : families) {
      var path = run.hfiles().child(family).make(conf).file("rows");
      NewFile file =
          FamilySettings.of(table, table.getColumnFamily(Bytes.toBytes(family)))
              .newFile(conf, path, null, 1);
      try (CellWriter writer = file.open()) {
        for (int row = 0; row < ROWS; row++) {
          writer.append(List.of(RandomRows.cell(key(row), family, QUALIFIER, value(row))));
        }
        writer.finish(Map.of());
      }
    }
    return BulkLoader.load(
        connection,
        table.getTableName(),
        run,
        families.stream().map(family -> new HFileEntry(family, "rows", 1, ROWS, 0)).toList(),
        Bandwidth.unlimited());
  }

  private void assertHoldsAllRows(TableDescriptor table) throws IOException {
    try (Table rows = hbase.getTable(table.getTableName())) {
      for (int row = 0; row < ROWS; row++) {
        assertThat(rows.get(new Get(key(row))).value()).isEqualTo(value(row));
      }
    }
  }

  private int storeFiles(TableDescriptor table) throws IOException {
    try (Admin admin = hbase.getAdmin()) {
      return admin
          .getRegionMetrics(admin.getRegionServers().iterator().next(), table.getTableName())
          .get(0)
          .getStoreFileCount();
    }
  }

  private static byte[] key(int row) {
    return Bytes.toBytes("row%05d".formatted(row));
  }

  private static byte[] value(int row) {
    return Bytes.toBytes("the shop with the number " + row * 7919 + " sold nothing today");
  }
}
