package io.saltload.job;

import io.saltload.cell.Encoding;
import io.saltload.rowkey.KeyFormat;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The HBase table and what goes into it.
 *
 * @param slicesAre given or inferred; a job without slices is {@code SNAPSHOTS}
 * @param keepLoads how many loads {@code undo} must be able to take back
 * @param retain how long {@code SEPARATE} slices stay in the table; null for ever
 * @param rewriteAfter null unless only changed rows are written. It may be {@link #NEVER}
 * @param timestamp null unless the slices are {@code EVENTS}
 * @param keepsNulls whether a NULL in {@code CHANGES} leaves its column as it is
 * @param isIndex whether its rows are derived from those of another table
 */
public record Target(
    String table,
    Encoding encoding,
    @Nullable IfNull ifNull,
    List<Family> families,
    @Nullable Create create,
    SlicesAre slicesAre,
    BulkReplication bulkReplication,
    int keepLoads,
    @Nullable Duration retain,
    @Nullable Duration rewriteAfter,
    @Nullable EventTime timestamp,
    boolean keepsNulls,
    boolean isIndex) {
  public static final Duration NEVER = Duration.ofMillis(Long.MAX_VALUE);

  /** Whether the job has {@code write: changed}. */
  public boolean writesChanged() {
    return rewriteAfter != null;
  }

  /** Whether each load writes its rows as a whole. */
  public boolean replacesRows() {
    return slicesAre == SlicesAre.SEPARATE || slicesAre == SlicesAre.SNAPSHOTS;
  }

  /** An index of this table, which stores values as this one does. */
  Target index(String name, List<Family> own, @Nullable Create toCreate) {
    return new Target(
        name,
        encoding,
        ifNull,
        own,
        toCreate,
        slicesAre,
        bulkReplication,
        keepLoads,
        retain,
        null,
        null,
        false,
        true);
  }

  Target withoutTimestamp() {
    return new Target(
        table,
        encoding,
        ifNull,
        families,
        create,
        slicesAre,
        bulkReplication,
        keepLoads,
        retain,
        rewriteAfter,
        null,
        keepsNulls,
        isIndex);
  }

  /** Where the job file has it. */
  public String section() {
    return isIndex ? "indexes" : "target";
  }

  /** Empty for HBase's default namespace. */
  public String namespace() {
    return table.substring(0, Math.max(0, table.indexOf(':')));
  }

  public String tableInNamespace() {
    return table.substring(table.indexOf(':') + 1);
  }

  public Create createOrDefault() {
    return create == null ? Create.DEFAULT : create;
  }

  /** How one slice relates to the others. */
  public enum SlicesAre {
    SEPARATE,
    SNAPSHOTS,
    CHANGES,
    EVENTS
  }

  /** What the job states, in {@code bulk_replication}, about replicated families. */
  public enum BulkReplication {
    UNKNOWN,
    /** The servers replicate bulk loads. */
    ENABLED,
    /** The peers may miss this job's data. */
    NOT_NEEDED
  }

  /** A family holds its {@code columns}, or one qualifier for each entry of a map column. */
  public record Family(String name, List<Mapping> columns, @Nullable Mapping entries) {
    public Stream<Mapping> mappings() {
      return entries == null ? columns.stream() : Stream.of(entries);
    }
  }

  /** A source column, or "*", with those settings that it has of its own. */
  public record Mapping(
      String column, @Nullable String name, @Nullable Encoding encoding, @Nullable IfNull ifNull) {
    /** Whether it stands for every column that the job does not map by name. */
    public boolean isAllColumns() {
      return column.equals("*");
    }
  }

  /**
   * The table to create if there is none.
   *
   * @param regions how many to aim for if {@code splits} is empty
   * @param splits ascending, distinct and not empty
   * @param families the HBase shell's attributes, in upper case, by family
   */
  public record Create(
      int regions, List<byte[]> splits, Map<String, Map<String, String>> families) {
    /** What an empty {@code create} block means. */
    public static final Create DEFAULT = new Create(16, List.of(), Map.of());

    public Map<String, String> attributesOf(String family) {
      return families.getOrDefault(family, Map.of());
    }

    /** The given splits, or those of the key's salt, or none if only the data can tell. */
    public List<byte[]> knownSplits(KeyFormat key) {
      return splits.isEmpty() ? key.saltSplits(regions).orElse(List.of()) : splits;
    }
  }
}
