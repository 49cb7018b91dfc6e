package io.saltload.merge;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What became of a slice's rows. Each row read is loaded, rejected, a duplicate, empty, a delete,
 * expired or excluded.
 *
 * @param checksum of the rows that were read, as they are encoded. Their order does not change it
 */
public record Counts(
    long rowsRead,
    long rowsLoaded,
    long rowsRejected,
    long rowsDuplicate,
    long rowsEmpty,
    long rowsDeleted,
    long rowsExpired,
    long rowsExcluded,
    long rowsRemoved,
    long cells,
    long checksum,
    Changes changes) {
  public static final Counts NONE = ofRows(0);

  /** Rows that were found in the table, not read from a source. */
  public static Counts ofRows(long rows) {
    return new Counts(0, rows, 0, 0, 0, 0, 0, 0, 0, 0, 0, Changes.NONE);
  }

  public Counts plus(Counts other) {
    return new Counts(
        rowsRead + other.rowsRead,
        rowsLoaded + other.rowsLoaded,
        rowsRejected + other.rowsRejected,
        rowsDuplicate + other.rowsDuplicate,
        rowsEmpty + other.rowsEmpty,
        rowsDeleted + other.rowsDeleted,
        rowsExpired + other.rowsExpired,
        rowsExcluded + other.rowsExcluded,
        rowsRemoved + other.rowsRemoved,
        cells + other.cells,
        checksum + other.checksum,
        changes.plus(other.changes));
  }

  public boolean addsUp() {
    return rowsRead
        == rowsLoaded
            + rowsRejected
            + rowsDuplicate
            + rowsEmpty
            + rowsDeleted
            + rowsExpired
            + rowsExcluded;
  }

  /** What one load of a slice is measured against another by. */
  public long size() {
    return rowsLoaded + rowsDeleted + rowsExpired + rowsExcluded;
  }

  /** The counts under their names in reports and in the ledger. */
  public Map<String, Long> byName() {
    Map<String, Long> named = new LinkedHashMap<>();
    named.put("rows_read", rowsRead);
    named.put("rows_loaded", rowsLoaded);
    named.putAll(changes.byName());
    named.put("rows_rejected", rowsRejected);
    named.put("rows_duplicate", rowsDuplicate);
    named.put("rows_empty", rowsEmpty);
    named.put("rows_deleted", rowsDeleted);
    named.put("rows_expired", rowsExpired);
    named.put("rows_excluded", rowsExcluded);
    named.put("rows_removed", rowsRemoved);
    named.put("cells", cells);
    return named;
  }

  public String checksumInHex() {
    return String.format("%016x", checksum);
  }
}
