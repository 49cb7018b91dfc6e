package io.saltload.source.acid;

import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * A folder in which Hive keeps what some writes of a transactional table did.
 *
 * @param first the lowest write id in it. A base has everything up to {@code last}
 * @param statement which of a transaction's statements wrote it, or -1 if its name does not say
 * @param compaction the transaction that compacted it, or 0 if its name does not say
 */
record WriteFolder(Path path, Kind kind, long first, long last, int statement, long compaction) {
  /** Wider folders come before those that they cover. */
  static final Comparator<WriteFolder> ORDER =
      Comparator.comparingLong(WriteFolder::first)
          .thenComparing(WriteFolder::last, Comparator.reverseOrder())
          .thenComparingInt(WriteFolder::statement)
          .thenComparing(WriteFolder::compaction, Comparator.reverseOrder());

  private static final Pattern BASE = Pattern.compile("base_(-?\\d{1,19})(?:_v(\\d{1,18}))?");

  /** Where Hive 3 finds no delta to compact, it leaves a folder for an empty range of writes. */
  private static final Pattern DELTA =
      Pattern.compile(
          "(delete_)?delta_(\\d{1,18}|%d)_(\\d{1,18}|%d)(?:_(\\d{1,4}))?(?:_v(\\d{1,18}))?"
              .formatted(Long.MAX_VALUE, Long.MIN_VALUE));

  enum Kind {
    BASE,
    DELTA,
    DELETE_DELTA
  }

  /** Nothing for a file or folder from before the table became transactional. */
  static Optional<WriteFolder> of(FileStatus entry) {
    Path path = entry.getPath();
    if (!entry.isDirectory() || !path.getName().matches("(base|delta|delete_delta)_.*")) {
      return Optional.empty();
    }
    Matcher base = BASE.matcher(path.getName());
    if (base.matches()) {
      return Optional.of(
          new WriteFolder(
              path,
              Kind.BASE,
              Long.MIN_VALUE,
              Long.parseLong(base.group(1)),
              -1,
              NumberUtils.toLong(base.group(2))));
    }
    Matcher delta = DELTA.matcher(path.getName());
    if (!delta.matches()) {
      throw UnprovenLayout.of(path, "has a name that Hive 3.1 and 4.0 do not give");
    }
    return Optional.of(
        new WriteFolder(
            path,
            delta.group(1) == null ? Kind.DELTA : Kind.DELETE_DELTA,
            Long.parseLong(delta.group(2)),
            Long.parseLong(delta.group(3)),
            NumberUtils.toInt(delta.group(4), -1),
            NumberUtils.toLong(delta.group(5))));
  }

  /** Whether both hold statements of one transaction. */
  boolean isSiblingOf(WriteFolder other) {
    return first == other.first && last == other.last && statement >= 0 && other.statement >= 0;
  }

  /** Whether Hive's cleaner removes older folders once this one is committed. */
  boolean supersedes() {
    return kind == Kind.BASE || compaction != 0;
  }
}
