package io.saltload.command;

import io.saltload.merge.ColumnName;
import io.saltload.merge.Probe;
import io.saltload.plan.TableEvidence;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one audit asks a table besides its probes. */
final class TableLooks implements TableEvidence.Looks {
  private final TargetReads table;
  private final List<ColumnName> columns;
  private @Nullable Long enabledAt;

  private interface Look<T> {
    T take() throws IOException;
  }

  TableLooks(TargetReads table, List<ColumnName> columns) {
    this.table = table;
    this.columns = columns;
  }

  @Override
  public long enabledAt() {
    enabledAt = enabledAt == null ? take(table::enabledAt) : enabledAt;
    return enabledAt;
  }

  @Override
  public boolean storesAnyAt(long timestamp) {
    return take(() -> table.storesAnyIn(columns, timestamp, timestamp));
  }

  @Override
  public boolean hasAnyUpTo(Probe probe) {
    List<ColumnName> own =
        columns.stream().filter(column -> column.family().equals(probe.family())).toList();
    return take(() -> table.hasAnyUpTo(own, probe.timestamp()));
  }

  private static <T> T take(Look<T> look) {
    try {
      return look.take();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
