package io.saltload.command;

import com.fasterxml.jackson.databind.JsonNode;
import io.saltload.job.Slice;
import io.saltload.merge.ColumnName;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The folders of a job's runs in its work directory. */
public interface RunFolders {
  /** The path for a new folder. It fails if the work directory is unfit, and creates nothing. */
  String path(String name) throws IOException;

  /** The files in a folder that outlast their run. */
  enum FileKind {
    KEY_LISTS,
    SAVED_ROWS
  }

  /**
   * What is wrong with the files, if anything. Unless it {@code readsThrough}, only lengths count.
   */
  Optional<String> damage(String folder, FileKind part, boolean readsThrough) throws IOException;

  /** Copies what another folder has to a {@link #path} of this job's. Repeating it does no harm. */
  void copy(String from, String to) throws IOException;

  /** The folders that this job had under another name. */
  RunFolders ofOldName(String job);

  /** Whether the job may delete the folder. Any other that the ledger names is only read. */
  boolean owns(String folder) throws IOException;

  /** What is in a job's folder, be it this job's or one that the ledger names. */
  List<String> foldersIn(String place) throws IOException;

  /** The job's own folder. */
  String place();

  boolean isOfAnotherCluster(String folder) throws IOException;

  /** Takes the rows with such values out of the rejected rows, or only counts them. */
  long dropRejectedRows(Predicate<JsonNode> isListed, boolean dryRun) throws IOException;

  /** The ids of the slices that were written to the folder, or none if it has no manifest. */
  List<String> slicesIn(String folder) throws IOException;

  /**
   * The columns that {@code adopt --whole-rows} took beside the job's own, if the manifest is
   * there.
   */
  List<ColumnName> unmappedColumnsIn(String folder) throws IOException;

  /** Removes all of a folder but what is to be kept. HFiles never are. */
  void clear(String folder, boolean keepKeyLists, boolean keepSavedRows) throws IOException;

  void clearRejectedRows(List<Slice> slices) throws IOException;

  void clearAllRejectedRows() throws IOException;

  /** The query that shows a slice's rejected rows. */
  String rejectedRowsQuery(Slice slice);
}
