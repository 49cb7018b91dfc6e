package io.saltload.hfile;

import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.staging.StagingFolder;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.SecureBulkLoadClient;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.security.AccessControlException;
import org.slf4j.LoggerFactory;

/** How staged files get into HBase's folders. */
enum Handover {
  MOVE,

  /** From the disk of an HBase on this machine. */
  LOCAL_COPY,
  /** The servers cannot tell that the files are on their own HDFS, and copy them unasked. */
  COPY,

  /** The servers would try to move them, which HDFS refuses, as between encryption zones. */
  COPY_ON_REQUEST;

  /**
   * Tries the move with an empty file. A client's settings need not say where HBase keeps its
   * files, and it may not look at that folder, but a server tells each load where to deliver.
   */
  static Handover of(Connection connection, TableName name, StagingFolder hfiles)
      throws IOException {
    Configuration conf = connection.getConfiguration();
    FileSystem fs = hfiles.path().getFileSystem(conf);
    if (fs.getUri().getScheme().equals("file")) {
      return LOCAL_COPY;
    }
    // By this name HBase knows its own file system. Object stores have none.
    if (fs.getCanonicalServiceName() == null) {
      return COPY;
    }
    try (Table table = connection.getTable(name)) {
      SecureBulkLoadClient client = new SecureBulkLoadClient(conf, table);
      String delivery = client.prepareBulkLoad(connection);
      try {
        return tryToMove(fs, hfiles, new Path(delivery));
      } finally {
        client.cleanupBulkLoad(connection, delivery);
      }
    }
  }

  private static Handover tryToMove(FileSystem fs, StagingFolder hfiles, Path named)
      throws IOException {
    Path delivery = Path.getPathWithoutSchemeAndAuthority(named);
    try {
      // Its name is random, so it is here only if this is HBase's file system under whatever name.
      if (!fs.exists(delivery)) {
        return COPY;
      }
    } catch (AccessControlException closed) {
      if (fs.makeQualified(delivery).equals(named)) {
        throw closedStaging(delivery.getParent());
      }
      return COPY;
    }
    Path probe = hfiles.file("probe");
    try {
      fs.create(probe).close();
      return fs.rename(probe, new Path(delivery, probe.getName())) ? MOVE : COPY_ON_REQUEST;
    } catch (IOException refused) {
      LoggerFactory.getLogger(Handover.class).info("Staged files cannot be moved", refused);
      return COPY_ON_REQUEST;
    }
  }

  /** The servers would only answer "not loaded". HBase 2.1 makes the folder under its own umask. */
  private static Failure closedStaging(Path staging) {
    String folders =
        Printable.shellWord(staging.getParent().toString())
            + " "
            + Printable.shellWord(staging.toString());
    return new Failure(
        ErrorCode.ACCESS_DENIED,
        Printable.text(
            "A bulk load delivers its files to %s as this user, who may not pass through that folder."
                .formatted(staging)),
        Printable.text(
            "Ask an administrator to run `hdfs dfs -chmod go+x %s`, or load with --via puts."
                .formatted(folders)));
  }
}
