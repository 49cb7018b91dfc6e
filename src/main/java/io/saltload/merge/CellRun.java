package io.saltload.merge;

import java.util.List;

/** Cells that follow each other in a row, all of one family and one time. */
public sealed interface CellRun permits RowCell, PackedCells {
  /** The family's position in {@link MergeSpec#families}. */
  int familyIndex();

  /** The row's key. All runs of a row share the array. */
  byte[] getRowArray();

  long getTimestamp();

  /** Of values and markers, at least one. */
  int count();

  /** As HBase counts the size of cells. */
  long bytes();

  long valueBytes();

  /** The size of the largest cell. */
  int largestBytes();

  /** How many of the cells are not markers. */
  int values();

  RowCell first();

  RowCell last();

  /** The cells one by one. */
  List<RowCell> cells();
}
