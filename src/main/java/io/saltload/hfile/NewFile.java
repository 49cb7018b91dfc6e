package io.saltload.hfile;

import java.io.IOException;
import java.net.InetSocketAddress;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.fs.HFileSystem;
import org.apache.hadoop.hbase.io.hfile.HFileContext;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.util.CommonFSUtils;
import org.apache.hadoop.hbase.util.FSUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where an HFile is to go, and with what settings.
 *
 * @param conf the family's settings over the site's
 * @param host gets the first HDFS replica, if a data node runs there
 */
record NewFile(
    Configuration conf,
    Path path,
    HFileContext context,
    BloomType bloomFilter,
    @Nullable String host) {

  CellWriter open() throws IOException {
    return DirectWriter.takes(this) ? new DirectWriter(this) : new StockWriter(this);
  }

  /**
   * An HFile has checksums of its own, so on a local disk it needs no file of Hadoop's beside it.
   * HBase passes favoured nodes on only through its own wrapper of the file system.
   */
  FileSystem fileSystem() throws IOException {
    FileSystem fs = path.getFileSystem(conf);
    return new HFileSystem(
        fs instanceof ChecksumFileSystem summed ? summed.getRawFileSystem() : fs);
  }

  /** With any other port, HDFS's client warns of each block that the node was not chosen. */
  InetSocketAddress @Nullable [] favouredNodes() {
    if (host == null) {
      return null;
    }
    int port = conf.getSocketAddr("dfs.datanode.address", "0.0.0.0:9866", 9866).getPort();
    return new InetSocketAddress[] {new InetSocketAddress(host, port)};
  }

  /** With the storage policy, permissions and replication that HBase's writer would give it. */
  FSDataOutputStream create() throws IOException {
    FileSystem fs = fileSystem();
    CommonFSUtils.setStoragePolicy(
        fs,
        path.getParent(),
        conf.get(
            ColumnFamilyDescriptorBuilder.STORAGE_POLICY,
            conf.get(HStore.BLOCK_STORAGE_POLICY_KEY)));
    FsPermission permissions =
        CommonFSUtils.getFilePermissions(fs, conf, HConstants.DATA_FILE_UMASK_KEY);
    return FSUtils.create(conf, fs, path, permissions, favouredNodes());
  }
}
