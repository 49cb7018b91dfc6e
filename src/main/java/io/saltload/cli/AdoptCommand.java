package io.saltload.cli;

import io.saltload.command.Adopt;
import io.saltload.command.JobServices;
import io.saltload.command.Rename;
import io.saltload.datapath.CommandOptions;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Problem;
import io.saltload.report.Report;
import io.saltload.report.Results;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "adopt",
    description = {
      "Takes over the rows that are already in the table, as if this job had loaded them.",
      "It changes no data. The next load removes the rows that are not in the source."
    },
    footer = "%nExample: saltload adopt conf/user_profile.yaml")
final class AdoptCommand extends JobCommand {
  @Option(
      names = "--whole-rows",
      description =
          "Rows that a load removes also lose their unmapped columns in the job's families.")
  private boolean wholeRows;

  @Option(
      names = "--from",
      paramLabel = "OLD_NAME",
      description =
          "In place of that, take over the slices and files that the job had under this name.")
  private @Nullable String oldName;

  @Mixin private AcceptTagsOption waiver;
  @Mixin private DryRunOption dryRun;
  @Mixin private WaitOption wait;

  @Override
  CommandOptions options() {
    return CommandOptions.reading(CommandOptions.TableUse.READ, wait.limit());
  }

  @Override
  List<Problem> run(JobServices services, Report report) throws IOException {
    if (oldName != null) {
      if (wholeRows) {
        throw new Failure(
            ErrorCode.BAD_ARGUMENT, "Both --from and --whole-rows are given.", "Keep one.");
      }
      Results.addMoved(
          Rename.from(services, oldName, plainRequest(), dryRun.isSet()),
          oldName,
          dryRun.isSet(),
          report);
      return List.of();
    }
    Results.add(
        Adopt.table(services, waiver.request(jobFile), wholeRows, dryRun.isSet()),
        dryRun.isSet(),
        report);
    return List.of();
  }
}
