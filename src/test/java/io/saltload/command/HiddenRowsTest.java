package io.saltload.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.sandbox.EmbeddedHBase;
import io.saltload.testing.Cli;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.security.access.AccessControlClient;
import org.apache.hadoop.hbase.security.access.AccessController;
import org.apache.hadoop.hbase.security.access.Permission.Action;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Test;

/** An HBase that answers a read without permission with no rows, and not with an error. */
class HiddenRowsTest {
  private static final TableName LEDGER = TableName.valueOf("saltload_ledger");

  @Test
  void aUserWhoMayNotReadIsToldSoAndNothingIsDropped() throws Throwable {
    Shop shop = new Shop().hiveRows(7, 3);
    String controller = AccessController.class.getName();
    Map<String, String> settings =
        Map.of(
            "hbase.security.authorization", "true",
            "hbase.security.access.early_out", "false",
            "hbase.coprocessor.master.classes", controller,
            "hbase.coprocessor.region.classes", controller,
            "hbase.coprocessor.regionserver.classes", controller);
    // This is the second region server of its JVM.
    DefaultMetricsSystem.setMiniClusterMode(true);
    Properties shared = (Properties) System.getProperties().clone();
    try (EmbeddedHBase server = EmbeddedHBase.start(shop.folder.resolve("hbase"), settings);
        Connection owner = ConnectionFactory.createConnection(server.configuration())) {
      server
          .clientSettings()
          .forEach((name, value) -> System.setProperty("spark.hadoop." + name, value));
      Faults.await(() -> owner.getAdmin().isTableAvailable(TableName.valueOf("hbase:acl")));
      shop.run(7).exits(0);
      List<Path> keyLists = shop.workFiles("keys");

      AccessControlClient.grant(owner, shop.table, "etl", null, null, Action.WRITE, Action.CREATE);
      AccessControlClient.grant(owner, LEDGER, "etl", null, null, Action.WRITE);
      asEtl(() -> shop.command("status")).fails(2, "ACCESS_DENIED", "saltload_ledger");
      AccessControlClient.grant(owner, LEDGER, "etl", null, null, Action.READ);
      // Grants reach the region server a moment later.
      Faults.await(() -> !asEtl(() -> shop.command("status")).err().contains("saltload_ledger"));

      asEtl(() -> shop.backfill(7, 7)).fails(2, "ACCESS_DENIED", "HBase was not changed");
      assertThat(shop.workFiles("keys")).isEqualTo(keyLists);
      assertThat(shop.states()).containsExactly("loaded");

      expiredCellsAreNoDifferenceToAReader(owner);
    } finally {
      System.setProperties(shared);
    }
  }

  /** HBase does not show a family's TTL to a user who may only read. */
  private static void expiredCellsAreNoDifferenceToAReader(Connection owner) throws Throwable {
    Shop shop = new Shop().hiveRows(7, 3);
    shop.families = "{d: [colour], e: [qty]}";
    shop.target = "create: {regions: 1, families: {e: {TTL: 3}}}";
    shop.run(7).exits(0);
    shop.target = "";
    AccessControlClient.grant(owner, shop.table, "etl", null, null, Action.READ);
    byte[] key = Bytes.toBytes(Shop.key("k1", 7));
    try (Table table = owner.getTable(shop.table)) {
      Faults.await(() -> table.get(new Get(key)).size() == 1);

      assertThat(asEtl(() -> shop.verify(7)).exits(0).err()).contains("reached their TTL");
      shop.verify(7).exits(0);

      table.delete(new Delete(key));
      asEtl(() -> shop.verify(7)).fails(3, "1 row missing from HBase");
    }
  }

  private static Cli asEtl(Supplier<Cli> command) {
    return UserGroupInformation.createUserForTesting("etl", new String[0])
        .doAs((PrivilegedAction<Cli>) command::get);
  }
}
