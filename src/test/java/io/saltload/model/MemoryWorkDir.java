package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.saltload.command.RunFolders;
import io.saltload.job.Slice;
import io.saltload.ledger.RunFiles;
import io.saltload.merge.ColumnName;
import io.saltload.merge.IndexColumns;
import io.saltload.merge.PriorKey;
import io.saltload.staging.DamagedFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One job's view of the work directories in memory. */
final class MemoryWorkDir implements RunFolders {
  /** An entry of a key list or of saved rows. */
  record Listed(String slice, byte[] key, byte[] bytes) {}

  /** A run's folder. */
  static final class Folder {
    List<String> slices = List.of();
    List<ColumnName> columns;
    int mappedColumns;
    List<IndexColumns> indexes = List.of();
    boolean lostHFiles;
    final Map<FileKind, List<Listed>> parts =
        new EnumMap<>(
            Map.of(FileKind.KEY_LISTS, new ArrayList<>(), FileKind.SAVED_ROWS, new ArrayList<>()));

    /** Only a reader notices these. */
    final Set<FileKind> damaged = EnumSet.noneOf(FileKind.class);
  }

  /** Those of all jobs. */
  final Map<String, Folder> folders;

  private final String root;
  private final String job;
  private final Fuse fuse;

  MemoryWorkDir(Map<String, Folder> folders, String root, String job, Fuse fuse) {
    this.folders = folders;
    this.root = root;
    this.job = job;
    this.fuse = fuse;
  }

  @Override
  public String path(String name) {
    return root + "/" + job + "/" + name;
  }

  @Override
  public RunFolders ofOldName(String name) {
    return new MemoryWorkDir(folders, root, name, fuse);
  }

  Stream<PriorKey> read(RunFiles files, FileKind part, int load) throws IOException {
    Folder folder = folders.get(files.folder());
    if (folder == null || !folder.parts.containsKey(part)) {
      throw new FileNotFoundException(files.folder());
    }
    if (folder.damaged.contains(part)) {
      throw new DamagedFile(files.folder());
    }
    return folder.parts.get(part).stream()
        .filter(entry -> entry.slice().equals(files.slice()))
        .map(entry -> new PriorKey(load, entry.key(), entry.bytes()));
  }

  @Override
  public Optional<String> damage(String name, FileKind part, boolean readsThrough)
      throws IOException {
    fuse.before("files");
    Folder folder = folders.get(name);
    return folder == null
            || !folder.parts.containsKey(part)
            || (readsThrough && folder.damaged.contains(part))
        ? Optional.of(name + " is gone or damaged")
        : Optional.empty();
  }

  @Override
  public void copy(String from, String to) throws IOException {
    fuse.before();
    Folder original = folders.get(from);
    if (original != null) {
      Folder copy = new Folder();
      copy.slices = original.slices;
      copy.columns = original.columns;
      copy.mappedColumns = original.mappedColumns;
      copy.indexes = original.indexes;
      copy.parts.clear();
      copy.parts.putAll(original.parts);
      copy.damaged.addAll(original.damaged);
      folders.put(to, copy);
    }
  }

  @Override
  public boolean owns(String name) {
    return name.startsWith(path(""));
  }

  @Override
  public String place() {
    return root + "/" + job;
  }

  @Override
  public List<String> foldersIn(String place) throws IOException {
    fuse.before();
    return folders.keySet().stream().filter(name -> name.startsWith(place + "/")).toList();
  }

  @Override
  public boolean isOfAnotherCluster(String folder) {
    return false;
  }

  @Override
  public long dropRejectedRows(Predicate<JsonNode> isListed, boolean dryRun) throws IOException {
    fuse.before();
    return 0;
  }

  @Override
  public List<ColumnName> unmappedColumnsIn(String name) {
    Folder folder = folders.get(name);
    return folder == null
        ? List.of()
        : folder.columns.subList(folder.mappedColumns, folder.columns.size());
  }

  @Override
  public List<String> slicesIn(String name) throws IOException {
    fuse.before();
    return folders.containsKey(name) ? folders.get(name).slices : List.of();
  }

  @Override
  public void clear(String name, boolean keepKeyLists, boolean keepSavedRows) throws IOException {
    fuse.before();
    assertThat(name).as("a folder that it deletes").startsWith(path(""));
    Folder folder = keepKeyLists || keepSavedRows ? folders.get(name) : folders.remove(name);
    if (folder != null) {
      folder.lostHFiles = true;
      folder
          .parts
          .keySet()
          .removeIf(part -> part == FileKind.KEY_LISTS ? !keepKeyLists : !keepSavedRows);
    }
  }

  @Override
  public void clearRejectedRows(List<Slice> slices) {}

  @Override
  public void clearAllRejectedRows() {}

  @Override
  public String rejectedRowsQuery(Slice slice) {
    return "";
  }
}
