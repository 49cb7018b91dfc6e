package io.saltload.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.cell.Encoding;
import io.saltload.cell.Ranking;
import io.saltload.job.BoundJob.Rank;
import io.saltload.job.Target.Family;
import io.saltload.job.Target.Mapping;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Problem;
import io.saltload.rowkey.ColumnPart;
import io.saltload.rowkey.KeyFormat;
import io.saltload.rowkey.Modifiers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a job against its source's columns, and collects every problem on the way. */
final class Binder {
  private static final Comparator<String> AS_BYTES =
      Comparator.comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned);

  private final Job job;
  private final List<Column> schema;
  private final Set<Problem> problems = new LinkedHashSet<>();

  /** The job's families with "*" written out. */
  private final List<Family> families;

  /** The columns of the schema that the job uses, in the schema's order, then the computed ones. */
  private final List<Column> columns;

  /** Where each name is in {@link #columns}. */
  private final Map<String, List<Integer>> positions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  Binder(Job job, List<Column> offered) {
    this(job, offered, List.of());
  }

  /** An index is bound to the columns of its main job too, so that both read one row. */
  private Binder(Job job, List<Column> offered, List<Column> alsoRead) {
    this.job = job;
    this.schema = offered.stream().filter(c -> !Source.isComputed(c)).toList();
    this.families = job.target().families().stream().map(this::expanded).toList();
    Set<String> used = names(job.rowkey().columns().stream());
    job.orderingColumns().forEach(used::add);
    alsoRead.forEach(column -> used.add(column.name()));
    for (Job index : job.indexes()) {
      new Binder(index, offered).columns.forEach(column -> used.add(column.name()));
    }
    used.addAll(mappedColumns(families));
    this.columns =
        Stream.concat(
                schema.stream().filter(column -> used.contains(column.name())),
                job.source().computedColumns())
            .toList();
    for (int at = 0; at < columns.size(); at++) {
      positions.computeIfAbsent(columns.get(at).name(), name -> new ArrayList<>()).add(at);
    }
  }

  BoundJob bind() {
    checkStatedTypes();
    checkSliceColumnsInKey();
    checkRoomForNineDigits();
    Optional<KeyFormat> key = key();
    List<CellColumn> cells = cells();
    List<Rank> ranks = new ArrayList<>();
    for (String name : job.keepHighest()) {
      position(name, "duplicates.keep_highest")
          .flatMap(at -> attempt(() -> new Rank(at, Ranking.writer(columns.get(at)))))
          .ifPresent(ranks::add);
    }
    job.checks().maxNullsPercent().keySet().forEach(this::checkIsLoaded);
    EventTime time = job.target().timestamp();
    if (time != null && !time.column().isEmpty()) {
      position(time.column(), "target.timestamp")
          .ifPresent(at -> attempt(() -> time.reader(columns, job.zone(), Slice.WHOLE)));
    }
    List<BoundJob.Index> indexes =
        job.indexes().stream().flatMap(index -> attempt(() -> bindIndex(index)).stream()).toList();
    Failure.throwIfAny(List.copyOf(problems));
    KeyFormat format = key.orElseThrow();
    return new BoundJob(
        columns,
        format,
        cells,
        List.copyOf(ranks),
        time,
        indexes,
        Fingerprint.of(job, columns, format, cells, indexes));
  }

  private BoundJob.Index bindIndex(Job index) {
    String table = index.target().table();
    BoundJob bound = new Binder(index, schema, columns).bind();
    if (job.target().slicesAre() == Target.SlicesAre.SEPARATE
        && index.partsHoldingSlice() == 0
        && bound.key().encoder(Slice.WHOLE.start()).boundariesVary()) {
      report(
          ErrorCode.BAD_JOB_FILE,
          "In the index %s, rows of two slices could get one key, as (ab, c) and (a, bc) would."
              .formatted(table),
          "Give its key a separator, or pad its parts to a fixed width.");
    }
    Set<String> inMainKey = names(job.rowkey().columns().stream());
    List<Integer> optional =
        index.rowkey().columnParts().stream()
            .filter(part -> part.modifiers().ifNull() == null && !inMainKey.contains(part.column()))
            .flatMap(part -> positions.getOrDefault(part.column(), List.of()).stream())
            .distinct()
            .toList();
    return new BoundJob.Index(table, bound, optional);
  }

  private Family expanded(Family family) {
    Set<String> taken = mappedColumns(job.target().families());
    if (job.rowkey().phoenix()) {
      // Phoenix reads these from the key.
      taken.addAll(job.rowkey().columns());
    }
    List<Mapping> mappings = new ArrayList<>();
    for (Mapping mapping : family.columns()) {
      if (mapping.isAllColumns()) {
        schema.stream()
            .filter(column -> !taken.contains(column.name()))
            .forEach(
                column ->
                    mappings.add(
                        new Mapping(column.name(), null, mapping.encoding(), mapping.ifNull())));
      } else {
        mappings.add(mapping);
      }
    }
    return new Family(family.name(), mappings, family.entries());
  }

  private static Set<String> mappedColumns(List<Family> families) {
    return names(families.stream().flatMap(Family::mappings).map(Mapping::column));
  }

  private static Set<String> names(Stream<String> names) {
    Set<String> set = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.forEach(set::add);
    return set;
  }

  private void checkIsLoaded(String name) {
    if (!positions.containsKey(name)) {
      report(
          ErrorCode.UNKNOWN_COLUMN,
          "checks.max_nulls names the column %s, which the job does not load."
              .formatted(Setting.quoted(name)),
          Nearest.advice(
              name,
              columns.stream().filter(c -> !Source.isComputed(c)).map(Column::name).toList()));
    }
  }

  private void checkStatedTypes() {
    for (Column stated : job.source().types()) {
      for (int at : positions.getOrDefault(stated.name(), List.of())) {
        Column real = columns.get(at);
        if (!Fingerprint.spell(real.type()).equals(Fingerprint.spell(stated.type()))) {
          report(
              ErrorCode.UNFIT_TYPE,
              "source.types gives %s as %s, but in the source it is %s."
                  .formatted(Setting.quoted(stated.name()), stated.type(), real.type()),
              "Correct it, since readers decode by it.");
        }
      }
    }
  }

  /** A reader with only the job file takes a slice column's value to be its pattern's text. */
  private void checkSliceColumnsInKey() {
    Set<String> untyped =
        names(
            job.rowkey().columnParts().stream()
                .filter(part -> part.modifiers().format() == null)
                .map(ColumnPart::column));
    job.source().types().forEach(stated -> untyped.remove(stated.name()));
    for (Source.SliceColumn slice : job.source().sliceColumns()) {
      for (Column real : columns) {
        boolean speltAsInKey =
            real.type().kind() == ColumnType.Kind.DATE && slice.pattern().equals("yyyy-MM-dd");
        if (real.name().equalsIgnoreCase(slice.column())
            && untyped.contains(real.name())
            && real.type().isTime()
            && !speltAsInKey) {
          report(
              ErrorCode.UNFIT_TYPE,
              "In the key, the %s column %s has another format than its slice pattern %s."
                  .formatted(real.type(), Setting.quoted(real.name()), slice.pattern()),
              "State its type in source.types, or give its key part a `format`, so that readers"
                  + " build the same key.");
        }
      }
    }
  }

  private void checkRoomForNineDigits() {
    for (ColumnPart part : job.rowkey().columnParts()) {
      Modifiers use = part.modifiers();

      if (job.source().timestampDigits() == 9
          && job.rowkey().isText(use)
          && use.descending()
          && use.format() == null
          && columns.stream()
              .anyMatch(
                  it -> it.name().equalsIgnoreCase(part.column()) && it.type().isTimestamp())) {
        report(
            ErrorCode.UNFIT_TYPE,
            "The descending key part %s has six digits after the second, but source.timestamp_digits is 9."
                .formatted(Setting.quoted(part.column())),
            "Give it `format: 'yyyy-MM-dd HH:mm:ss.SSSSSSSSS'`.");
      }
    }
  }

  private Optional<KeyFormat> key() {
    boolean allKnown = true;
    for (String name : job.rowkey().columns()) {
      allKnown &=
          position(
                  name, job.target().isIndex() ? "The rowkey of " + job.target().table() : "rowkey")
              .isPresent();
    }
    return allKnown ? attempt(() -> job.rowkey().bind(columns, job.zone())) : Optional.empty();
  }

  private List<CellColumn> cells() {
    List<CellColumn> cells = new ArrayList<>();
    for (Family family : families) {
      for (Mapping mapping : family.mappings().toList()) {
        position(mapping.column(), job.target().section() + ".families." + family.name())
            .flatMap(at -> attempt(() -> cell(family, mapping, at)))
            .ifPresent(cells::add);
      }
      if (family.mappings().findAny().isEmpty()
          && !job.rowkey().phoenix()
          && !job.target().isIndex()) {
        report(
            ErrorCode.BAD_JOB_FILE,
            "The \"*\" of family " + family.name() + " is left with no column.",
            "Remove the family.");
      }
    }
    if (job.rowkey().phoenix()) {
      cells.add(
          CellColumn.phoenixMarker(
              cells.isEmpty() ? families.get(0).name() : cells.get(0).family()));
    }
    if (job.target().isIndex()) {
      cells.add(
          CellColumn.indexMarker(
              families.get(0).name(), job.target().slicesAre() == Target.SlicesAre.SEPARATE));
    }
    checkDistinct(cells);
    cells.sort(
        Comparator.comparing(CellColumn::family, AS_BYTES)
            .thenComparing(CellColumn::qualifier, AS_BYTES));
    return List.copyOf(cells);
  }

  private CellColumn cell(Family family, Mapping mapping, int at) {
    Column column = columns.get(at);
    Encoding encoding = Objects.requireNonNullElse(mapping.encoding(), job.target().encoding());
    if (family.entries() == null) {
      String ownName =
          job.rowkey().phoenix() ? mapping.column().toUpperCase(Locale.ROOT) : mapping.column();
      String qualifier = Objects.requireNonNullElse(mapping.name(), ownName);
      return new CellColumn(
          family.name(),
          qualifier,
          at,
          encoding,
          encoding.writer(column, job.zone()),
          null,
          nullText(mapping, column, encoding));
    }
    if (column.type().kind() != ColumnType.Kind.MAP) {
      throw new Failure(
          ErrorCode.UNFIT_TYPE,
          "Family %s takes the entries of %s, which is %s and not a map."
              .formatted(family.name(), Setting.quoted(column.name()), column.type()),
          "List it as a column of the family instead.");
    }
    Column keys = new Column(column.name(), column.type().children().get(0).type());
    Column values = new Column(column.name(), column.type().children().get(1).type());
    return new CellColumn(
        family.name(),
        "",
        at,
        encoding,
        encoding.writer(values, job.zone()),
        Encoding.TEXT.writer(keys, job.zone()),
        nullText(mapping, values, encoding));
  }

  private @Nullable NullText nullText(Mapping mapping, Column stored, Encoding encoding) {
    IfNull ifNull = mapping.ifNull() == null ? job.target().ifNull() : mapping.ifNull();
    return ifNull == null ? null : ifNull.bind(stored, encoding, job.zone());
  }

  private void checkDistinct(List<CellColumn> cells) {
    Set<String> seen = new HashSet<>();
    for (CellColumn cell : cells) {
      String name = cell.family() + ":" + cell.qualifier();
      if (!seen.add(name)) {
        report(
            ErrorCode.BAD_JOB_FILE,
            "Two values would go into the cell " + Setting.quoted(name) + ".",
            "List the column once, or give one of them another `name`.");
      }
    }
  }

  /** Where the column is in {@link #columns}. {@code where} is the setting that names it. */
  private Optional<Integer> position(String name, String where) {
    List<Integer> found = positions.getOrDefault(name, List.of());
    if (found.size() == 1) {
      return Optional.of(found.get(0));
    }
    String subject = where + " uses the column " + Setting.quoted(name);
    if (found.isEmpty()) {
      report(
          ErrorCode.UNKNOWN_COLUMN,
          subject + ", which the source does not have.",
          Nearest.advice(name, schema.stream().map(Column::name).toList()));
    } else {
      report(
          ErrorCode.BAD_SOURCE,
          subject + ", which the source has more than once.",
          "Give each its own name with AS.");
    }
    return Optional.empty();
  }

  private <T> Optional<T> attempt(Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (Failure failure) {
      problems.addAll(failure.problems());
      return Optional.empty();
    }
  }

  private void report(ErrorCode code, String message, String advice) {
    problems.add(new Problem(code, message, advice));
  }
}
