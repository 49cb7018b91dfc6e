package io.saltload.source.acid;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.ValidWriteIdList;

/**
 * Which writes of one transactional table had been committed at some moment.
 *
 * @param isCommitted by the id of a transaction
 */
public record Snapshot(LongPredicate isCommitted, ValidWriteIdList writeIds) {

  /** The highest base, and the deltas after it that no wider one covers. */
  List<WriteFolder> choose(List<WriteFolder> folders, FileTree files) {
    List<WriteFolder> shown =
        folders.stream().filter(folder -> shows(folder, files)).sorted(WriteFolder.ORDER).toList();
    List<WriteFolder> chosen = new ArrayList<>();
    shown.stream()
        .filter(folder -> folder.kind() == WriteFolder.Kind.BASE)
        .findFirst()
        .ifPresent(chosen::add);
    long inBase = chosen.isEmpty() ? Long.MIN_VALUE : chosen.get(0).last();
    // Hive 3 moves a compaction's two folders into place in turn, so neither covers the other's
    // kind.
    for (WriteFolder.Kind kind : List.of(WriteFolder.Kind.DELTA, WriteFolder.Kind.DELETE_DELTA)) {
      chosen.addAll(after(inBase, shown.stream().filter(folder -> folder.kind() == kind).toList()));
    }
    return chosen;
  }

  private static List<WriteFolder> after(long inBase, List<WriteFolder> deltas) {
    List<WriteFolder> kept = new ArrayList<>();
    long covered = inBase;
    for (WriteFolder delta : deltas) {
      if (delta.first() > covered
          || (!kept.isEmpty() && delta.isSiblingOf(kept.get(kept.size() - 1)))) {
        kept.add(delta);
        covered = delta.last();
      } else if (delta.last() > covered) {
        throw UnprovenLayout.of(delta.path(), "has some of the same writes as another folder");
      }
    }
    return kept;
  }

  boolean shows(WriteFolder folder, FileTree files) {
    if (folder.compaction() != 0
        && (!isCommitted.test(folder.compaction()) || isVoid(folder, files))) {
      return false;
    }
    if (folder.kind() != WriteFolder.Kind.BASE) {
      return writeIds.isWriteIdRangeValid(folder.first(), folder.last())
          != ValidWriteIdList.RangeResponse.NONE;
    }
    // A compaction's base is named after the highest write that it covers, even an aborted one.
    boolean compacted =
        folder.compaction() != 0
            || files.textOf(new Path(folder.path(), "_metadata_acid")).contains("\"compacted\"");
    return folder.last() == Long.MIN_VALUE
        || (compacted
            ? writeIds.isValidBase(folder.last())
            : writeIds.isWriteIdValid(folder.last()));
  }

  /**
   * A compaction of Hive 4 can leave a folder with no file at all, which Hive 4 then does not see.
   */
  private static boolean isVoid(WriteFolder folder, FileTree files) {
    return files.entries(folder.path()).isEmpty()
        && Stream.of("_metadata_acid", "_orc_acid_version")
            .allMatch(name -> files.textOf(new Path(folder.path(), name)).isEmpty());
  }

  /** Whether the write was open, or had not begun. */
  boolean awaits(long writeId) {
    return !writeIds.isWriteIdValid(writeId) && !writeIds.isWriteIdAborted(writeId);
  }

  /** The open and aborted writes in a range. */
  List<Long> invalidBetween(long first, long last) {
    return LongStream.of(writeIds.getInvalidWriteIds())
        .filter(id -> id >= first && id <= last)
        .boxed()
        .toList();
  }
}
