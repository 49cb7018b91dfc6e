package io.saltload.merge;

import io.saltload.cell.ByteSink;
import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.Varint;
import io.saltload.shuffle.VarintReader;
import java.util.ArrayList;
import java.util.List;

/** Notes with each row which keys it has in the indexes, so that a later load can remove those. */
final class IndexKeys {
  private final MergeSpec spec;
  private final RecordCells cells;
  private final ByteSink keys = new ByteSink();

  IndexKeys(MergeSpec spec, RecordCells cells) {
    this.spec = spec;
    this.cells = cells;
  }

  MergedRow addTo(MergedRow row, List<PackedRecord> prior) {
    List<MergedRow.Written> written = new ArrayList<>(row.written().size());
    for (MergedRow.Written now : row.written()) {
      written.add(
          switch (now.kind()) {
            case VALUES -> now.withIndexKeys(keysOf(now.record()));
            case KEPT -> now.withIndexKeys(earlierKeys(now.slice(), prior));
            default -> now;
          });
    }
    return new MergedRow(row.key(), row.runs(), written);
  }

  private byte[] keysOf(PackedRecord record) {
    keys.truncate(0);
    VarintReader rows = cells.after(record);
    for (rows.varint(); rows.hasMore(); ) {
      int start = rows.skipField();
      VarintReader row = new VarintReader(rows.array(), start, rows.position());
      int key = row.hasMore() ? row.skipField() : start;
      Varint.putField(keys, row.array(), key, row.position() - key);
    }
    return keys.copyFrom(0);
  }

  /** A load keeps rows only from one with the same indexes. */
  private byte[] earlierKeys(int slice, List<PackedRecord> prior) {
    for (PackedRecord record : prior) {
      VarintReader entry = record.body();
      PriorLoad load = spec.priorLoads().get(entry.varint());
      if (load.role() == PriorLoad.Role.REPLACED && load.replacedBy() == slice) {
        return PriorLoad.readIndexKeys(load.columns(), entry);
      }
    }
    return MergedRow.Written.NOT_INDEXED;
  }
}
