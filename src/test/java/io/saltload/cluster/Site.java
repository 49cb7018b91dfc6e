package io.saltload.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.saltload.testing.Classpaths;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.crypto.key.KeyProviderFactory;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * HDFS and a Thrift metastore, and on request YARN and a stock HBase, each under its own user and
 * in its own JVM. The test JVM logs in as the superuser, so it can hold only one site. Logs are in
 * target/clusters.
 */
final class Site {
  /** Belongs to the group {@code loaders}: the users etl and colleague, but not stranger. */
  static final String TEAM_FOLDER = "/teams/loaders";

  /** The key that an encryption zone can use. */
  static final String KEY = "site-key";

  private final SiteFiles files;
  private final FileSystem hdfs;
  private final Server metastore;
  private final List<Server> hbaseServers = new ArrayList<>();
  private Configuration conf;
  private Connection hbase;
  private String hbaseVersion = "";

  Site(String name, boolean kerberos) throws Exception {
    files = new SiteFiles(name, kerberos);
    conf = HBaseConfiguration.create(files.configuration());
    logInAsSuperuser();
    KeyProvider keys = KeyProviderFactory.getProviders(conf).get(0);
    keys.createKey(KEY, KeyProvider.options(conf));
    keys.flush();
    startHdfs(files);
    hdfs = FileSystem.get(conf);
    makeFolders();
    metastore =
        start(
            "hive",
            Classpaths.spark("3.5.9") + ":" + Server.testClasses(),
            Metastore.class.getName(),
            files.port("metastore") + "");
    MiniZooKeeperCluster zooKeeper = new MiniZooKeeperCluster(conf);
    zooKeeper.addClientPort(files.port("zookeeper"));
    zooKeeper.startup(files.root().resolve("zookeeper").toFile());
  }

  void startYarn() throws IOException, InterruptedException {
    String hadoop = Classpaths.of("hadoop");
    start("yarn", hadoop, "org.apache.hadoop.yarn.server.resourcemanager.ResourceManager")
        .awaitPort(files.port("tracker"));
    start("yarn", hadoop, "org.apache.hadoop.yarn.server.nodemanager.NodeManager")
        .awaitLogLine("Registered with ResourceManager");
  }

  void useHBase(String version) throws IOException, InterruptedException {
    useHBase(version, Map.of());
  }

  /** Replaces the site's HBase with an empty one of that version, unless that is running. */
  void useHBase(String version, Map<String, String> settings)
      throws IOException, InterruptedException {
    if (version.equals(hbaseVersion)) {
      return;
    }
    if (hbase != null) {
      hbase.close();
    }
    for (Server server : hbaseServers) {
      server.stop();
    }
    hbaseServers.clear();
    hbaseVersion = version;
    files.describeHBase(version, settings);
    conf = HBaseConfiguration.create(files.configuration());
    folder(conf.get("hbase.rootdir"), "hbase", "hbase", "711");
    folder(conf.get("hbase.rootdir") + "/staging", "hbase", "hbase", "711");
    int java = version.endsWith("hadoop3") ? 17 : 8;
    // For the tests' coprocessors. Java 8 could not load those classes.
    String classpath = Classpaths.hbase(version) + (java == 17 ? ":" + Server.testClasses() : "");
    for (String main : List.of("master.HMaster", "regionserver.HRegionServer")) {
      String name = "org.apache.hadoop.hbase." + main;
      hbaseServers.add(Server.start(files, "hbase", java, classpath, name, "start"));
    }
    hbaseServers.get(0).awaitLogLine("Master has completed initialization");
    metastore.awaitPort(files.port("metastore"));
    hbase = ConnectionFactory.createConnection(conf);
    try (Admin admin = hbase.getAdmin()) {
      admin.createNamespace(NamespaceDescriptor.create("sales").build());
    }
  }

