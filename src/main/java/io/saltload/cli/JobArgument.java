package io.saltload.cli;

import io.saltload.hbase.HBaseSettings;
import io.saltload.job.Job;
import io.saltload.job.JobFile;
import io.saltload.plan.Suggestions;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The JOB that most commands start with. */
final class JobArgument {
  @Parameters(
      index = "0",
      paramLabel = "JOB",
      description = "The job file: a path or a Hadoop URI.")
  private String name;

  @Mixin private SetOption variables;

  /** As the user typed it. */
  String name() {
    return name;
  }

  /** A suggested command keeps the variables, and stays in the sandbox if this one went there. */
  Suggestions suggestions(boolean viaPuts) {
    return suggestions(name, variables.words(), viaPuts);
  }

  static Suggestions suggestions(String file, List<String> setOptions, boolean viaPuts) {
    List<String> words = new ArrayList<>(List.of(file));
    words.addAll(setOptions);
    String sandbox = System.getProperty("saltload.sandbox");
    if (sandbox != null) {
      words.add("--sandbox=" + sandbox);
    }
    return new Suggestions(words, viaPuts);
  }

  Job read() throws IOException {
    if (JobFiles.isFolder(name)) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "%s is a folder, and this command takes one job file.".formatted(Printable.text(name)),
          "Name the file. To bring all of the folder's jobs up to date: "
              + suggestions(false).command("sync"));
    }
    return open(name).job(variables.values());
  }

  /** The job file at a path or a Hadoop URI. */
  static JobFile open(String name) throws IOException {
    try (InputStream yaml = stream(name)) {
      return JobFile.open(name, yaml);
    } catch (FileNotFoundException | UnsupportedFileSystemException e) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "Cannot read the job file: " + e.getMessage(),
          "Check the path. In cluster mode, send the file with --files and give its bare name.",
          e);
    }
  }

  private static InputStream stream(String name) throws IOException {
    if (!UserFile.hasScheme(name)) {
      return new FileInputStream(name);
    }
    UserFile file = UserFile.named(name, HBaseSettings.load());
    return file.fs().open(file.path());
  }
}
