package io.saltload.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.job.Job;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.hbase.TableName;

/** Where a job keeps its staged files, key lists and rejected rows. */
public final class WorkDir {
  /** The name of the one folder in a job's that is no run's. */
  public static final String REJECTED = "rejected";

  private final Configuration conf;
  private final StagingFolder root;
  private final StagingFolder jobFolder;

  private WorkDir(Configuration conf, StagingFolder root, StagingFolder jobFolder) {
    this.conf = conf;
    this.root = root;
    this.jobFolder = jobFolder;
  }

  /** Finds the folder that the job has under that name, and creates nothing. */
  public static WorkDir locate(Configuration conf, Job job, String jobName) {
    String given = job.workDir();
    // Its paths go into messages, reports and the ledger.
    if (given != null && given.matches("(?s)[^/]*//[^/:@]*:(?!\\d+/)[^@]*@.*")) {
      throw new Failure(
          ErrorCode.BAD_WORK_DIR,
          "work_dir has a password in it.",
          "Keep passwords in Hadoop's settings or in a credential provider.");
    }
    try {
      Path path =
          given == null
              ? new Path(FileSystem.get(conf).getHomeDirectory(), ".saltload")
              : new Path(given);
      FileSystem fs = path.getFileSystem(conf);
      boolean shared =
          fs.exists(path)
              && fs.getFileStatus(path).getPermission().getGroupAction() == FsAction.ALL;
      StagingFolder root = new StagingFolder(fs.makeQualified(path), shared);
      TableName table = TableName.valueOf(job.target().table());
      String name =
          String.join("+", table.getNamespaceAsString(), table.getQualifierAsString(), jobName);
      return new WorkDir(
          conf, root, root.child(URLEncoder.encode(name, UTF_8).replace("%2B", "+")));
    } catch (IllegalArgumentException | UnsupportedFileSystemException e) {
      throw new Failure(
          ErrorCode.BAD_WORK_DIR,
          "work_dir %s is not a usable path: %s".formatted(given, e.getMessage()),
          "Give a folder such as hdfs:///user/etl/saltload.",
          e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether the folder has nothing in it but the folders of jobs, and so is saltload's alone. */
  public static boolean holdsOnlyJobs(FileSystem fs, Path root) throws IOException {
    return Stream.of(fs.listStatus(root))
        .allMatch(it -> it.isDirectory() && it.getPath().getName().matches(".+\\+.+\\+.+"));
  }

  public Path path() {
    return root.path();
  }

  public StagingFolder jobFolder() {
    return jobFolder;
  }

  public RunFolder run(String id) {
    return new RunFolder(jobFolder.child(id));
  }

  /**
   * Whether it is the folder of one of this job's runs on that cluster. Only such are deleted. No
   * cluster's ledger can need one that never got its manifest.
   */
  public boolean owns(RunFolder run, ClusterMark cluster) throws IOException {
    Path path = run.folder().path();
    return jobFolder.path().equals(path.getParent())
        && !path.equals(rejected().path())
        && !cluster.isOfAnotherCluster(path)
        && (cluster.isOn(path)
            || !path.getFileSystem(conf).exists(run.folder().file(RunFolder.MANIFEST)));
  }

  /** Holds a folder for each slice whose last run rejected rows. */
  public StagingFolder rejected() {
    return jobFolder.child(REJECTED);
  }

  public void make() throws IOException {
    root.make(conf);
    jobFolder.make(conf);
  }
}
