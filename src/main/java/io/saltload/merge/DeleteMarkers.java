package io.saltload.merge;

import io.saltload.cell.ByteSink;
import io.saltload.problem.Printable;
import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.Varint;
import io.saltload.shuffle.VarintReader;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes back what earlier loads wrote for a key and the batch does not write again. */
final class DeleteMarkers {
  private final MergeSpec spec;
  private final Tallies tallies;
  private final ColumnAddress[][] addressesOfLoad;
  private final boolean[] sameColumns;

  /** For each load's column, its number in the batch, or -1. */
  private final int[][] numbersNow;

  private final WrittenColumns values;
  private final PutBackCells putBack;
  private final BitSet removedFrom = new BitSet();
  private final BitSet droppedFrom = new BitSet();
  private final BitSet keptIn = new BitSet();
  private final Set<String> owners = new HashSet<>();

  DeleteMarkers(MergeSpec spec, ColumnAddress[] addresses, Tallies tallies) {
    this.spec = spec;
    this.tallies = tallies;
    addressesOfLoad = new ColumnAddress[spec.priorLoads().size()][];
    sameColumns = spec.sameColumnsAsPriorLoads();
    numbersNow = new int[addressesOfLoad.length][];
    Map<ColumnName, Integer> numbers = new HashMap<>();
    for (int number = 0; number < addresses.length; number++) {
      numbers.putIfAbsent(spec.columns().get(number), number);
    }
    for (int load = 0; load < addressesOfLoad.length; load++) {
      List<ColumnName> old = spec.priorLoads().get(load).columns();
      addressesOfLoad[load] = ColumnAddress.of(old, spec.families());

      numbersNow[load] = old.stream().mapToInt(name -> numbers.getOrDefault(name, -1)).toArray();
    }
    values = new WrittenColumns(addresses);
    putBack = new PutBackCells(spec, addressesOfLoad);
  }

  /**
   * Adds markers, in no order. They carry the old load's time, to spare what others wrote since. A
   * slice in which the row is {@code excluded} does not count it as removed or dropped.
   */
  void apply(MergedRow row, List<PackedRecord> prior, BitSet excluded) {
    keptIn.clear();
    if (!prior.isEmpty()) {
      removedFrom.clear();
      removedFrom.or(excluded);
      droppedFrom.clear();
      droppedFrom.or(excluded);
      owners.clear();
      putBack.read(prior);
      replace(row, prior);
    }
    for (int at = row.written().size() - 1; at >= 0; at--) {
      MergedRow.Written now = row.written().get(at);
      if (now.kind() == MergedRow.Kind.KEPT && !keptIn.get(now.slice())) {
        row.written().remove(at);
      }
    }
  }

  private void replace(MergedRow row, List<PackedRecord> prior) {
    for (PackedRecord record : prior) {
      VarintReader body = record.body();
      int number = body.varint();
      PriorLoad load = spec.priorLoads().get(number);
      if (load.role() == PriorLoad.Role.LEFT_OUT) {
        row.written().forEach(written -> tallies.of(written.slice()).leftOut++);
        row.runs().clear();
        if (row.written().isEmpty()) {
          row.written().add(new MergedRow.Written(0, MergedRow.Kind.LEFT_OUT, new byte[0], record));
        }
        return;
      }
      if (load.role() == PriorLoad.Role.OWNER && owners.add(load.job())) {
        yieldTo(load, row);
      }
      if (load.role() == PriorLoad.Role.REPLACED) {
        load.readDigest(body);
        MergedRow.Written now = row.writtenBy(load.replacedBy());
        if (now != null && now.kind() == MergedRow.Kind.KEPT) {
          keep(row, now, number, body);
        } else if (now == null || !isRewritten(now, number, body)) {
          remove(row, now, number, body, prior);
        }
      }
    }
  }

  /** A load is refused for a key that belongs to someone else. An undo passes over it. */
  private void yieldTo(PriorLoad owner, MergedRow row) {
    if (spec.keyRule() == MergeSpec.KeyRule.RESTORED) {
      row.runs().removeIf(run -> run.values() > 0);
      row.written().clear();
    }
    for (MergedRow.Written written : row.written()) {
      if (written.kind() != MergedRow.Kind.KEPT) {
        tallies
            .of(written.slice())
            .take(owner.job(), Printable.bytes(row.key()) + " (slice " + owner.slice() + ")");
      }
    }
  }

  /** Whether the row of one slice's values replaces one load's, and needs no marker for that. */
  boolean isRewritten(MergedRow row, List<PackedRecord> prior) {
    VarintReader body = prior.get(0).body();
    int number = body.varint();
    PriorLoad load = spec.priorLoads().get(number);
    load.readDigest(body);
    MergedRow.Written now = row.written().get(0);
    return prior.size() == 1
        && load.role() == PriorLoad.Role.REPLACED
        && load.replacedBy() == now.slice()
        && isRewritten(now, number, body);
  }

