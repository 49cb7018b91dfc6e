package io.saltload.cli;

import io.saltload.job.Job;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Turns a command that reads a job's table to one of its indexes. */
final class IndexOption {
  @Option(names = "--index", paramLabel = "TABLE", description = "Use this index table of the job.")
  private @Nullable String table;

  Job of(Job job) {
    return job.forReaders(table);
  }
}