  /** With Hadoop 2, Snappy needs a native library. */
  String compression() {
    return hbaseVersion.endsWith("hadoop3") ? "SNAPPY" : "GZ";
  }

  Server regionServer() {
    return hbaseServers.get(1);
  }

  SiteFiles files() {
    return files;
  }

  Configuration conf() {
    return conf;
  }

  FileSystem hdfs() {
    return hdfs;
  }

  /** HDFS as another user sees it, on a site without Kerberos. */
  FileSystem hdfsAs(String user) throws IOException, InterruptedException {
    return UserGroupInformation.createRemoteUser(user)
        .doAs((PrivilegedExceptionAction<FileSystem>) () -> FileSystem.get(conf));
  }

  Connection hbase() {
    return hbase;
  }

  /** Starts a second HDFS, in which anyone may write. */
  URI startOtherHdfs() throws IOException, InterruptedException {
    SiteFiles other = new SiteFiles("other-hdfs", false);
    startHdfs(other);
    FileSystem fs = FileSystem.get(other.configuration());
    fs.setPermission(new Path("/"), new FsPermission("1777"));
    return fs.getUri();
  }

  JsonNode readJson(String path) throws IOException {
    try (InputStream in = hdfs.open(new Path(path))) {
      return new ObjectMapper().readTree(in);
    }
  }

  /** The name node's audit lines for one kind of call, such as {@code create}. */
  List<String> hdfsCalls(String call) throws IOException {
    return java.nio.file.Files.readAllLines(files.root().resolve("NameNode.log")).stream()
        .filter(line -> line.matches(".*allowed=true.*\\scmd=" + call + "\\s.*"))
        .toList();
  }

  void folder(String name, String owner, String group, String mode) throws IOException {
    Path path = new Path(name);
    hdfs.mkdirs(path);
    hdfs.setOwner(path, owner, group);
    hdfs.setPermission(path, new FsPermission(mode));
  }

  private void startHdfs(SiteFiles where) throws IOException, InterruptedException {
    String hadoop = Classpaths.of("hadoop");
    String nameNode = "org.apache.hadoop.hdfs.server.namenode.NameNode";
    Server format = Server.start(where, "hdfs", 17, hadoop, nameNode, "-format");
    format.awaitSuccess();
    java.nio.file.Files.delete(format.log());
    Server.start(where, "hdfs", 17, hadoop, nameNode).awaitPort(where.port("namenode"));
    Server.start(where, "hdfs", 17, hadoop, "org.apache.hadoop.hdfs.server.datanode.DataNode")
        .awaitLogLine("Successfully sent block report");
  }

  private void logInAsSuperuser() throws IOException, InterruptedException {
    if (!files.kerberos()) {
      UserGroupInformation.setLoginUser(UserGroupInformation.createRemoteUser("hdfs"));
      return;
    }
    String classpath = System.getProperty("java.class.path");
    start("kdc", classpath, Kdc.class.getName(), files.port("kdc") + "").awaitLogLine(Kdc.READY);
    System.setProperty("java.security.krb5.conf", files.krb5Conf().toString());
    UserGroupInformation.setConfiguration(conf);
    UserGroupInformation.loginUserFromKeytab(
        "hdfs/localhost", files.root().resolve("hdfs.keytab").toString());
  }

  private void makeFolders() throws IOException {
    folder("/warehouse", "hive", "loaders", "750");
    folder("/tmp", "hdfs", "supergroup", "1777");
    folder("/user", "hdfs", "supergroup", "755");
    folder("/teams", "hdfs", "supergroup", "755");
    // Open to all, so that only what saltload sets keeps strangers out.
    folder(TEAM_FOLDER, "etl", "loaders", "775");
    for (String user : List.of("etl", "colleague", "stranger")) {
      folder("/user/" + user, user, user, "755");
    }
  }

  private Server start(String user, String classpath, String mainClass, String... arguments)
      throws IOException {
    return Server.start(files, user, 17, classpath, mainClass, arguments);
  }
}
