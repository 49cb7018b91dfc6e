package io.saltload.cli;

import io.saltload.launch.Installed;
import io.saltload.launch.Launcher;
import io.saltload.problem.Failure;
import io.saltload.problem.Problem;
import io.saltload.sandbox.Sandbox;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;

/**
 * The entry point of scripts/saltload, which passes what it has found and then the user's words.
 * The answer goes to file descriptor 3, since a JVM and a vendor's wrapper may print to the others.
 */
public final class Launch implements Launcher.Commands {

  public static void main(String[] args) throws IOException {
    Installed installed = new Installed(Path.of(args[0]), args[1], args[2]);
    List<String> words = List.of(args).subList(3, args.length);
    try (OutputStream shell = new FileOutputStream("/dev/fd/3")) {
      String script = Launcher.script(installed, System.getenv(), new Launch(), words);
      // The encoding in which the arguments arrived.
      shell.write(script.getBytes(Charset.forName(System.getProperty("sun.jnu.encoding"))));
    } catch (Failure failure) {
      for (Problem problem : failure.problems()) {
        System.err.printf(
            "error [%s]: %s%n  %s%n", problem.code(), problem.message(), problem.advice());
      }
      int code = failure.code().exitStatus().code();
      System.err.printf("Nothing was started, and HBase was not changed. Exit %d.%n", code);
      System.exit(code);
    }
  }

  /** Mistakes are left to the driver, which also puts them in the report. */
  @Override
  public List<String> jobFiles(List<String> arguments) {
    CommandLine line = new CommandLine(new Main(Clock.systemUTC())).setExpandAtFiles(false);
    line.getSubcommands().values().forEach(it -> it.getCommandSpec().parser().collectErrors(true));
    ParseResult command = line.parseArgs(arguments.toArray(String[]::new)).subcommand();
    return command.matchedPositionals().stream()
        .filter(positional -> positional.paramLabel().matches("JOB|FILE_OR_FOLDER"))
        .flatMap(positional -> positional.originalStringValues().stream())
        .toList();
  }

  @Override
  public boolean isSandboxRunning(Path folder) throws IOException {
    return new Sandbox(folder).isServing();
  }
}
