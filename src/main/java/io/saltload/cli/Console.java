package io.saltload.cli;

import io.saltload.report.ConsoleProgress;
import java.time.InstantSource;
import picocli.CommandLine;

/** Where a command's progress goes. */
final class Console {
  private Console() {}

  static ConsoleProgress progress(CommandLine command) {
    return new ConsoleProgress(command.getErr(), System.console() != null, InstantSource.system());
  }
}
