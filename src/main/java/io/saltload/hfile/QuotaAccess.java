package io.saltload.hfile;

import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.staging.RunFolder;
import io.saltload.staging.WorkDir;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.quotas.QuotaTableUtil;
import org.apache.hadoop.security.AccessControlException;
import org.slf4j.LoggerFactory;

/**
 * With quotas on, a server measures each staged file as its own user before it acts as the caller.
 * For that it has to pass through the folders. It need not list them or read the files.
 */
final class QuotaAccess {
  private QuotaAccess() {}

  /** Lets other users pass through saltload's own folders, down to the run's HFiles. */
  static void grant(Connection connection, RunFolder run) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      if (!admin.tableExists(QuotaTableUtil.QUOTA_TABLE_NAME)) {
        return;
      }
    }
    if (run.ofMainTable().isPresent()) {
      grant(connection, run.ofMainTable().get());
    }
    Path hfiles = run.hfiles().path();
    FileSystem fs = hfiles.getFileSystem(connection.getConfiguration());
    List<FileStatus> folders = new ArrayList<>(List.of(fs.listStatus(hfiles)));
    Path job = run.folder().path().getParent();
    for (Path folder : List.of(hfiles, run.folder().path(), job)) {
      folders.add(fs.getFileStatus(folder));
    }
    if (WorkDir.holdsOnlyJobs(fs, job.getParent())) {
      folders.add(fs.getFileStatus(job.getParent()));
    }
    for (FileStatus folder : folders) {
      letPass(fs, folder);
    }
  }

  private static void letPass(FileSystem fs, FileStatus folder) throws IOException {
    FsPermission now = folder.getPermission();
    FsPermission wanted =
        new FsPermission(
            now.getUserAction(),
            now.getGroupAction().or(FsAction.EXECUTE),
            now.getOtherAction().or(FsAction.EXECUTE),
            now.getStickyBit());
    try {
      if (!wanted.equals(now)) {
        fs.setPermission(folder.getPath(), wanted);
      }
    } catch (AccessControlException colleagues) {
      // HBase's user may have a way in all the same, and the load will say so if not.
      LoggerFactory.getLogger(QuotaAccess.class).info("Cannot open {}", folder, colleagues);
    }
  }

  /** Names the folders that saltload could not open, if they are why the load failed. */
  static void explain(IOException failed, Configuration conf, RunFolder run) throws IOException {
    if (!ExceptionUtils.getStackTrace(failed).contains("Could not verify length of file")) {
      return;
    }
    FileSystem fs = run.folder().path().getFileSystem(conf);
    List<String> closed = new ArrayList<>();
    for (Path folder = run.folder().path(); folder != null; folder = folder.getParent()) {
      if (!fs.getFileStatus(folder).getPermission().getOtherAction().implies(FsAction.EXECUTE)) {
        closed.add(Printable.text(Printable.shellWord(folder.toUri().getPath())));
      }
    }
    if (!closed.isEmpty()) {
      LoggerFactory.getLogger(QuotaAccess.class).warn("The bulk load failed", failed);
      throw new Failure(
          ErrorCode.BAD_WORK_DIR,
          "HBase has quotas on, so its own user has to pass through the folders above the staged"
              + " files. It may not pass through %s.".formatted(String.join(" and ", closed)),
          "Run `hdfs dfs -chmod go+x %s`, or choose another work_dir. Other users still cannot"
                  .formatted(String.join(" ", closed))
              + " read the staged files.");
    }
  }
}
