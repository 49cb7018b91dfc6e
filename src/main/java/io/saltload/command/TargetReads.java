package io.saltload.command;

import io.saltload.ledger.LedgerAccess;
import io.saltload.merge.ColumnName;
import io.saltload.merge.Lifetimes;
import io.saltload.merge.Probe;
import io.saltload.merge.VisibleCells;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Small looks at the target table. A table that does not exist yet is empty. */
public interface TargetReads {
  /** Fails unless the table, as it is now, is fit for the command. */
  Lifetimes inspect() throws IOException;

  Optional<Probe> anyCell(List<ColumnName> columns) throws IOException;

  /** A cell of that time which no newer one hides. */
  Optional<Probe> anyCellAt(List<ColumnName> columns, long timestamp) throws IOException;

  /**
   * Whether the columns' families have a cell or marker, even a hidden one, from one time up to
   * another.
   */
  boolean storesAnyIn(List<ColumnName> columns, long from, long to) throws IOException;

  /** Whether the columns have a cell that is no newer than that time. */
  boolean hasAnyUpTo(List<ColumnName> columns, long timestamp) throws IOException;

  /**
   * Words on a sampled cell that has tags, or with {@code orUnseen} on a cluster that may hide
   * such.
   */
  Optional<String> signOfTags(List<ColumnName> columns, boolean orUnseen) throws IOException;

  /**
   * A server with a fast clock gives its cells times that are still to come. This waits until those
   * that the columns have are in the ledger's past.
   */
  void outwaitFastClocks(List<ColumnName> columns, LedgerAccess ledger) throws IOException;

  /** When the table was last created or enabled, by HBase's clock. */
  long enabledAt() throws IOException;

  VisibleCells look(List<Probe> rows, List<ColumnName> columns) throws IOException;

  /**
   * Whether some region is close to the count of files at which HBase holds back its writes. HBase
   * is then asked to compact it.
   */
  boolean isCrowded() throws IOException;
}
