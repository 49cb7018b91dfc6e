package io.saltload.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cell.ByteSink;
import io.saltload.job.Slice;
import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.Varint;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;

/**
 * Rows of one family over a small alphabet, so that neighbours share parts in every way. Some are
 * in several slices. They go through the real merge, and {@link #expected} is worked out beside it.
 */
public final class RandomRows implements RowSink<Void> {
  private static final int[] LENGTHS = {0, 1, 1, 2, 2, 3, 3, 4, 127, 128, 255, 256, 300};
  private static final byte[] FAMILY = "cf".getBytes(UTF_8);
  private static final int SLICES = 3;

  /** In HBase's order. */
  public final List<MergedRow> rows = new ArrayList<>();

  public final List<KeyValue> expected = new ArrayList<>();

  private final Random random;
  private final boolean isMap;
  private final List<byte[]> qualifiers;
  private final MergeSpec spec;

  public RandomRows(long seed, int count) throws IOException {
    random = new Random(seed);
    isMap = random.nextInt(3) == 0;
    qualifiers = distinct(1 + random.nextInt(random.nextBoolean() ? 4 : 200), 0);
    if (isMap) {
      // Only an entry with this name can sort before its family's marker.
      qualifiers.set(0, new byte[0]);
    }
    List<ColumnName> columns =
        isMap
            ? List.of(new ColumnName("cf", null))
            : qualifiers.stream()
                .map(name -> new ColumnName("cf", new String(name, UTF_8)))
                .toList();
    spec =
        new MergeSpec(
            Collections.nCopies(SLICES, Slice.WHOLE),
            (1L << (8 + random.nextInt(50))) - 1,
            columns,
            List.of(new MergeSpec.Family("cf", Long.MAX_VALUE)),
            MergeSpec.KeyRule.LAYERED,
            random.nextBoolean(),
            List.of(),
            null,
            List.of());
    Queue<PackedRecord> sorted = new ArrayDeque<>();
    for (byte[] key : distinct(count, 1)) {
      List<KeyValue> cells = new ArrayList<>();
      int first = random.nextInt(SLICES);
      int last = random.nextInt(3) == 0 ? SLICES - 1 : first;
      for (int slice = first; slice <= last; slice++) {
        sorted.add(record(key, slice, spec.marksNulls() || slice > first, cells));
      }
      cells.sort(CellComparator.getInstance());
      cells.stream().filter(cell -> isNeeded(cell, cells)).forEach(expected::add);
    }
    new KeyGrouper(spec, new Tallies(SLICES), this).drain(sorted::poll);
  }

  public static RowCell cell(byte[] key, String family, byte[] qualifier, byte[] value) {
    return new RowCell(
        key,
        new ColumnAddress(0, family.getBytes(UTF_8), qualifier, false),
        1,
        value,
        0,
        value.length);
  }

  private static boolean isNeeded(KeyValue cell, List<KeyValue> row) {
    return row.stream()
        .filter(other -> other.getTimestamp() > cell.getTimestamp())
        .noneMatch(
            newer ->
                newer.getType() == Cell.Type.DeleteFamily
                    || (cell.getType() == Cell.Type.DeleteColumn
                        && newer.getType() == Cell.Type.DeleteColumn
                        && CellUtil.matchingQualifier(cell, newer)));
  }

  private PackedRecord record(byte[] key, int slice, boolean marksNulls, List<KeyValue> cells) {
    ByteSink out = new ByteSink();
    PackedRecord.begin(out, key, slice + 1);
    out.putBits(0, 2);
    long time = spec.timestamp(slice);
    if (random.nextInt(6) == 0) {
      Varint.put(out, MergeSpec.deleteNumber(spec.columns()));
      for (byte[] name : isMap ? List.of(new byte[0]) : qualifiers) {
        cells.add(
            new KeyValue(
                key,
                FAMILY,
                name,
                time,
                isMap ? KeyValue.Type.DeleteFamily : KeyValue.Type.DeleteColumn));
      }
    } else {
      int nullsToAValue = random.nextBoolean() ? 0 : random.nextInt(30);
      for (int column = 0; column < qualifiers.size(); column++) {
        byte[] name = qualifiers.get(column);
        if (random.nextInt(nullsToAValue + 1) == 0) {
          byte[] value = bytes();
          Varint.put(out, isMap ? 0 : column);
          if (isMap) {
            Varint.putField(out, name);
          }
          Varint.putField(out, value);
          cells.add(new KeyValue(key, FAMILY, name, time, value));
        } else if (marksNulls && !isMap) {
          cells.add(new KeyValue(key, FAMILY, name, time, KeyValue.Type.DeleteColumn));
        }
      }
    }
    return new PackedRecord(out.array(), 0, out.length());
  }

  private List<byte[]> distinct(int count, int shortest) {
    Set<byte[]> names = new TreeSet<>(Arrays::compareUnsigned);
    while (names.size() < count) {
      byte[] name = bytes();
      if (name.length >= shortest) {
        names.add(name);
      }
    }
    return new ArrayList<>(names);
  }

  private byte[] bytes() {
    byte[] bytes = new byte[LENGTHS[random.nextInt(LENGTHS.length)]];
    for (int at = Math.max(0, bytes.length - 4); at < bytes.length; at++) {
      bytes[at] = (byte) (random.nextInt(3) * 0x3F);
    }
    return bytes;
  }

  @Override
  public void write(List<MergedRow> merged) {
    rows.addAll(merged);
  }

  @Override
  public Void finish() {
    return null;
  }

  @Override
  public void close() {}
}
