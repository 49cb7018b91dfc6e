package io.saltload.cli;

import io.saltload.command.Erase;
import io.saltload.command.JobServices;
import io.saltload.datapath.CommandOptions;
import io.saltload.job.Job;
import io.saltload.ledger.HBaseLedgerStore;
import io.saltload.plan.Request;
import io.saltload.plan.Waiver;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Problem;
import io.saltload.report.Report;
import io.saltload.report.Results;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "erase",
    description = {
      "Removes the rows that source.exclude lists from the jobs' tables, indexes, files and ledger.",
      "It reads the list and not the source. Repeating it does no harm."
    },
    footer = "%nExample: saltload erase jobs --dry-run")
final class EraseCommand extends ManyJobsCommand {
  private enum Check {
    SHRINK,
    UNERASE,
    VARS
  }

  @Option(
      names = "--accept",
      paramLabel = "CHECK",
      split = ",",
      hideParamSyntax = true,
      description = "Skip a check: shrink, unerase, vars. You can repeat the option.")
  private Set<Check> accepted = new HashSet<>();

  @Mixin private DryRunOption dryRun;
  @Mixin private WaitOption wait;

  private final Set<String> tables = new TreeSet<>();
  private @Nullable Report whole;

  @Override
  CommandOptions options() {
    return CommandOptions.reading(CommandOptions.TableUse.PUTS, wait.limit());
  }

  /** Each job holds the list in memory. */
  @Override
  int parallel() {
    return 1;
  }

  @Override
  List<JobFiles.Found> among(List<JobFiles.Found> all, Report report) {
    whole = report;
    List<JobFiles.Found> wanted = new ArrayList<>();
    for (JobFiles.Found found : all) {
      Job job = found.job();
      if (job != null && job.source().exclude() == null) {
        report.note(
            "The job %s has no source.exclude, so nothing was erased from it."
                .formatted(job.name()));
      } else {
        wanted.add(found);
      }
    }
    if (wanted.isEmpty()) {
      throw new Failure(
          ErrorCode.BAD_JOB_FILE,
          "No job says whose rows to erase.",
          "Add a list to `source`, as in `exclude: {table: privacy.erased_users, columns: [user_id]}`.");
    }
    return wanted;
  }

  @Override
  List<Problem> run(JobServices services, JobFiles.Found found, Report report) throws IOException {
    Set<Waiver> waivers =
        accepted.stream().map(check -> Waiver.valueOf(check.name())).collect(Collectors.toSet());
    Erase.Result result =
        Erase.job(services, Request.accepting(waivers, found.suggestions(false)), dryRun.isSet());
    Results.add(result, dryRun.isSet(), report);
    if (!dryRun.isSet()) {
      tables.addAll(result.tables());
      tables.add(HBaseLedgerStore.tableFor(services.job().target().table()).getNameAsString());
      Results.addNextSteps(tables, Objects.requireNonNull(whole));
    }
    return result.problems();
  }
}
