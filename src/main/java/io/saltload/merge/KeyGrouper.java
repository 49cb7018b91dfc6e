package io.saltload.merge;

import io.saltload.problem.Printable;
import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.RankOrder;
import io.saltload.shuffle.RecordSource;
import io.saltload.shuffle.VarintReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the sorted records of each key, and settles duplicates so that a slice has one row, or
 * one for each time.
 */
public final class KeyGrouper {
  /** The rows that a sink gets at once still lie in the processor's cache. */
  private static final int MOST_HELD_BYTES = 128 << 10;

  private static final int BYTES_OF_A_RUN = 256;

  private final MergeSpec.KeyRule rule;
  private final RecordCells cells;
  private final ProbePicker probes;
  private final RowMaker builder;
  private final BiConsumer<MergedRow, List<PackedRecord>> observer;
  private final Tallies tallies;
  private final @Nullable RowSink<?> sink;
  private final int deleteNumber;
  private final int rejectNumber;
  private final RecordHash hash = new RecordHash();
  private final List<PackedRecord> prior = new ArrayList<>();
  private final List<PackedRecord> rows = new ArrayList<>();
  private final BitSet deletedFirst = new BitSet();
  private final List<MergedRow> merged = new ArrayList<>();
  private long heldBytes;
  private byte[] key = new byte[0];
  private @Nullable PackedRecord lastRival;
  private boolean tied;
  private boolean ambiguous;

  public KeyGrouper(MergeSpec spec, Tallies tallies, RowSink<?> sink) {
    this(spec, tallies, sink, (row, prior) -> {});
  }

  /** It only shows each row, with its entries in key lists. */
  KeyGrouper(MergeSpec spec, BiConsumer<MergedRow, List<PackedRecord>> observer) {
    this(spec, new Tallies(spec.slices().size()), null, observer);
  }

  private KeyGrouper(
      MergeSpec spec,
      Tallies tallies,
      @Nullable RowSink<?> sink,
      BiConsumer<MergedRow, List<PackedRecord>> observer) {
    rule = spec.keyRule();
    cells = new RecordCells(spec);
    probes = new ProbePicker(spec);
    builder =
        rule == MergeSpec.KeyRule.EVENTS
            ? new EventRows(spec, tallies, cells, probes)
            : new RowBuilder(spec, tallies, cells, probes);
    this.observer = observer;
    this.tallies = tallies;
    this.sink = sink;
    this.deleteNumber = MergeSpec.deleteNumber(spec.columns());
    this.rejectNumber = MergeSpec.rejectNumber(spec.columns());
  }

  /** Gives the sink the rows of all the records. */
  public void drain(RecordSource sorted) throws IOException {
    boolean needsRanks = rule == MergeSpec.KeyRule.EVENTS || rule == MergeSpec.KeyRule.PATCHED;
    RecordSource records = needsRanks ? new RankOrder(sorted) : sorted;
    boolean more = true;
    while (more) {
      more = step(records);
    }
  }

  /** Passes on some rows, and is false once the records have run out. */
  boolean step(RecordSource sorted) throws IOException {
    boolean more = gather(sorted);
    if (!more) {
      finishKey();
    }
    probes.sample();
    if (sink != null) {
      sink.write(merged);
    }
    merged.clear();
    heldBytes = 0;
    return more;
  }

  /** False once the records have run out. */
  private boolean gather(RecordSource sorted) throws IOException {
    while (heldBytes < MOST_HELD_BYTES) {
      PackedRecord record = sorted.next();
      if (record == null) {
        return false;
      }
      heldBytes += record.to() - record.from();
      accept(record);
    }
    return true;
  }

  private void accept(PackedRecord record) {
    if (!record.hasKey(key)) {
      finishKey();
      key = record.key();
    }
    int slot = record.slot();
    if (slot == PackedRecord.KNOWN_KEY_SLOT) {
      prior.add(record);
      return;
    }
    Tally tally = tallies.of(slot - 1);
    tally.checksumSorted += hash.ofRecord(record.bytes(), record.from(), record.to());
    boolean sameSlice = !rows.isEmpty() && lastRow().slot() == slot;
    ambiguous |= sameSlice && !Arrays.equals(lastRow().body().field(), record.body().field());
    if (sameSlice
        && (rule != MergeSpec.KeyRule.EVENTS
            || EventRows.timeOf(lastRow()) == EventRows.timeOf(record))) {
      discard(rule == MergeSpec.KeyRule.PATCHED ? patchWith(record) : challenge(record), tally);
    } else {
      finishSlice();
      rows.add(record);
      lastRival = null;
    }
  }

  private void finishKey() {
    finishSlice();
    if (!rows.isEmpty() || builder.needsRowFor(prior)) {
      MergedRow row = builder.build(key, rows, deletedFirst, prior);
      observer.accept(row, prior);
      merged.add(row);
      heldBytes += (long) BYTES_OF_A_RUN * row.runs().size();
    }
    rows.clear();
    deletedFirst.clear();
    prior.clear();
  }

  /** Keeps the better of the slice's row and its rival, and returns the other. */
  private PackedRecord challenge(PackedRecord rival) {
    int order = Arrays.compareUnsigned(rival.rank(), lastRow().rank());
    if (order > 0) {
      tied = false;
      return rows.set(rows.size() - 1, rival);
    }
    tied |= order == 0 && !lastRow().cells().restEquals(rival.cells().rest());
    return rival;
  }

  /** Lays the next row in rank over the slice's row, and returns the one that it has used up. */
  private PackedRecord patchWith(PackedRecord next) {
    PackedRecord before = lastRival == null ? lastRow() : lastRival;
    tied |=
        Arrays.equals(before.rank(), next.rank())
            && !before.cells().restEquals(next.cells().rest());
    lastRival = next;
    if (firstNumber(next) == rejectNumber) {
      return next;
    }
    boolean bothHaveCells =
        firstNumber(lastRow()) < deleteNumber && firstNumber(next) < deleteNumber;
    return rows.set(rows.size() - 1, bothHaveCells ? cells.overlay(lastRow(), next) : next);
  }

  private static int firstNumber(PackedRecord record) {
    VarintReader body = record.cells();
    return body.hasMore() ? body.peek() : -1;
  }

  /** An outranked delete still happened, before the row that outranks it. */
  private void discard(PackedRecord loser, Tally tally) {
    int first = firstNumber(loser);
    tally.duplicate += first == rejectNumber ? 0 : 1;
    if (first == deleteNumber) {
      deletedFirst.set(loser.slot() - 1);
    }
  }

  private void finishSlice() {
    if (ambiguous || tied) {
      Tally tally = tallies.of(lastRow().slot() - 1);
      (ambiguous ? tally.ambiguous() : tally.conflicts()).add(Printable.bytes(key));
      ambiguous = false;
      tied = false;
    }
  }

  private PackedRecord lastRow() {
    return rows.get(rows.size() - 1);
  }
}
