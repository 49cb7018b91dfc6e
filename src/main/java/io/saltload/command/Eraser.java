package io.saltload.command;

import io.saltload.exclusion.DigestSet;
import io.saltload.exclusion.Identity;
import io.saltload.exclusion.RowTest;
import io.saltload.hbase.ListedScan;
import io.saltload.hbase.RowRemoval;
import io.saltload.ledger.LedgerAccess;
import io.saltload.ledger.RunFiles;
import io.saltload.merge.ColumnName;
import io.saltload.merge.IndexColumns;
import io.saltload.merge.ListedEntries;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parts of an erase that take a Spark job. Nothing here decides anything. */
public interface Eraser {
  /** Scans the main table, or an index, for listed rows with cells in these columns. */
  Found find(@Nullable String index, RowTest test, List<ColumnName> columns) throws IOException;

  /** The keys in these lists that pass for listed ones. */
  DigestSet listedAmong(List<RunFiles> lists, RowTest test) throws IOException;

  /** The keys in these lists that have no cell in these columns of the main table. */
  DigestSet absentAmong(List<RunFiles> lists, List<ColumnName> columns) throws IOException;

  /** Reads each folder's files as far as their first listed rows. */
  Map<String, Contents> inspect(Collection<String> folders, Tests tests) throws IOException;

  /**
   * Writes each folder again under its new path, without its listed rows. The result is by the old
   * path.
   */
  Map<String, Contents> copy(Map<String, String> folders, Tests tests) throws IOException;

  /** The listed rows of one table. */
  interface Found {
    ListedScan.RowCounts counts();

    /** See {@link ListedScan.Stretch#wholeRows}. */
    DigestSet wholeRows(@Nullable Identity identity) throws IOException;

    /** Makes that key list, of the rows that go as a whole. */
    void listKeys(RunFiles list) throws IOException;

    void remove(RowRemoval removal, LedgerAccess lease) throws IOException;
  }

  /**
   * For the main table, and for each index by its name.
   *
   * @param needed the slices whose key lists the ledger needs, by folder
   */
  record Tests(RowTest main, Map<String, RowTest> indexes, Map<String, Set<String>> needed) {
    /** The rows of a slice that was replaced are gone, so no cell tells which keys were listed. */
    public boolean dropsKeysOf(String folder, String slice) {
      return main.needsCells() && !needed.getOrDefault(folder, Set.of()).contains(slice);
    }

    public ListedEntries ofFolder(List<ColumnName> columns, List<IndexColumns> inIndexes) {
      return new ListedEntries(main, indexes, columns, inIndexes);
    }
  }

  /**
   * What a folder has.
   *
   * @param listed entries of listed rows, and files that its manifest does not name
   * @param unknown saved rows of which that cannot be told
   * @param lacksColumns whether its load wrote no cell by which a listed row could be found
   * @param damage why it cannot be read, or empty
   */
  record Contents(long listed, long unknown, boolean lacksColumns, String damage)
      implements Serializable {
    public static final Contents CLEAN = new Contents(0, 0, false, "");

    public static Contents damaged(String why) {
      return new Contents(0, 0, false, why);
    }

    public Contents plus(Contents other) {
      return new Contents(
          listed + other.listed,
          unknown + other.unknown,
          lacksColumns || other.lacksColumns,
          damage.isEmpty() ? other.damage : damage);
    }
  }
}
