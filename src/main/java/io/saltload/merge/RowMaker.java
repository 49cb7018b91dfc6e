package io.saltload.merge;

import io.saltload.shuffle.PackedRecord;
import java.util.BitSet;
import java.util.List;

/** Makes the cells of one key from its records. */
sealed interface RowMaker permits RowBuilder, EventRows {
  /** Whether a key with no record is the batch's concern. */
  boolean needsRowFor(List<PackedRecord> prior);

  /**
   * Takes the records that are no duplicates, in order, and the key's entries in key lists.
   *
   * @param deletedFirst the slices that delete the key before they write their record
   */
  MergedRow build(
      byte[] key, List<PackedRecord> records, BitSet deletedFirst, List<PackedRecord> prior);
}
