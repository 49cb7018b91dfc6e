package io.saltload.job;

import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.rowkey.Layout;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job file as a checked, immutable value.
 *
 * @param vars the values that were filled in for the file's variables, defaults included
 * @param indexes each as a job of the same source, with the index's key and table
 */
public record Job(
    String name,
    SortedMap<String, String> vars,
    ZoneId zone,
    Source source,
    Layout rowkey,
    Target target,
    @Nullable String workDir,
    List<String> keepHighest,
    Checks checks,
    List<Job> indexes) {

  /**
   * Limits that each slice must keep.
   *
   * @param lateAfter how long after its end a slice may remain unloaded; null for no limit
   * @param maxNullsPercent by the column's name in lower case
   */
  public record Checks(
      long maxRejectedRows,
      long minRows,
      double maxShrinkPercent,
      double maxChangedPercent,
      Map<String, Double> maxNullsPercent,
      @Nullable Duration lateAfter) {
    public static final Checks DEFAULT = new Checks(0, 1, 50, 100, Map.of(), null);
  }

  Job with(List<Job> others) {
    return new Job(name, vars, zone, source, rowkey, target, workDir, keepHighest, checks, others);
  }

  /**
   * The job as far as a reader of one table is concerned: an index, or with null the main table.
   *
   * @throws Failure if it has no such index
   */
  public Job forReaders(@Nullable String index) {
    if (index == null) {
      return new Job(
          name,
          vars,
          zone,
          source,
          rowkey,
          target.withoutTimestamp(),
          workDir,
          List.of(),
          Checks.DEFAULT,
          List.of());
    }
    List<String> tables = indexes.stream().map(job -> job.target().table()).toList();
    int at = tables.indexOf(index.strip().replaceFirst("^default:", ""));
    if (at < 0) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "The job %s has no index %s.".formatted(name, Setting.quoted(index)),
          tables.isEmpty()
              ? "Leave out the index, or add it to `indexes`."
              : Nearest.advice(index, tables));
    }
    return indexes.get(at);
  }

  /** A job that only reads the list of {@code source.exclude}. */
  public Job ofList() {
    return new Job(
        name,
        vars,
        zone,
        Objects.requireNonNull(source.exclude()).asSource(),
        new Layout(new byte[0], List.of(), false),
        target,
        workDir,
        List.of(),
        Checks.DEFAULT,
        List.of());
  }

  /** Whether digits past the sixth would change a key, if the column is a timestamp. */
  public boolean keysShowEveryDigitOf(String column) {
    return rowkey.showsEveryDigitOf(column)
        || indexes.stream().anyMatch(index -> index.keysShowEveryDigitOf(column));
  }

  /** The columns that decide between rows. */
  Stream<String> orderingColumns() {
    return Stream.concat(
        keepHighest.stream(),
        Stream.ofNullable(target.timestamp())
            .map(EventTime::column)
            .filter(name -> !name.isEmpty()));
  }

  /**
   * Whether {@code source.types} has every column of the key and the cells, which "*" leaves open.
   */
  public boolean statesAllTypes() {
    Set<String> stated = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    source.types().forEach(column -> stated.add(column.name()));
    Stream<String> mapped =
        target.families().stream().flatMap(Target.Family::mappings).map(Target.Mapping::column);
    return Stream.of(rowkey.columns().stream(), mapped)
        .flatMap(names -> names)
        .allMatch(stated::contains);
  }

  /** How many leading key parts it takes to hold the whole slice, or 0 if the key does not. */
  public int partsHoldingSlice() {
    return SliceInKey.partsHolding(source, rowkey);
  }
}
