package io.saltload.hive;

import io.saltload.job.Slice;
import java.util.List;

/**
 * What Hive holds for a slice.
 *
 * @param missing the partition or {@code wait_for} entries that do not exist yet
 * @param fingerprint a digest of the names, sizes and times of the files, and of any views' SQL
 * @param needsHiveReader whether Spark's own ORC and Parquet readers would miss or misread files
 */
public record SliceFiles(
    Slice slice, List<String> missing, String fingerprint, long bytes, boolean needsHiveReader) {

  public boolean ready() {
    return missing.isEmpty();
  }
}
