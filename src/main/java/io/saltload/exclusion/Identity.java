package io.saltload.exclusion;

import io.saltload.cell.Column;
import io.saltload.cell.JavaValues;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.ValueReader;
import io.saltload.job.BoundJob;
import io.saltload.job.CellColumn;
import io.saltload.job.Job;
import io.saltload.job.NullText;
import io.saltload.job.Slice;
import io.saltload.job.SliceOfKey;
import io.saltload.rowkey.KeyFormat;
import io.saltload.rowkey.KeyMatcher;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads some columns from the keys and cells of one table, and spells them. Each thread needs its
 * own.
 */
public final class Identity implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Gives a row's value in a column, or null. */
  public interface Cells {
    Cells NONE = column -> null;

    byte @Nullable [] valueOf(CellColumn column);
  }

  /** Where a table has a column. */
  private sealed interface Place extends Serializable {}

  private record InKey(int part) implements Place {}

  private record InSlice(SliceOfKey slices) implements Place {}

  private record InCell(CellColumn cell, ValueReader reader, byte @Nullable [] asNull)
      implements Place {}

  private final KeyFormat format;
  private final Spelling spelling;
  private final List<Place> places;
  private transient @Nullable KeyMatcher matcher;
  private transient Spelling.@Nullable Writer writer;

  private Identity(KeyFormat format, Spelling spelling, List<Place> places) {
    this.format = format;
    this.spelling = spelling;
    this.places = places;
  }

  /** Nothing if the job's table does not show one of the columns. */
  static Optional<Identity> in(Job job, BoundJob bound, Spelling spelling) {
    List<Place> places = new ArrayList<>();
    for (int at = 0; at < spelling.columns().size(); at++) {
      Column column = spelling.columns().get(at);
      int part = job.rowkey().positionOfPlain(column.name());
      if (column.equals(ListedRows.SLICE) && !job.target().isIndex()) {
        places.add(new InSlice(new SliceOfKey(job, bound)));
      } else if (part >= 0
          && !bound.key().encoder(Slice.WHOLE.start()).boundariesVary()
          && !(column.type().isTimestamp()
              && job.rowkey().parts().get(part).modifiers().descending())
          && (spelling.padded().get(at) || !isPadded(job, column))) {
        places.add(new InKey(part));
      } else if (job.target().replacesRows()) {
        int position =
            column.equals(ListedRows.SLICE) ? CellColumn.SLICE : bound.columns().indexOf(column);
        bound.cells().stream()
            .filter(cell -> cell.at() == position)
            .findFirst()
            .ifPresent(cell -> places.add(inCell(cell, column, job)));
      }
    }
    return Optional.of(new Identity(bound.key(), spelling, places))
        .filter(any -> places.size() == spelling.columns().size());
  }

  static boolean isPadded(Job job, Column column) {
    int part = job.rowkey().positionOfPlain(column.name());
    return part >= 0
        && column.type().isString()
        && job.rowkey().parts().get(part).modifiers().pad() > 0;
  }

  private static Place inCell(CellColumn cell, Column column, Job job) {
    ValueReader reader = cell.encoding().codec(column, job.zone()).reader();
    NullText ifNull = cell.ifNull();
    return new InCell(
        cell,
        reader,
        ifNull != null && ifNull.meansNull(column.type(), reader) ? ifNull.bytes() : null);
  }

  /** The cells that it reads. With none, the key is enough. */
  public List<CellColumn> cells() {
    return places.stream()
        .filter(InCell.class::isInstance)
        .map(place -> ((InCell) place).cell())
        .toList();
  }

  /** Each way in which the job could have made the key. */
  public List<KeyMatcher.Reading> readings(byte[] key) {
    if (matcher == null) {
      matcher = format.matcher();
    }
    KeyMatcher keys = matcher;
    List<KeyMatcher.Reading> all = keys.readings(key);
    return all.size() < 2
        ? all
        : all.stream().filter(one -> keys.saltsFit(key, one, null)).toList();
  }

  /**
   * Null if a value is NULL, or the key has no readings.
   *
   * @throws UnfitValue if a cell has no value of its type, or the readings disagree
   */
  public byte @Nullable [] of(byte[] key, List<KeyMatcher.Reading> readings, Cells cells) {
    if (writer == null) {
      writer = spelling.writer();
    }
    byte[] found = null;
    for (KeyMatcher.Reading reading : readings) {
      @Nullable Object[] values = new Object[places.size()];
      for (int at = 0; at < values.length; at++) {
        values[at] = valueAt(places.get(at), key, reading, cells);
      }
      byte[] spelt = writer.of(JavaValues.of(values));
      if (found != null && !Arrays.equals(found, spelt)) {
        throw new UnfitValue("can be read in two ways");
      }
      found = spelt;
    }
    return found;
  }

  private static @Nullable Object valueAt(
      Place place, byte[] key, KeyMatcher.Reading reading, Cells cells) {
    if (place instanceof InKey in) {
      return reading.values().get(in.part());
    } else if (place instanceof InSlice in) {
      return Objects.toString(in.slices().of(key), null);
    }
    InCell in = (InCell) place;
    byte[] stored = cells.valueOf(in.cell());
    return stored == null || Arrays.equals(stored, in.asNull()) ? null : in.reader().read(stored);
  }
}
