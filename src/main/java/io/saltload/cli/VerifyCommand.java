package io.saltload.cli;

import io.saltload.command.JobServices;
import io.saltload.command.Verify;
import io.saltload.datapath.CommandOptions;
import io.saltload.hbase.Bandwidth;
import io.saltload.hbase.HBaseSettings;
import io.saltload.problem.Problem;
import io.saltload.report.Report;
import io.saltload.report.Results;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description =
        "Compares every cell of a slice in HBase with the source. You can use it before the first load.",
    footer = "%nExample: saltload verify conf/seller_top_500.yaml --slice 2026-12-30T07")
final class VerifyCommand extends JobCommand {
  @Mixin private SliceOption slice;
  @Mixin private AcceptTagsOption waiver;

  @Option(
      names = "--differences",
      paramLabel = "PATH",
      description = "Write every missing, different and left-over row here, as JSON lines.")
  private @Nullable String differences;

  @Override
  CommandOptions options() {
    String name = differences;
    return new CommandOptions(
        CommandOptions.TableUse.READ,
        Double.POSITIVE_INFINITY,
        Bandwidth.unlimited(),
        Duration.ZERO,
        name == null ? null : () -> output(name).create());
  }

  private static OutputPath output(String name) {
    return new OutputPath("--differences", name, HBaseSettings.load());
  }

  @Override
  List<Problem> run(JobServices services, Report report) throws IOException {
    if (differences != null) {
      // An earlier list must not pass for this one's, and a wrong path should not wait for the
      // work.
      output(differences).write(new byte[0]);
    }
    Verify.Result result =
        Verify.slice(services, slice.of(services.job()), waiver.request(jobFile));
    Results.add(result, report);
    return result.problems();
  }
}
