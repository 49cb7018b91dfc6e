package io.saltload.merge;

import io.saltload.cell.ByteSink;
import io.saltload.problem.Printable;
import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.Varint;
import io.saltload.shuffle.VarintReader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the cells of one key: what running the batch's slices in order would write. */
final class RowBuilder implements RowMaker {
  private static final byte[] NOTHING = new byte[0];

  private final MergeSpec spec;
  private final Tallies tallies;
  private final RecordCells cells;
  private final ProbePicker probes;

  /** Null unless one family has all of the columns. */
  private final @Nullable FamilyColumns onlyFamily;

  private final DeleteMarkers markers;
  private final @Nullable ChangeFilter changes;
  private final ByteSink columns = new ByteSink();
  private final @Nullable IndexKeys indexKeys;
  private final int indexNumber;
  private final int deleteNumber;
  private final int rejectNumber;
  private final int excludeNumber;

  /** The slices whose row for the present key is listed. */
  private final BitSet excludedIn = new BitSet();

  RowBuilder(MergeSpec spec, Tallies tallies, RecordCells cells, ProbePicker probes) {
    this.spec = spec;
    this.tallies = tallies;
    this.cells = cells;
    this.probes = probes;
    markers = new DeleteMarkers(spec, cells.addresses, tallies);
    ChangeRule rule = spec.changes();
    changes = rule == null ? null : new ChangeFilter(spec, rule, tallies.of(0));
    deleteNumber = MergeSpec.deleteNumber(spec.columns());
    rejectNumber = MergeSpec.rejectNumber(spec.columns());
    excludeNumber = MergeSpec.excludeNumber(spec.columns());
    indexNumber = MergeSpec.indexNumber(spec.columns());
    indexKeys = spec.indexes().isEmpty() ? null : new IndexKeys(spec, cells);
    onlyFamily = cells.onlyFamily();
  }

  /** What an undo or others wrote alone is not. */
  @Override
  public boolean needsRowFor(List<PackedRecord> prior) {
    for (PackedRecord entry : prior) {
      PriorLoad.Role role = spec.priorLoads().get(entry.body().varint()).role();
      if (role != PriorLoad.Role.PUT_BACK
          && role != PriorLoad.Role.OVERWRITTEN
          && role != PriorLoad.Role.INDEXED) {
        return true;
      }
    }
    return false;
  }

  @Override
  public MergedRow build(
      byte[] key, List<PackedRecord> records, BitSet deletedFirst, List<PackedRecord> prior) {
    MergedRow row = merge(key, records, deletedFirst, prior);
    if (row.isExcluded()) {
      return row;
    }
    row = indexKeys == null ? row : indexKeys.addTo(row, prior);
    return changes == null
        ? row
        : sampleWritten(changes.apply(row, prior), changes.wasOverwritten());
  }

  /** Rows that other programs write make poor probes, and come last. */
  private MergedRow sampleWritten(MergedRow row, boolean wasOverwritten) {
    CellRun run = row.runs().isEmpty() ? null : probes.longestLived(row.runs(), 0);
    if (run != null && run.values() > 0) {
      long hash = ProbeSample.hashOf(row.key()) >>> 2 | (wasOverwritten ? 1L << 62 : 0);
      probes.offer(tallies.of(0).written, hash, run);
    }
    return row;
  }

  private MergedRow merge(
      byte[] key, List<PackedRecord> records, BitSet deletedFirst, List<PackedRecord> prior) {
    boolean oneWrite = records.size() == 1 && deletedFirst.isEmpty();
    MergedRow plain = oneWrite ? plainRow(key, records.get(0)) : null;
    if (plain != null && (prior.isEmpty() || markers.isRewritten(plain, prior))) {
      return plain;
    }
    MergedRow row = new MergedRow(key, new ArrayList<>(), new ArrayList<>());
    excludedIn.clear();
    if (plain != null) {
      row.runs().addAll(plain.runs());
      row.written().addAll(plain.written());
    } else {
      records.forEach(record -> addSlice(row, record, deletedFirst.get(record.slot() - 1)));
    }
    int ownRuns = row.runs().size();
    if (spec.keyRule() == MergeSpec.KeyRule.ONE_SLICE && row.written().size() > 1) {
      tallies.of(row.written().get(1).slice()).overlaps().add(Printable.bytes(key));
    }
    markers.apply(row, prior, excludedIn);
    if (!excludedIn.isEmpty()
        && row.written().stream().allMatch(now -> now.kind() == MergedRow.Kind.LEFT_OUT)) {
      return new MergedRow(key, inOrder(row).runs(), List.of(), true);
    }
    return oneWrite && row.runs().size() == ownRuns ? row : inOrder(row);
  }

