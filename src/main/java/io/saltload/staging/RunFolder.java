package io.saltload.staging;

import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * One batch's files. The HFiles go once loaded, and the rest when the ledger no longer needs it.
 */
public record RunFolder(StagingFolder folder) implements Serializable {
  static final String MANIFEST = "manifest.json";
  private static final String INDEX = ".index-";

  /** A folder that the ledger names, for reading or deleting. */
  public static RunFolder at(String path) {
    return new RunFolder(new StagingFolder(new Path(path), false));
  }

  public StagingFolder hfiles() {
    return folder.child("hfiles");
  }

  /**
   * For the files of the index at this position. They go with the HFiles, and no family has a dot
   * first.
   */
  public RunFolder ofIndex(int position) {
    return new RunFolder(hfiles().child(INDEX + position));
  }

  /** The folder of the main table, if this is an index's. */
  public Optional<RunFolder> ofMainTable() {
    Path path = folder.path();
    return path.getName().startsWith(INDEX)
        ? Optional.of(
            new RunFolder(new StagingFolder(path.getParent().getParent(), folder.shared())))
        : Optional.empty();
  }

  public StagingFolder keyLists() {
    return folder.child("keys");
  }

  public StagingFolder savedRows() {
    return folder.child("rows");
  }

  /** Copies what outlasts the run. */
  public RunFolder copyTo(Configuration conf, RunFolder other) throws IOException {
    folder.copyFilesTo(conf, other.folder);
    keyLists().copyFilesTo(conf, other.keyLists());
    savedRows().copyFilesTo(conf, other.savedRows());
    return other;
  }

  /** The form in which the ledger names it. */
  @Override
  public String toString() {
    return folder.path().toString();
  }
}
