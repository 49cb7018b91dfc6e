package io.saltload.exclusion;

import io.saltload.cell.ByteSink;
import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.cell.Encoding;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.ValueWriter;
import io.saltload.cell.Values;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes the values of some columns as text, so that equal values give equal bytes wherever they
 * were read, and in whichever width of their types.
 *
 * @param padded for each column, whether a key pads it with zeros, which then tell no values apart
 */
public record Spelling(List<Column> columns, List<Boolean> padded, ZoneId zone)
    implements Serializable {
  /** Spells rows of one shape. Each thread needs its own. */
  public final class Writer {
    private final int[] positions;
    private final ValueWriter[] writers;
    private final ByteSink out = new ByteSink();

    private Writer(int[] positions) {
      this.positions = positions;
      writers =
          columns.stream()
              .map(column -> Encoding.TEXT.keyCodec(column, zone).writer())
              .toArray(ValueWriter[]::new);
    }

    /** Null if one of the values is NULL, which equals nothing. */
    public byte @Nullable [] of(Values row) {
      return write(row) ? out.copyFrom(0) : null;
    }

    boolean isIn(DigestSet set, Values row) {
      return write(row) && set.has(out.array(), out.length());
    }

    private boolean write(Values row) {
      out.truncate(0);
      for (int at = 0; at < positions.length; at++) {
        if (row.isNull(positions[at])) {
          return false;
        }
        int start = out.length();
        try {
          writers[at].write(row, positions[at], out);
        } catch (UnfitValue noKeyOrCellHasIt) {
          return false;
        }
        if (padded.get(at)) {
          dropZeros(start);
        }
        out.putBits(out.length() - start, Integer.BYTES);
      }
      return true;
    }

    private void dropZeros(int start) {
      int first = start;
      while (first < out.length() && out.array()[first] == '0') {
        first++;
      }
      System.arraycopy(out.array(), first, out.array(), start, out.length() - first);
      out.truncate(out.length() - (first - start));
    }
  }

  /** For rows that have just these columns. */
  public Writer writer() {
    return writer(columns);
  }

  Writer writer(List<Column> row) {
    return new Writer(
        columns.stream()
            .mapToInt(column -> row.indexOf(named(column.name(), row).orElseThrow()))
            .toArray());
  }

  /**
   * The same for the columns of the list, which has this schema.
   *
   * @throws Failure if it lacks one, or has it in a type whose values look different
   */
  public Spelling inList(String table, List<Column> schema) {
    List<Column> own = new ArrayList<>();
    for (Column wanted : columns) {
      Column found = named(wanted.name(), schema).orElse(null);
      if (found == null || !groupOf(found.type()).equals(groupOf(wanted.type()))) {
        throw new Failure(
            found == null ? ErrorCode.UNKNOWN_COLUMN : ErrorCode.UNFIT_TYPE,
            Printable.text(
                "source.exclude: the list %s has %s, and the source has it as %s."
                    .formatted(
                        table,
                        found == null
                            ? "no column " + wanted.name()
                            : found.name() + " as " + found.type(),
                        wanted.type())),
            "Name a view of the list that has the column under the source's name and type.");
      }
      own.add(found);
    }
    return new Spelling(List.copyOf(own), padded, zone);
  }

  static Optional<Column> named(String name, List<Column> schema) {
    return schema.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }

  private static String groupOf(ColumnType type) {
    if (type.isInteger() || type.kind() == ColumnType.Kind.DECIMAL) {
      return "number";
    }
    return type.isString() ? "text" : type.kind().name();
  }
}
