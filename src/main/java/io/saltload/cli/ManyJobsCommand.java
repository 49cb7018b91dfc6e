package io.saltload.cli;

import io.saltload.command.JobServices;
import io.saltload.command.Leases;
import io.saltload.datapath.CommandOptions;
import io.saltload.job.Job;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import io.saltload.report.JobProblems;
import io.saltload.report.Report;
import io.saltload.report.TerminalReport;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import picocli.CommandLine.Mixin;

/**
 * A command that changes many jobs' tables. Each job has a report of its own, and its failure stops
 * no other.
 */
abstract class ManyJobsCommand extends ReportingCommand {
  @Mixin private JobFiles files;

  private final Set<Leases> leases = ConcurrentHashMap.newKeySet();

  /** A job that is yet to run. */
  private record Turn(Job job, JobFiles.Found found, Report report) {}

  abstract CommandOptions options();

  /** How many jobs may be at work together. */
  abstract int parallel();

  /** Those of the jobs that the command is for. */
  List<JobFiles.Found> among(List<JobFiles.Found> all, Report report) {
    return all;
  }

  /** Runs one job, puts its result into its report, and returns the problems that it found. */
  abstract List<Problem> run(JobServices services, JobFiles.Found found, Report report)
      throws IOException;

  @Override
  final List<Problem> work(Connections connections, Report whole) throws IOException {
    CommandOptions options = options();
    int parallel = parallel();
    List<JobFiles.Found> all = among(files.jobs(connections.hbase(), this::problemsOf), whole);
    Map<ZoneId, Map<String, List<Turn>>> byZone = new LinkedHashMap<>();
    for (JobFiles.Found found : all) {
      Job job = found.job();
      Report report = whole.part(all.size() > 1 && job != null ? job.name() + ": " : "");
      report.readFrom(found.file());
      if (job == null) {
        report.end(found.problems());
      } else {
        report.about(job);
        // Jobs of one table may have to wait for each other's leases, so they take turns.
        byZone
            .computeIfAbsent(job.zone().normalized(), zone -> new LinkedHashMap<>())
            .computeIfAbsent(job.target().table(), table -> new ArrayList<>())
            .add(new Turn(job, found, report));
      }
    }
    if (all.size() > 1) {
      whole.phase("jobs", Printable.count(all.size(), "job"));
      connections.clusters().serveMany(spec.name(), byZone.size() > 1);
    }
    Consumer<Turn> take = turn -> take(turn, connections, options);
    boolean isFirst = true;
    // Hive's files are read in the zone of the JVM, so only jobs of one zone can run together.
    for (Map<String, List<Turn>> byTable : byZone.values()) {
      List<Runnable> lanes =
          byTable.values().stream().<Runnable>map(turns -> () -> turns.forEach(take)).toList();
      if (isFirst) {
        // Scala's objects can deadlock if two threads are the first to use them.
        lanes.get(0).run();
      }
      Lanes.run(lanes.subList(isFirst ? 1 : 0, lanes.size()), parallel);
      isFirst = false;
    }
    return JobProblems.of(whole);
  }

  private void take(Turn turn, Connections connections, CommandOptions options) {
    Report report = turn.report();
    try {
      report.begin();
      JobServices services =
          connections.servicesFor(turn.job(), options, report, Main.clockOf(spec));
      leases.add(services.leases());
      try {
        report.end(run(services, turn.found(), report));
      } finally {
        leases.remove(services.leases());
      }
    } catch (Throwable e) {
      report.end(problemsOf(e));
    }
  }

  @Override
  final void abandon() {
    leases.forEach(Leases::revoke);
  }

  @Override
  void print(TerminalReport results) {
    results.printJobs();
  }
}
