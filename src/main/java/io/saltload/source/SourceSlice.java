package io.saltload.source;

import io.saltload.job.Slice;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a source has for a slice.
 *
 * @param missing the partitions, files and {@code wait_for} entries that are not there yet
 * @param version a digest that changes whenever the slice's rows may have, or null if the source
 *     cannot tell
 * @param format1 computes {@link #format1Version}, which only migrated slices need
 */
public record SourceSlice(
    Slice slice,
    List<String> missing,
    @Nullable String version,
    Supplier<String> format1,
    long bytes) {

  /** The end of the version of a slice whose timestamps the job cuts to six digits. */
  public static final String SIX_DIGITS = "/6";

  /** A slice of a source that has no files of its own. */
  public static SourceSlice of(Slice slice, List<String> missing, @Nullable String version) {
    return new SourceSlice(slice, missing, version, () -> "", 0);
  }

  public boolean ready() {
    return missing.isEmpty();
  }

  /** The version in a format 2 ledger, whose releases cut every timestamp. */
  public @Nullable String format2Version() {
    return version == null ? null : version.replace(SIX_DIGITS, "");
  }

  /** The digest of files and views that a format 1 ledger recorded. It lists the files again. */
  public String format1Version() {
    return format1.get();
  }
}
