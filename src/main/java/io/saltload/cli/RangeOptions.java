package io.saltload.cli;

import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.job.SliceArguments;
import java.util.List;
import picocli.CommandLine.Option;

/** An inclusive range of slices. */
final class RangeOptions {
  @Option(
      names = "--from",
      required = true,
      paramLabel = "S",
      description = "The first slice. For an hourly job, a day means its first hour.")
  private String from;

  @Option(
      names = "--to",
      required = true,
      paramLabel = "S",
      description = "The last slice. For an hourly job, a day means its last hour.")
  private String to;

  List<Slice> of(Job job) {
    return SliceArguments.range(job, from, to);
  }
}
