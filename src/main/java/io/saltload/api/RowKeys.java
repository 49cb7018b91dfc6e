package io.saltload.api;

import io.saltload.cell.Column;
import io.saltload.job.Job;
import io.saltload.job.JobFile;
import io.saltload.rowkey.BoundPart.Role;
import io.saltload.rowkey.KeyFormat;
import io.saltload.rowkey.Segment;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The row keys of one job. Read it once and share it: it is immutable and safe for many threads.
 *
 * <pre>{@code
 * RowKeys keys = RowKeys.read(Path.of("seller_top_500.yaml"));
 * Lookup top = keys.lookup().where("cat_id", 12).where("bc_type", "B").slice("2026-12-30T07");
 * List<KeyRange> ranges = top.ranges();
 * byte[] row = top.where("seller_id", 4711L).key();
 * }</pre>
 *
 * <p>Whatever is wrong with the file or a value is a {@link io.saltload.problem.Failure}.
 */
public final class RowKeys {
  private final Job job;
  private final KeyTypes types;
  private final KeyFormat format;

  private final List<Column> schema;

  /** Made when it is first needed, since keys do without the types of the cells. */
  private volatile @Nullable CellValues cells;

  private RowKeys(Job job, List<Column> schema) {
    this.job = job;
    this.schema = List.copyOf(schema);
    this.types = new KeyTypes(job, schema);
    this.format = job.rowkey().bind(types.columns(), job.zone());
  }

  public static RowKeys read(Path jobFile) throws IOException {
    return read(jobFile, Map.of());
  }

  /** With values for the variables that the file declares in {@code vars}, as --set gives them. */
  public static RowKeys read(Path jobFile, Map<String, String> vars) throws IOException {
    try (InputStream yaml = Files.newInputStream(jobFile)) {
      return read(jobFile.toString(), yaml, vars);
    }
  }

  /** Reads a job file from a resource, say. Messages call it {@code name}. */
  public static RowKeys read(String name, InputStream jobFile) {
    return read(name, jobFile, Map.of());
  }

  public static RowKeys read(String name, InputStream jobFile, Map<String, String> vars) {
    return of(JobFile.open(name, jobFile).job(vars), List.of());
  }

  /** For a job that is already read, with the column types that its file may leave out. */
  public static RowKeys of(Job job, List<Column> schema) {
    return new RowKeys(job, schema);
  }

  /** The keys and values of one of the job's index tables. */
  public RowKeys index(String table) {
    return new RowKeys(job.forReaders(table), schema);
  }

  /** The HBase table, as {@code table} or {@code namespace:table}. */
  public String table() {
    return job.target().table();
  }

  /** The columns that a full key needs, with the types that they are taken to have. */
  public List<Column> columns() {
    return types.columns();
  }

  /** A lookup of every row, to be narrowed. */
  public Lookup lookup() {
    return new Lookup(job, types, format, Map.of(), null);
  }

  /**
   * The values in a key by column, and the slice's text under "slice". A column of unknown type and
   * a formatted time are Strings.
   */
  public Map<String, @Nullable Object> decode(byte[] key) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (Segment segment : segments(key)) {
      if (segment.role() == Role.COLUMN) {
        values.put(segment.label(), segment.value());
      } else if (segment.role() == Role.SLICE) {
        values.putIfAbsent(segment.label(), segment.value());
      }
    }
    return values;
  }

  /**
   * A row's values by column: those of its cells, and those that only its key has. A column with no
   * cell is null.
   *
   * @param cells values by family and qualifier, as HBase's {@code Result.getNoVersionMap} gives
   *     them
   */
  public Map<String, @Nullable Object> values(
      byte[] key, Map<byte[], ? extends Map<byte[], byte[]>> cells) {
    CellValues reader = cellValues();
    boolean needsKey = !job.rowkey().columns().stream().allMatch(reader::has);
    Map<String, @Nullable Object> values = needsKey ? decode(key) : new LinkedHashMap<>();
    values.keySet().removeIf(name -> !types.has(name));
    reader
        .read(cells)
        .forEach((name, value) -> values.put(name, value == null ? values.get(name) : value));
    return values;
  }

  private CellValues cellValues() {
    CellValues reader = cells;
    if (reader == null) {
      Map<String, Column> known = new LinkedHashMap<>();
      Stream.concat(schema.stream(), job.source().types().stream())
          .forEach(column -> known.put(column.name().toLowerCase(Locale.ROOT), column));
      reader = new CellValues(job.forReaders(null), List.copyOf(known.values()), types.columns());
      cells = reader;
    }
    return reader;
  }

  /** Every part of a key, salts and constants included. */
  public List<Segment> segments(byte[] key) {
    return format.decode(key);
  }
}
