package io.saltload.cli;

import io.saltload.cell.Column;
import io.saltload.datapath.Clusters;
import io.saltload.ddl.Definition;
import io.saltload.ddl.Reader;
import io.saltload.job.BoundJob;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.source.hive.HiveSource;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "ddl",
    description = {
      "Prints the definition with which a reader sees the job's table.",
      "Column types come from source.types if it has them all, and else from Hive."
    },
    footer = "%nExample: saltload ddl conf/seller_top_500.yaml --for hive")
final class DdlCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private JobArgument jobFile;
  @Mixin private IndexOption index;

  @Option(
      names = "--for",
      required = true,
      paramLabel = "READER",
      description = "hbase (the shell), hive, phoenix or spark (hbase-spark's catalog).")
  private Reader reader;

  @Override
  public Integer call() throws IOException {
    Job job = index.of(jobFile.read());
    List<Column> schema = job.statesAllTypes() ? job.source().types() : hiveSchema(job);
    Definition definition = reader.define(job, BoundJob.bind(job, schema));
    spec.commandLine().getOut().println(definition.text());
    definition.notes().forEach(note -> spec.commandLine().getErr().println("Note: " + note));
    return 0;
  }

  private List<Column> hiveSchema(Job job) {
    Slice anySlice = job.source().grain().sliceAt(LocalDateTime.now(job.zone()));
    try (Clusters clusters = new Clusters(Console.progress(spec.commandLine()))) {
      return HiveSource.open(clusters.spark(job.name(), job.zone()), job, anySlice).schema();
    }
  }
}
