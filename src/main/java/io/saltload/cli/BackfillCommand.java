package io.saltload.cli;

import io.saltload.command.Backfill;
import io.saltload.command.JobServices;
import io.saltload.datapath.CommandOptions;
import io.saltload.job.Slice;
import io.saltload.plan.Request;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Problem;
import io.saltload.report.Report;
import io.saltload.report.TerminalReport;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "backfill",
    description = "Loads the missing and stale slices of a range.",
    footer =
        "%nExample: saltload backfill conf/seller_top_500.yaml --from 2026-12-01 --to 2026-12-30")
final class BackfillCommand extends JobCommand {
  private static final int LARGEST_BATCH = 1000;

  @Mixin private RangeOptions range;

  @Option(
      names = "--reload",
      description = "Load every slice of the range, even those that are up to date.")
  private boolean reload;

  @Mixin private LoadOptions options;
  @Mixin private RewriteOption rewrite;
  @Mixin MetricsOption metrics;

  @Option(
      names = "--batch",
      paramLabel = "SLICES",
      description = "Load at most this many slices in one Spark job. Default: ${DEFAULT-VALUE}.")
  private int batchSlices = Backfill.Options.DEFAULT.batchSlices();

  @Option(
      names = "--compaction-wait",
      paramLabel = "TIME",
      converter = DurationConverter.class,
      description =
          "Between batches, wait at most this long for HBase to compact regions. Default: 30m.")
  private Duration compactionWait = Backfill.Options.DEFAULT.compactionWait();

  @Override
  CommandOptions options() {
    return options.options();
  }

  @Override
  List<Problem> run(JobServices services, Report report) throws IOException {
    if (batchSlices < 1 || batchSlices > LARGEST_BATCH) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "--batch is %d.".formatted(batchSlices),
          "Give a number from 1 to %d.".formatted(LARGEST_BATCH));
    }
    List<Slice> slices = range.of(services.job());
    Request request = options.request(jobFile).rewriting(rewrite.all);
    Backfill.range(
        services,
        slices,
        reload ? request.reloadingFrom(slices.get(0)) : request,
        new Backfill.Options(batchSlices, compactionWait));
    return List.of();
  }

  @Override
  void print(TerminalReport results) {
    results.printLoad();
  }
}
