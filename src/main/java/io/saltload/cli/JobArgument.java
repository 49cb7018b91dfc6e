package io.saltload.cli;

import io.saltload.hbase.HBaseSettings;
import io.saltload.job.Job;
import io.saltload.job.JobFile;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import picocli.CommandLine.Parameters;

/** The JOB that most commands start with. */
final class JobArgument {
  @Parameters(
      index = "0",
      paramLabel = "JOB",
      description = "The job file: a path or a Hadoop URI.")
  private String name;

  /** As the user typed it. */
  String name() {
    return name;
  }

  Job read() throws IOException {
    try (InputStream yaml = open()) {
      return JobFile.read(name, yaml);
    } catch (FileNotFoundException | UnsupportedFileSystemException e) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "Cannot read the job file: " + e.getMessage(),
          "Check the path. In cluster mode, send the file with --files and give its bare name.",
          e);
    }
  }

  private InputStream open() throws IOException {
    if (!UserFile.hasScheme(name)) {
      return new FileInputStream(name);
    }
    UserFile file = UserFile.named(name, HBaseSettings.load());
    return file.fs().open(file.path());
  }
}
