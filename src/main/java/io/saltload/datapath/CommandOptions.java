package io.saltload.datapath;

import io.saltload.hbase.Bandwidth;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the command line says about how the work is done, as against what it is.
 *
 * @param rowsPerSecond the limit for Puts, which may be infinite
 * @param differences where {@code verify} lists the rows that differ, if anywhere
 */
public record CommandOptions(
    TableUse use,
    double rowsPerSecond,
    Bandwidth bandwidth,
    Duration leaseWait,
    @Nullable OutputFile differences) {

  /** What the command does with the target table. */
  public enum TableUse {
    /** It looks at the table if there is one. */
    PROBE,
    /** It reads a table that must exist. */
    READ,
    HFILES,
    PUTS
  }

  /** A file that the user has named. */
  public interface OutputFile {
    OutputStream create() throws IOException;
  }

  /** For commands that change no data. */
  public static CommandOptions reading(TableUse use, Duration leaseWait) {
    return new CommandOptions(
        use, Double.POSITIVE_INFINITY, Bandwidth.unlimited(), leaseWait, null);
  }

  boolean bulkLoads() {
    return use == TableUse.HFILES;
  }
}
