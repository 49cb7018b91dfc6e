package io.saltload.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.job.Grain;
import io.saltload.job.Slice;
import io.saltload.sandbox.SellerTable;
import io.saltload.testing.Cli;
import io.saltload.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** conf/seller_top_500.yaml on tables of its own, in a folder that also stands in for HDFS. */
final class ScheduledJob {
  static final String FILE_NAME = "seller_top_500.yaml";

  private final TestCluster cluster = TestCluster.get();
  private final String name;
  private final Path folder;

  ScheduledJob(String name, String zone, Path folder) throws IOException {
    this.name = name;
    this.folder = folder;
    String job =
        Files.readString(Path.of("conf", FILE_NAME))
            .replace("seller_top_500", name)
            .replace("Asia/Shanghai", zone)
            .replace("regions: 16", "regions: 2");
    Files.writeString(file(), job + "work_dir: " + folder.resolve("work").toUri() + "\n");
    program("hdfs", "[ \"$1 $2\" = 'dfs -cat' ] && cat \"$(dirname \"$0\")/$(basename \"$3\")\"");
  }

  Path file() {
    return folder.resolve(FILE_NAME);
  }

  /** Gives each hour, such as 2031-03-04T00, a partition. */
  void fill(long rows, String... hours) {
    List<Slice> slices =
        Stream.of(hours)
            .map(hour -> new Slice(Grain.HOURLY, LocalDateTime.parse(hour + ":00")))
            .toList();
    SellerTable.generate(cluster.spark(), "dw." + name, slices, rows);
  }

  /** Runs a scheduler's arguments as the driver would, with its files in the folder. */
  Cli runAsDriver(List<String> arguments) {
    return Cli.run(arguments.stream().map(this::inFolder).toArray(String[]::new));
  }

  private String inFolder(String argument) {
    return argument.equals(FILE_NAME) || argument.startsWith("hdfs:")
        ? folder.resolve(argument.substring(argument.lastIndexOf('/') + 1)).toString()
        : argument;
  }

  /** A command for which {@code hdfs dfs -cat} reads the folder. */
  ProcessBuilder command(String... words) {
    ProcessBuilder builder =
        new ProcessBuilder(words).redirectError(folder.resolve("stderr").toFile());
    builder.environment().merge("PATH", folder.toString(), (old, first) -> first + ":" + old);
    return builder;
  }

  List<String> keysInHBase() throws IOException {
    List<String> keys = new ArrayList<>();
    try (Table table = cluster.hbase().getTable(TableName.valueOf(name));
        ResultScanner rows = table.getScanner(new Scan())) {
      rows.forEach(row -> keys.add(Bytes.toString(row.getRow())));
    }
    return keys;
  }

  private void program(String programName, String script) throws IOException {
    Path program = Files.writeString(folder.resolve(programName), "#!/bin/sh\n" + script + "\n");
    assertThat(program.toFile().setExecutable(true)).isTrue();
  }
}
