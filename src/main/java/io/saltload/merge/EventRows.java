package io.saltload.merge;

import io.saltload.cell.ByteSink;
import io.saltload.job.EventTime;
import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.Varint;
import io.saltload.shuffle.VarintReader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Makes the cells of one key of events: a version for each of its rows, and never a marker. The
 * batch's first timestamp stands for the present.
 */
final class EventRows implements RowMaker {
  private final Tallies tallies;
  private final RecordCells cells;
  private final ProbePicker probes;
  private final DroppedCells dropped;
  private final ByteSink names = new ByteSink();
  private final int timeNumber;
  private final int rejectNumber;
  private final int excludeNumber;
  private final long expiredUpTo;

  EventRows(MergeSpec spec, Tallies tallies, RecordCells cells, ProbePicker probes) {
    this.tallies = tallies;
    this.cells = cells;
    this.probes = probes;
    dropped = new DroppedCells(spec, cells.addresses);
    timeNumber = MergeSpec.timeNumber(spec.columns());
    rejectNumber = MergeSpec.rejectNumber(spec.columns());
    excludeNumber = MergeSpec.excludeNumber(spec.columns());
    expiredUpTo = spec.firstTimestamp() - new Lifetimes(spec.families()).longest(spec.columns());
  }

  /** In nanoseconds. It leads the record's rank. */
  static long timeOf(PackedRecord record) {
    VarintReader body = record.body();
    body.skipField();
    body.varint();
    return body.fixedLong();
  }

  @Override
  public boolean needsRowFor(List<PackedRecord> prior) {
    return !prior.isEmpty();
  }

  @Override
  public MergedRow build(
      byte[] key, List<PackedRecord> records, BitSet deletedFirst, List<PackedRecord> prior) {
    // Events are listed by their key, so all of its versions are or none.
    if (!records.isEmpty() && isExcluded(records.get(0))) {
      records.forEach(record -> tallies.of(record.slot() - 1).excluded++);
      return new MergedRow(key, List.of(), List.of(), true);
    }
    MergedRow row = new MergedRow(key, new ArrayList<>(1), new ArrayList<>(1));
    names.truncate(0);
    for (int at = 0; at < records.size(); at++) {
      PackedRecord record = records.get(at);
      addVersion(row, record);
      if (at + 1 == records.size() || records.get(at + 1).slot() != record.slot()) {
        row.written()
            .add(
                new MergedRow.Written(
                    record.slot() - 1, MergedRow.Kind.VALUES, names.copyFrom(0), record));
        names.truncate(0);
      }
    }
    if (!prior.isEmpty()) {
      dropped.find(row, records, prior, tallies);
    }
    return records.size() > 1 ? inOrder(row) : row;
  }

  private boolean isExcluded(PackedRecord record) {
    VarintReader body = record.cells();
    return body.hasMore() && body.peek() == excludeNumber;
  }

  private void addVersion(MergedRow row, PackedRecord record) {
    VarintReader body = record.cells();
    if (body.hasMore() && body.peek() == rejectNumber) {
      return;
    }
    Tally tally = tallies.of(record.slot() - 1);
    long timestamp = timeOf(record) / EventTime.NANOS_PER_MILLI;
    if (timestamp <= expiredUpTo) {
      tally.expired++;
    } else if (!body.hasMore()) {
      tally.empty++;
    } else {
      Varint.put(names, timeNumber);
      names.putBits(timestamp, Long.BYTES);
      int firstRun = row.runs().size();
      int values = cells.addTo(row, timestamp, false, body, names);
      probes.countLoaded(tally, values, probes.longestLived(row.runs(), firstRun));
    }
  }

  /**
   * Of two cells in one millisecond, that of the later slice stays, and then that of the later row.
   */
  private static MergedRow inOrder(MergedRow row) {
    Set<RowCell> sorted = new TreeSet<>(RowCell.ORDER);
    List<RowCell> all = row.cells();
    for (int at = all.size() - 1; at >= 0; at--) {
      sorted.add(all.get(at));
    }
    return new MergedRow(row.key(), List.copyOf(sorted), row.written());
  }
}
