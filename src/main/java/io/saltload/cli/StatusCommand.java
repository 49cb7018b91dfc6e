package io.saltload.cli;

import io.saltload.alert.JobStatus;
import io.saltload.command.Status;
import io.saltload.datapath.CommandOptions;
import io.saltload.job.Job;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Problem;
import io.saltload.report.Report;
import io.saltload.report.StatusProblems;
import io.saltload.report.TerminalReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = {
      "Shows what one job or many jobs have loaded, and what needs attention.",
      "A file with variables stands for all of its jobs that the ledger knows. --set picks one."
    },
    footer = {
      "%nExample: saltload status jobs --check --report status.html",
      "Example: saltload status conf/seller_top_500.yaml --from 2026-12-24 --to 2026-12-30"
    })
final class StatusCommand extends ReportingCommand {
  private static final Problem NOT_REACHED =
      new Problem(
          ErrorCode.STOPPED,
          "The command stopped before it had inspected this job.",
          "Run the same command again.");

  @Mixin private JobFiles files;

  @Option(
      names = "--check",
      description =
          "Exit with 3 if a slice needs attention, as when it is stale, lost, partly loaded, late"
              + " or missing.")
  private boolean check;

  @Mixin MetricsOption metrics;

  @ArgGroup(exclusive = false, heading = "To show a range of one job's slices as a grid:%n")
  private @Nullable RangeOptions range;

  @Override
  List<Problem> work(Connections connections, Report report) {
    List<JobFiles.Found> subjects = files.jobs(connections.hbase(), this::problemsOf);
    if (range != null && subjects.size() > 1) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "--from and --to need a single job, and there are %d.".formatted(subjects.size()),
          "Name one job file. If it has variables, pick one job with --set.");
    }
    JobFiles.Found first = subjects.get(0);
    boolean single = subjects.size() == 1 && (range != null || files.isOnly(first.file()));
    if (single && first.job() != null) {
      report.about(first.job());
    }
    List<JobStatus> jobs =
        new ArrayList<>(
            subjects.stream()
                .map(
                    found ->
                        uninspected(
                            found, found.job() == null ? found.problems() : List.of(NOT_REACHED)))
                .toList());
    report.jobs(jobs);
    for (int at = 0; at < subjects.size(); at++) {
      jobs.set(at, inspect(subjects.get(at), connections, report));
      report.jobs(jobs);
    }
    if (single) {
      jobs.get(0).slices().forEach(report::slice);
    }
    return StatusProblems.of(jobs, single, check);
  }

  private JobStatus inspect(JobFiles.Found subject, Connections connections, Report report) {
    Job job = subject.job();
    if (job == null) {
      return uninspected(subject, subject.problems());
    }
    CommandOptions options = CommandOptions.reading(CommandOptions.TableUse.PROBE, Duration.ZERO);
    try {
      return Status.of(
          connections.servicesFor(job, options, report, Main.clockOf(spec)),
          range == null ? List.of() : range.of(job),
          subject.suggestions(false));
    } catch (Throwable e) { // One job's missing class, an Error, must not hide the other jobs.
      return uninspected(subject, problemsOf(e));
    }
  }

  private JobStatus uninspected(JobFiles.Found found, List<Problem> problems) {
    Job job = found.job();
    return JobStatus.uninspected(
        found.file(),
        job == null ? found.file() : job.name(),
        job == null ? "" : job.target().table(),
        Main.clockOf(spec).instant(),
        problems);
  }

  @Override
  void print(TerminalReport results) {
    results.printStatus(range != null);
  }
}