  /** The common case in a rerun: the same columns get values again. */
  private boolean isRewritten(MergedRow.Written now, int load, VarintReader oldColumns) {
    return sameColumns[load] && oldColumns.restEquals(now.columns());
  }

  /** The cells of a rejected row stay, and pass to the new key list so that they can still go. */
  private void keep(MergedRow row, MergedRow.Written now, int number, VarintReader oldColumns) {
    PriorLoad load = spec.priorLoads().get(number);
    ByteSink columns = new ByteSink();
    columns.put(now.columns());
    while (oldColumns.hasMore()) {
      int column = oldColumns.varint();
      if (column == MergeSpec.deleteNumber(load.columns())) {
        Varint.put(columns, MergeSpec.deleteNumber(spec.columns()));
        continue;
      }
      ColumnAddress address = addressesOfLoad[number][column].resolve(oldColumns);
      if (column < load.mappedColumns()) {
        int numberNow = numbersNow[number][column];
        if (numberNow >= 0) {
          address.writeName(numberNow, columns);
        } else {
          mark(row, address, load);
        }
      }
    }
    row.written()
        .set(
            row.written().indexOf(now),
            new MergedRow.Written(now.slice(), now.kind(), columns.copyFrom(0), now.record()));
    if (!keptIn.get(now.slice())) {
      keptIn.set(now.slice());
      tallies.of(now.slice()).kept++;
    }
  }

  private void remove(
      MergedRow row,
      MergedRow.@Nullable Written now,
      int number,
      VarintReader oldColumns,
      List<PackedRecord> prior) {
    PriorLoad load = spec.priorLoads().get(number);
    // A row whose NULLs are marked has a newer cell in each column, which does a marker's work.
    boolean coversColumns =
        now != null
            && spec.marksNulls()
            && sameColumns[number]
            && load.timestamp() < spec.timestamp(now.slice());
    boolean hadValues = false;
    // What earlier slices wrote shows through a map, and through a NULL that is kept.
    boolean keepsNulls = spec.keyRule() == MergeSpec.KeyRule.PATCHED;
    boolean hidesKeptValues = false;
    while (oldColumns.hasMore()) {
      int column = oldColumns.varint();
      if (column == MergeSpec.deleteNumber(load.columns())) {
        hidesKeptValues |=
            keepsNulls || load.columns().stream().anyMatch(name -> name.qualifier() == null);
        continue;
      }
      ColumnAddress address = addressesOfLoad[number][column].resolve(oldColumns);
      if (column < load.mappedColumns() || now == null) {
        hadValues = true;
        if ((address.ofMap() || !coversColumns) && !values.has(now, address)) {
          mark(row, address, load);
          hidesKeptValues |= (keepsNulls || address.ofMap()) && numbersNow[number][column] >= 0;
        }
      }
    }
    int slice = load.replacedBy();
    MergedRow.Kind kind = now == null ? null : now.kind();
    if (hadValues && (kind == null || kind == MergedRow.Kind.ALL_NULL) && !removedFrom.get(slice)) {
      removedFrom.set(slice);
      tallies.of(slice).removed++;
    }
    if (spec.keyRule().isLayered() && (now == null || (hidesKeptValues && !deletesKey(now)))) {
      drop(row, now, number, prior);
    }
  }

  /** Also true of a row that inserts its key again. */
  private boolean deletesKey(MergedRow.Written now) {
    return now.columns().length > 0
        && Varint.get(now.columns(), 0) == MergeSpec.deleteNumber(spec.columns());
  }

  /** A marker hides every older value too, so the slices that wrote those must be replayed. */
  private void drop(
      MergedRow row, MergedRow.@Nullable Written now, int number, List<PackedRecord> prior) {
    PriorLoad load = spec.priorLoads().get(number);
    // Where the load had NULL, a restored table can show a value from a still earlier version.
    for (ColumnAddress address : addressesOfLoad[number]) {
      if (!address.ofMap() && !values.has(now, address)) {
        mark(row, address, load);
      }
    }
    Tally tally = tallies.of(load.replacedBy());
    if (!droppedFrom.get(load.replacedBy())) {
      droppedFrom.set(load.replacedBy());
      tally.dropped().add(Printable.bytes(row.key()));
    }
    for (PackedRecord record : prior) {
      PriorLoad other = spec.priorLoads().get(record.body().varint());
      if (other.role() == PriorLoad.Role.HISTORY && other.timestamp() <= putBack.reach(load)) {
        tally.hide(other.slice());
      }
    }
  }

  private void mark(MergedRow row, ColumnAddress address, PriorLoad load) {
    if (address.familyIndex() >= 0) {
      row.runs().add(RowCell.marker(row.key(), address, putBack.reach(load, address)));
    }
  }
}
