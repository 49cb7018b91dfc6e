package io.saltload.merge;

import io.saltload.cell.ByteSink;
import io.saltload.job.EventTime;
import io.saltload.problem.Printable;
import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.Varint;
import io.saltload.shuffle.VarintReader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cells that an earlier load of a slice of events wrote, and that only a marker could
 * take back.
 */
final class DroppedCells {
  private final MergeSpec spec;
  private final ColumnAddress[] addresses;
  private final boolean[] sameColumns;
  private final List<ColumnAddress[]> addressesOfLoad;

  /** A cell in a key list. {@code number} is that of its column. */
  private record Listed(int number, ColumnAddress column, long timestamp) {}

  DroppedCells(MergeSpec spec, ColumnAddress[] addresses) {
    this.spec = spec;
    this.addresses = addresses;
    sameColumns = spec.sameColumnsAsPriorLoads();
    addressesOfLoad =
        spec.priorLoads().stream()
            .map(load -> ColumnAddress.of(load.columns(), spec.families()))
            .toList();
  }

  /** Counts the key for each slice that has such a cell. Those of rejected rows stay listed. */
  void find(MergedRow row, List<PackedRecord> records, List<PackedRecord> prior, Tallies tallies) {
    BitSet counted = new BitSet();
    for (PackedRecord record : prior) {
      VarintReader entry = record.body();
      int load = entry.varint();
      int slice = spec.priorLoads().get(load).replacedBy();
      MergedRow.Written now = row.writtenBy(slice);
      if (now != null && sameColumns[load] && entry.restEquals(now.columns())) {
        continue;
      }
      List<Listed> lost = uncovered(read(entry, addressesOfLoad.get(load)), now);
      if (now != null && sameColumns[load]) {
        keepRejected(row, now, records, lost, tallies.of(slice));
      }
      if (!lost.isEmpty() && !counted.get(slice)) {
        counted.set(slice);
        tallies.of(slice).dropped().add(Printable.bytes(row.key()));
      }
    }
  }

  /** Those that have not expired, and for whose columns the slice now has nothing as new. */
  private List<Listed> uncovered(List<Listed> earlier, MergedRow.@Nullable Written now) {
    Map<ColumnAddress, Long> newest = new TreeMap<>(ColumnAddress.ORDER);
    if (now != null) {
      read(new VarintReader(now.columns(), 0), addresses)
          .forEach(cell -> newest.merge(cell.column(), cell.timestamp(), Math::max));
    }
    earlier.removeIf(
        cell ->
            cell.column().familyIndex() < 0
                || spec.mayHaveExpired(
                    cell.column().familyIndex(), cell.timestamp(), spec.firstTimestamp())
                || newest.getOrDefault(cell.column(), -1L) >= cell.timestamp());
    return earlier;
  }

  private void keepRejected(
      MergedRow row,
      MergedRow.Written now,
      List<PackedRecord> records,
      List<Listed> lost,
      Tally tally) {
    Set<Long> rejected = new HashSet<>();
    for (PackedRecord record : records) {
      VarintReader body = record.cells();
      if (record.slot() - 1 == now.slice()
          && body.hasMore()
          && body.peek() == MergeSpec.rejectNumber(spec.columns())) {
        rejected.add(EventRows.timeOf(record) / EventTime.NANOS_PER_MILLI);
      }
    }
    ByteSink names = new ByteSink();
    names.put(now.columns());
    for (Listed cell : lost) {
      if (rejected.contains(cell.timestamp())) {
        Varint.put(names, MergeSpec.timeNumber(spec.columns()));
        names.putBits(cell.timestamp(), Long.BYTES);
        cell.column().writeName(cell.number(), names);
      }
    }
    if (lost.removeIf(cell -> rejected.contains(cell.timestamp()))) {
      tally.kept++;
      byte[] all = names.copyFrom(0);
      row.written().set(row.written().indexOf(now), now.listing(all, all));
    }
  }

  private static List<Listed> read(VarintReader entry, ColumnAddress[] columns) {
    List<Listed> cells = new ArrayList<>();
    for (long timestamp = 0; entry.hasMore(); ) {
      int number = entry.varint();
      if (number < columns.length) {
        cells.add(new Listed(number, columns[number].resolve(entry), timestamp));
      } else {
        timestamp = entry.fixedLong();
      }
    }
    return cells;
  }
}
