package io.saltload.exclusion;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.cell.Encoding;
import io.saltload.cell.JavaValues;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.ValueReader;
import io.saltload.cell.Values;
import io.saltload.job.BoundJob;
import io.saltload.job.Job;
import io.saltload.job.Target;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.rowkey.SlicePart;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.jspecify.annotations.Nullable;

/**
 * The list of {@code source.exclude}, and how its rows are recognised in each of a job's tables.
 *
 * @param indexes by table
 */
public record ListedRows(
    Spelling spelling, DigestSet values, Identity main, Map<String, InIndex> indexes)
    implements Serializable {
  /** Stands for a row's slice among the columns that tell rows apart. */
  static final Column SLICE = new Column("__saltload_slice", ColumnType.of(ColumnType.Kind.STRING));

  /**
   * @param inMainTable null if the index has the list's columns. Otherwise both read the main key's
   *     columns, by which a row of the main table leads to its row in the index
   */
  public record InIndex(Identity own, @Nullable Identity inMainTable) implements Serializable {}

  /**
   * {@code list} reads the values.
   *
   * @throws Failure if a table's listed rows could not be found
   */
  public static ListedRows of(Job job, BoundJob bound, Function<Spelling, DigestSet> list) {
    List<Column> columns = columns(Objects.requireNonNull(job.source().exclude()).columns(), bound);
    for (Column column : columns) {
      if (!hasOneText(column.type()) || column.type().isTimestamp()) {
        throw new Failure(
            ErrorCode.UNFIT_TYPE,
            Printable.text(
                "source.exclude has the column %s, which is %s."
                    .formatted(column.name(), column.type())),
            "Give columns that are strings, whole or decimal numbers, dates or binary.");
      }
    }
    Spelling spelling = spelling(columns, job, job);
    Identity main = Identity.in(job, bound, spelling).orElseThrow(() -> unreadable(job));
    Map<String, InIndex> indexes = new TreeMap<>();
    for (Job index : job.indexes()) {
      BoundJob own = bound.index(index.target().table()).job();
      indexes.put(
          index.target().table(),
          Identity.in(index, own, spelling)
              .map(direct -> new InIndex(direct, null))
              .or(() -> throughMainKey(job, bound, index, own))
              .orElseThrow(() -> unreadable(index)));
    }
    return new ListedRows(spelling, list.apply(spelling), main, indexes);
  }

  private static Optional<InIndex> throughMainKey(
      Job job, BoundJob bound, Job index, BoundJob own) {
    List<Column> columns = new ArrayList<>(columns(job.rowkey().columns(), bound));
    if (job.target().slicesAre() == Target.SlicesAre.SEPARATE && job.partsHoldingSlice() > 0) {
      columns.add(SLICE);
    } else if (job.target().slicesAre() == Target.SlicesAre.SEPARATE
        && job.rowkey().parts().stream().anyMatch(SlicePart.class::isInstance)) {
      return Optional.empty();
    }
    Spelling spelling = spelling(columns, job, index);
    return Identity.in(job, bound, spelling)
        .filter(
            main ->
                main.cells().isEmpty()
                    && columns.stream().map(Column::type).allMatch(ListedRows::hasOneText))
        .flatMap(
            main -> Identity.in(index, own, spelling).map(identity -> new InIndex(identity, main)));
  }

  private static boolean hasOneText(ColumnType type) {
    return !type.isNested() && !type.isFloatingPoint() && type.kind() != ColumnType.Kind.OTHER;
  }

  private static List<Column> columns(List<String> names, BoundJob bound) {
    return names.stream()
        .map(
            name ->
                Spelling.named(name, bound.columns())
                    .orElseThrow(
                        () ->
                            new Failure(
                                ErrorCode.UNKNOWN_COLUMN,
                                Printable.text(
                                    "source.exclude has the column %s, which the job does not load."
                                        .formatted(name)),
                                "Correct its name. It must be the same in the source and in the list.")))
        .toList();
  }

  private static Spelling spelling(List<Column> columns, Job one, Job other) {
    return new Spelling(
        List.copyOf(columns),
        columns.stream()
            .map(column -> Identity.isPadded(one, column) || Identity.isPadded(other, column))
            .toList(),
        one.zone());
  }

  private static Failure unreadable(Job job) {
    return new Failure(
        ErrorCode.BAD_JOB_FILE,
        "The columns of source.exclude cannot be read back from the keys of %s, so `erase` could not find its rows."
            .formatted(job.target().table()),
        job.target().replacesRows()
            ? "Add them to the `families` of that table."
            : "Give the row key a separator, or pad its parts to a fixed width.");
  }

  /** Says which list this is, and nothing of any one value. */
  public String version() {
    return "%s %d %016x"
        .formatted(
            spelling.columns().stream()
                .map(column -> column.name().toLowerCase(Locale.ROOT))
                .toList(),
            values.size(),
            values.checksum());
  }

  /** For one thread, and for the source's rows, which have these columns. */
  public Predicate<Values> inSource(List<Column> row) {
    Spelling.Writer writer = spelling.writer(row);
    return fields -> writer.isIn(values, fields);
  }

  /** Only a row of the main table leads to a listed row in one of these. */
  public Set<String> indexesWithoutItsColumns() {
    return Set.copyOf(Maps.filterValues(indexes, index -> index.inMainTable() != null).keySet());
  }

  public RowTest inTable() {
    return new RowTest(main, values);
  }

  /** For the values of rejected rows. One that is cut short or lacks a column may be listed. */
  public Predicate<JsonNode> amongRejected() {
    Spelling.Writer writer = spelling.writer();
    List<ValueReader> readers =
        spelling.columns().stream()
            .map(column -> Encoding.TEXT.codec(column, spelling.zone()).reader())
            .toList();
    return row -> {
      Map<String, JsonNode> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      row.fields().forEachRemaining(field -> texts.put(field.getKey(), field.getValue()));
      List<@Nullable Object> read = new ArrayList<>();
      try {
        for (Column column : spelling.columns()) {
          JsonNode text = texts.get(column.name());
          if (text == null || !Printable.shortened(text.asText() + " ").endsWith(" ")) {
            return true;
          }
          read.add(
              text.isNull() ? null : readers.get(read.size()).read(text.asText().getBytes(UTF_8)));
        }
      } catch (UnfitValue e) {
        return true;
      }
      return writer.isIn(values, new JavaValues(read));
    };
  }
}
