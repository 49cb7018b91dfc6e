package io.saltload.cluster;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.MetaStoreUtils;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TSetIpAddressProcessor;
import org.apache.hadoop.hive.shims.ShimLoader;
import org.apache.hadoop.hive.thrift.HadoopThriftAuthBridge;
import org.apache.hadoop.hive.thrift.HiveDelegationTokenManager;
import org.apache.thrift.TProcessor;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Hive's Thrift metastore on the given loopback port. Its own main listens on every address. */
public final class Metastore {
  private Metastore() {}

  public static void main(String[] arguments) throws Exception {
    HiveConf conf = new HiveConf();
    conf.setVar(ConfVars.METASTOREURIS, "");
    conf.setVar(ConfVars.METASTORECONNECTURLKEY, "jdbc:derby:memory:metastore;create=true");
    conf.setBoolVar(ConfVars.METASTORE_AUTO_CREATE_ALL, true);
    conf.setBoolVar(ConfVars.METASTORE_SCHEMA_VERIFICATION, false);

    HadoopThriftAuthBridge.Server sasl =
        conf.getBoolVar(ConfVars.METASTORE_USE_THRIFT_SASL) ? logIn(conf) : null;
    IHMSHandler handler =
        RetryingHMSHandler.getProxy(conf, new HiveMetaStore.HMSHandler("test", conf, false), false);
    TProcessor processor = new TSetIpAddressProcessor<>(handler);

    InetSocketAddress address =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0]));
    TThreadPoolServer.Args server = new TThreadPoolServer.Args(new TServerSocket(address));
    if (sasl != null) {
      server.transportFactory(
          sasl.createTransportFactory(MetaStoreUtils.getMetaStoreSaslProperties(conf)));
      processor = sasl.wrapProcessor(processor);
    }
    new TThreadPoolServer(server.processor(processor)).serve();
  }

  private static HadoopThriftAuthBridge.Server logIn(HiveConf conf) throws Exception {
    HadoopThriftAuthBridge.Server sasl =
        ShimLoader.getHadoopThriftAuthBridge()
            .createServer(
                conf.getVar(ConfVars.METASTORE_KERBEROS_KEYTAB_FILE),
                conf.getVar(ConfVars.METASTORE_KERBEROS_PRINCIPAL));
    HiveDelegationTokenManager tokens = new HiveDelegationTokenManager();
    tokens.startDelegationTokenSecretManager(
        conf, null, HadoopThriftAuthBridge.Server.ServerMode.METASTORE);
    sasl.setSecretManager(tokens.getSecretManager());
    // The handler hands out tokens through fields that only Hive's own main sets.
    FieldUtils.writeStaticField(HiveMetaStore.class, "delegationTokenManager", tokens, true);
    FieldUtils.writeStaticField(HiveMetaStore.class, "saslServer", sasl, true);
    FieldUtils.writeStaticField(HiveMetaStore.class, "useSasl", true, true);
    return sasl;
  }
}
