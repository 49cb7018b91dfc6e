package io.saltload.cli;

import io.saltload.datapath.CommandOptions;
import io.saltload.hbase.Bandwidth;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How cells reach HBase. */
final class ViaOptions {
  private enum Via {
    HFILES,
    PUTS
  }

  @Option(
      names = "--via",
      paramLabel = "hfiles|puts",
      description = "Bulk-load HFiles (the default), or send batched Puts and Deletes.")
  private Via via = Via.HFILES;

  @Option(
      names = "--rate",
      paramLabel = "ROWS",
      description = "With --via puts, write at most this many rows per second in total.")
  private @Nullable Integer rate;

  @Option(
      names = "--bandwidth",
      paramLabel = "BYTES",
      converter = BandwidthConverter.class,
      description = "Hand HBase at most this many bytes per second in total, such as 50MB.")
  private double bandwidth = Double.POSITIVE_INFINITY;

  boolean isPuts() {
    return via == Via.PUTS;
  }

  CommandOptions options(Duration leaseWait) {
    if (rate != null && (rate < 1 || !isPuts())) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "--rate %d cannot be used here.".formatted(rate),
          "It takes a number of rows above 0, together with --via puts.");
    }
    return new CommandOptions(
        isPuts() ? CommandOptions.TableUse.PUTS : CommandOptions.TableUse.HFILES,
        rate == null ? Double.POSITIVE_INFINITY : rate,
        new Bandwidth(bandwidth),
        leaseWait,
        null);
  }

  /** Whether a limit is given, which holds for one job at a time. */
  boolean isLimited() {
    return rate != null || Double.isFinite(bandwidth);
  }
}
