package io.saltload.cli;

import io.saltload.command.JobServices;
import io.saltload.command.Sync;
import io.saltload.datapath.CommandOptions;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Problem;
import io.saltload.report.Report;
import io.saltload.report.Results;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sync",
    description = {
      "Brings many jobs up to date in one Spark application.",
      "It loads each slice that has ended, is in the source, and is missing or stale."
    },
    footer = "%nExample: saltload sync jobs --master yarn --metrics sync.prom")
final class SyncCommand extends ManyJobsCommand {
  private static final int MOST_PARALLEL = 64;

  @Option(
      names = "--parallel",
      paramLabel = "JOBS",
      description = "Work on this many jobs at once. Default: ${DEFAULT-VALUE}.")
  private int parallel = 4;

  @Option(
      names = "--max-slices",
      paramLabel = "SLICES",
      description =
          "Fail a job that would load more slices than this again. Default: ${DEFAULT-VALUE}.")
  private int maxSlices = 168;

  @Option(names = "--dry-run", description = "Say which slices would be loaded. Change nothing.")
  private boolean dryRun;

  @Mixin private ViaOptions via;
  @Mixin MetricsOption metrics;

  @Override
  CommandOptions options() {
    if (maxSlices < 0) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "--max-slices is %d.".formatted(maxSlices),
          "Give a number from 0 up.");
    }
    return via.options(Duration.ZERO);
  }

  @Override
  int parallel() {
    if (parallel < 1 || parallel > MOST_PARALLEL) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "--parallel is %d.".formatted(parallel),
          "Give a number from 1 to %d.".formatted(MOST_PARALLEL));
    }
    return via.isLimited() ? 1 : parallel;
  }

  @Override
  List<Problem> run(JobServices services, JobFiles.Found found, Report report) throws IOException {
    Sync.Result result = Sync.job(services, found.suggestions(via.isPuts()), maxSlices, dryRun);
    Results.add(result, report);
    return result.problems();
  }
}