  /** The row if it is just values of one family, as most are. That needs no lists that grow. */
  private @Nullable MergedRow plainRow(byte[] key, PackedRecord record) {
    VarintReader body = record.cells();
    if (onlyFamily == null || !body.hasMore() || body.peek() >= deleteNumber) {
      return null;
    }
    int slice = record.slot() - 1;
    columns.truncate(0);
    PackedCells run =
        new PackedCells(key, onlyFamily, spec.timestamp(slice), spec.marksNulls(), body, columns);
    if (!isAtEnd(body)) {
      return null;
    }
    probes.countLoaded(tallies.of(slice), run.values(), run);
    return new MergedRow(
        key,
        Collections.singletonList(run),
        Collections.singletonList(
            new MergedRow.Written(slice, MergedRow.Kind.VALUES, columns.copyFrom(0), record)));
  }

  private boolean isAtEnd(VarintReader body) {
    return !body.hasMore() || body.peek() == indexNumber;
  }

  private static MergedRow inOrder(MergedRow row) {
    List<RowCell> cells = row.cells();
    cells.sort(RowCell.ORDER);
    dropNeedlessCells(cells);
    return new MergedRow(row.key(), List.copyOf(cells), row.written());
  }

  private void addSlice(MergedRow row, PackedRecord record, boolean deletedFirst) {
    int slice = record.slot() - 1;
    VarintReader body = record.cells();
    int first = body.hasMore() ? body.peek() : 0;
    if (first == excludeNumber) {
      tallies.of(slice).excluded++;
      excludedIn.set(slice);
      return;
    }
    if (first == rejectNumber) {
      if (spec.keyRule() != MergeSpec.KeyRule.RESTORED) {
        row.written().add(new MergedRow.Written(slice, MergedRow.Kind.KEPT, NOTHING, record));
      }
      return;
    }
    columns.truncate(0);
    if (deletedFirst && first != deleteNumber) {
      // A marker at the slice's own time would hide its values. Every earlier slice is older.
      markWholeRow(row, spec.timestamp(slice) - 1);
    }
    MergedRow.Kind kind =
        first == deleteNumber ? addDelete(row, slice) : addValues(row, slice, body);
    if (kind != MergedRow.Kind.VALUES) {
      tallies.of(slice).clear(row.key());
    }
    byte[] names = columns.copyFrom(0);
    byte[] listed = kind == MergedRow.Kind.DELETE || isAtEnd(body) ? names : originals(body, row);
    row.written().add(new MergedRow.Written(slice, kind, names, record).listing(names, listed));
  }

  /** Nothing else can follow a row's cells. */
  private byte[] originals(VarintReader body, MergedRow row) {
    if (body.varint() != MergeSpec.originalsNumber(spec.columns())) {
      throw new IllegalStateException(
          "The cells of " + Printable.bytes(row.key()) + " are not in the order of their columns");
    }
    return body.rest();
  }

  private MergedRow.Kind addDelete(MergedRow row, int slice) {
    markWholeRow(row, spec.timestamp(slice));
    tallies.of(slice).deleted++;
    return MergedRow.Kind.DELETE;
  }

  private void markWholeRow(MergedRow row, long timestamp) {
    for (ColumnAddress column : cells.addresses) {
      row.runs()
          .add(
              column.ofMap()
                  ? RowCell.familyMarker(row.key(), column, timestamp)
                  : RowCell.marker(row.key(), column, timestamp));
    }
    Varint.put(columns, deleteNumber);
  }

  private MergedRow.Kind addValues(MergedRow row, int slice, VarintReader body) {
    boolean marksNulls =
        spec.marksNulls()
            || (!row.written().isEmpty() && spec.keyRule() != MergeSpec.KeyRule.PATCHED);
    int firstRun = row.runs().size();
    int values = cells.addTo(row, spec.timestamp(slice), marksNulls, body, columns);
    if (values == 0) {
      tallies.of(slice).empty++;
      return MergedRow.Kind.ALL_NULL;
    }
    probes.countLoaded(tallies.of(slice), values, probes.longestLived(row.runs(), firstRun));
    return MergedRow.Kind.VALUES;
  }

  /**
   * A newer marker of its column does a marker's work. A newer value does not, since readers can
   * ask for older versions. What a family marker of the same batch hides need not be written at
   * all.
   */
  private static void dropNeedlessCells(List<RowCell> cells) {
    int kept = 0;
    RowCell cleared = null;
    RowCell marked = null;
    for (RowCell cell : cells) {
      boolean hidden =
          cleared != null
              && cleared.familyIndex() == cell.familyIndex()
              && cleared.getTimestamp() >= cell.getTimestamp();
      boolean marksColumn = !cell.isValue() && !cell.clearsFamily();
      boolean repeated = marksColumn && marked != null && cell.sameColumn(marked);
      if (!hidden && !repeated) {
        cells.set(kept++, cell);
        cleared = cell.clearsFamily() ? cell : cleared;
        marked = marksColumn ? cell : marked;
      }
    }
    cells.subList(kept, cells.size()).clear();
  }
}
