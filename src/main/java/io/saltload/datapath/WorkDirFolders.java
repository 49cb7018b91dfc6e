package io.saltload.datapath;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import io.saltload.command.ErrorClassifier;
import io.saltload.command.RunFolders;
import io.saltload.hbase.HBaseClient;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.merge.ColumnName;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.staging.ClusterMark;
import io.saltload.staging.DamagedFile;
import io.saltload.staging.KeyListReader;
import io.saltload.staging.Manifest;
import io.saltload.staging.RejectedRowFiles;
import io.saltload.staging.RunFolder;
import io.saltload.staging.StagingFolder;
import io.saltload.staging.WorkDir;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathPermissionException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hbase.thirdparty.com.google.common.base.Throwables;
import org.jspecify.annotations.Nullable;

/** The job's work directory on a Hadoop file system. */
final class WorkDirFolders implements RunFolders {
  private final Configuration conf;
  private final Job job;
  private final String name;
  private final HBaseClient hbase;
  private @Nullable WorkDir workDir;

  WorkDirFolders(Configuration conf, Job job, String name, HBaseClient hbase) {
    this.name = name;
    this.hbase = hbase;
    this.conf = conf;
    this.job = job;
  }

  WorkDir workDir() {
    if (workDir == null) {
      workDir = WorkDir.locate(conf, job, name);
    }
    return workDir;
  }

  ClusterMark cluster() throws IOException {
    return ClusterMark.of(hbase.connection().getClusterId());
  }

  @Override
  public RunFolders ofOldName(String oldName) {
    return new WorkDirFolders(conf, job, oldName, hbase);
  }

  @Override
  public String path(String run) throws IOException {
    return workDir().run(cluster().on(run)).toString();
  }

  /** Creates the folder of that {@link #path}, with the work directory's permissions. */
  RunFolder make(String folder) throws IOException {
    RunFolder run = workDir().run(new Path(folder).getName());
    try {
      workDir().make();
      run.folder().make(conf);
    } catch (FileAlreadyExistsException
        | ParentNotDirectoryException
        | PathPermissionException
        | AccessControlException e) {
      throw new Failure(
          ErrorCode.BAD_WORK_DIR,
          "No folder can be created in work_dir, %s: %s"
              .formatted(workDir().path(), ErrorClassifier.describe(e)),
          "Make it a folder that this user may write to. Every command that changes the table stages files there.",
          e);
    }
    return run;
  }

  /** Whatever goes wrong while files are written, the user needs to know where. */
  <T> T writing(String folder, Callable<T> work) throws IOException {
    try {
      return work.call();
    } catch (Exception | FSError e) {
      if (ErrorClassifier.isFailedWrite(e)) {
        throw ErrorClassifier.failedWrite(folder, e);
      }
      Throwables.throwIfUnchecked(e);
      throw e instanceof IOException io ? io : new IOException(e);
    }
  }

  Manifest manifest(String folder) throws IOException {
    return Manifest.read(conf, RunFolder.at(folder));
  }

  @Override
  public void copy(String from, String to) throws IOException {
    RunFolder source = RunFolder.at(from);
    if (!source.folder().list(conf).isEmpty()) {
      writing(to, () -> source.copyTo(conf, make(to)));
    }
  }

  @Override
  public Optional<String> damage(String folder, FileKind part, boolean readsThrough)
      throws IOException {
    try {
      Manifest manifest = manifest(folder);
      RunFolder run = RunFolder.at(folder);
      StagingFolder place = part == FileKind.KEY_LISTS ? run.keyLists() : run.savedRows();
      List<Manifest.KeyListEntry> files =
          part == FileKind.KEY_LISTS ? manifest.keyLists() : manifest.savedRows();
      Manifest.check(conf, place, files);
      if (readsThrough) {
        for (Manifest.KeyListEntry file : files) {
          KeyListReader.readThrough(
              conf,
              place,
              file,
              (file.slices().isEmpty() ? manifest.slices() : file.slices()).size());
        }
      }
      return Optional.empty();
    } catch (FileNotFoundException | DamagedFile e) {
      return Optional.of(String.valueOf(e.getMessage()));
    } catch (JacksonException | ChecksumException e) {
      return Optional.of(folder + "/manifest.json is damaged");
    }
  }

  @Override
  public boolean owns(String folder) throws IOException {
    try {
      return workDir().owns(RunFolder.at(folder), cluster());
    } catch (IllegalArgumentException noPath) {
      return false;
    }
  }

  @Override
  public String place() {
    return workDir().jobFolder().path().toString();
  }

  @Override
  public List<String> foldersIn(String place) throws IOException {
    StagingFolder folder = RunFolder.at(place).folder();
    return folder.list(conf).stream()
        .map(found -> folder.file(found.getPath().getName()).toString())
        .toList();
  }

  @Override
  public boolean isOfAnotherCluster(String folder) throws IOException {
    return cluster().isOfAnotherCluster(new Path(folder));
  }

  @Override
  public long dropRejectedRows(Predicate<JsonNode> isListed, boolean dryRun) throws IOException {
    return RejectedRowFiles.drop(conf, workDir().rejected(), cluster(), isListed, dryRun);
  }

  @Override
  public List<String> slicesIn(String folder) throws IOException {
    return readableManifest(folder).map(Manifest::slices).orElse(List.of());
  }

  @Override
  public List<ColumnName> unmappedColumnsIn(String folder) throws IOException {
    return readableManifest(folder)
        .map(found -> found.columns().subList(found.mappedColumns(), found.columns().size()))
        .orElse(List.of());
  }

  private Optional<Manifest> readableManifest(String folder) throws IOException {
    try {
      return Optional.of(manifest(folder));
    } catch (FileNotFoundException
        | JacksonException
        | ChecksumException
        | DamagedFile neverSealed) {
      return Optional.empty();
    }
  }

  @Override
  public void clear(String folder, boolean keepKeyLists, boolean keepSavedRows) throws IOException {
    RunFolder run = RunFolder.at(folder);
    if (!keepKeyLists && !keepSavedRows) {
      run.folder().delete(conf);
      return;
    }
    run.hfiles().delete(conf);
    if (!keepKeyLists) {
      run.keyLists().delete(conf);
    }
    if (!keepSavedRows) {
      run.savedRows().delete(conf);
    }
  }

  @Override
  public void clearRejectedRows(List<Slice> slices) throws IOException {
    RejectedRowFiles.clear(conf, workDir().rejected(), cluster(), slices);
  }

  @Override
  public void clearAllRejectedRows() throws IOException {
    RejectedRowFiles.clear(conf, workDir().rejected(), cluster(), null);
  }

  @Override
  public String rejectedRowsQuery(Slice slice) {
    return RejectedRowFiles.query(workDir().rejected(), slice);
  }
}
