package io.saltload.sandbox;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TSetIpAddressProcessor;
import org.apache.thrift.TException;
import org.apache.thrift.server.TServer;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Serves the embedded metastore to other processes. Hive's own server would listen everywhere. */
final class MetastoreServer implements AutoCloseable {
  private final TServer server;
  private final Map<String, String> clientSettings;

  MetastoreServer(Path folder) throws IOException {
    HiveConf conf = new HiveConf();
    EmbeddedHive.hiveSettings(folder).forEach(conf::set);
    conf.set("hive.metastore.warehouse.dir", EmbeddedHive.warehouse(folder));
    conf.setBoolean("hive.metastore.schema.verification", false);
    conf.setBoolean("datanucleus.schema.autoCreateAll", true);
    ServerSocket socket =
        new ServerSocket(0, 0, InetAddress.getAllByName(EmbeddedHBase.LOOPBACK)[0]);
    try {
      IHMSHandler handler =
          RetryingHMSHandler.getProxy(
              conf, new HiveMetaStore.HMSHandler("sandbox", conf, false), false);
      server =
          new TThreadPoolServer(
              new TThreadPoolServer.Args(new TServerSocket(socket))
                  .processor(new TSetIpAddressProcessor<>(handler)));
    } catch (TException | ReflectiveOperationException e) {
      throw new IOException("Hive's metastore did not start", e);
    }
    new Thread(server::serve, "metastore").start();
    clientSettings =
        Map.of(
            "hive.metastore.uris",
            "thrift://" + EmbeddedHBase.LOOPBACK + ":" + socket.getLocalPort(),
            "hive.metastore.warehouse.dir",
            EmbeddedHive.warehouse(folder),
            "hive.exec.scratchdir",
            conf.get("hive.exec.scratchdir"),
            "hive.exec.dynamic.partition.mode",
            conf.get("hive.exec.dynamic.partition.mode"));
  }

  Map<String, String> clientSettings() {
    return clientSettings;
  }

  @Override
  public void close() {
    server.stop();
  }
}
