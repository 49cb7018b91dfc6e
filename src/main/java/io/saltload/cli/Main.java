package io.saltload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.command.ErrorClassifier;
import io.saltload.launch.Launcher;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Problem;
import io.saltload.report.Report;
import io.saltload.report.TerminalReport;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.Uninterruptibles;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point, for spark-submit and for scripts/saltload. */
@Command(
    name = "saltload",
    description = "Loads slices of a Hive table into HBase.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    sortOptions = false,
    usageHelpWidth = 100,
    versionProvider = Main.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      SyncCommand.class,
      PlanCommand.class,
      RunCommand.class,
      BackfillCommand.class,
      VerifyCommand.class,
      StatusCommand.class,
      ValidateCommand.class,
      UndoCommand.class,
      UnloadCommand.class,
      EraseCommand.class,
      AdoptCommand.class,
      ForgetCommand.class,
      InitCommand.class,
      SandboxCommand.class,
      DemoCommand.class,
      KeyCommand.class,
      ScanCommand.class,
      DdlCommand.class,
      CompletionCommand.class,
      CheckLoginCommand.class,
    },
    footer = {
      "%nscripts/saltload passes --master, --deploy-mode, --conf and the like on to spark-submit.",
      "Example: saltload run conf/seller_top_500.yaml --slice 2026-12-30T07 --master yarn"
    })
public final class Main {
  private final Clock clock;

  Main(Clock clock) {
    this.clock = clock;
  }

  /** The driver's clock, for the command that has this spec. Cells get their time from HBase's. */
  static Clock clockOf(CommandLine.Model.CommandSpec spec) {
    return ((Main) spec.root().userObject()).clock;
  }

  public static void main(String[] args) {
    // Messages and reports spell numbers the same way on every machine.
    Locale.setDefault(Locale.Category.FORMAT, Locale.ROOT);
    Launcher.restoreSparkSettings();
    int code =
        execute(
            args,
            new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true),
            new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true));
    if (code != 0) {
      System.exit(code);
    }
    exitAfter(Thread.currentThread());
  }

  /**
   * A library may have left a thread that keeps the JVM alive. YARN counts even System.exit(0) as a
   * failure until the caller of {@link #main} has reported its success, so the exit waits for that.
   */
  private static void exitAfter(Thread caller) {
    Thread exit =
        new Thread(
            () -> {
              Uninterruptibles.joinUninterruptibly(caller);
              System.exit(0);
            },
            "saltload-exit");
    exit.setDaemon(true);
    exit.start();
  }

  /** Runs a command in this JVM and returns its exit code. */
  public static int execute(String[] args, PrintWriter out, PrintWriter err) {
    return execute(args, out, err, Clock.systemUTC());
  }

  public static int execute(String[] args, PrintWriter out, PrintWriter err, Clock clock) {
    CommandLine line =
        new CommandLine(new Main(clock))
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler(Main::refuseUsage)
            .setExecutionExceptionHandler((e, command, parsed) -> fail(command, e));
    int code;
    try {
      code = line.execute(args.length == 0 ? new String[] {"--help"} : args);
    } catch (Error e) { // picocli hands on only exceptions.
      code = fail(line, e);
    }
    out.flush();
    err.flush();
    return code;
  }

  /** In cluster mode only the report tells a scheduler that a retry is useless. */
  private static int refuseUsage(ParameterException e, String[] args) {
    Report report = fail(e.getCommandLine(), usageProblem(e));
    try {
      if (e.getCommandLine().getCommand() instanceof ReportingCommand) {
        ReportFiles.salvage(args, e.getCommandLine().getCommandSpec(), report);
      }
    } catch (IOException | Failure unwritable) {
      fail(e.getCommandLine(), ErrorClassifier.problems(unwritable));
    }
    return report.exitStatus().code();
  }

  private static List<Problem> usageProblem(ParameterException e) {
    String advice = "See " + e.getCommandLine().getCommandSpec().qualifiedName() + " --help.";
    if (e instanceof UnmatchedArgumentException unknown && !unknown.getSuggestions().isEmpty()) {
      advice = "Did you mean %s? %s".formatted(unknown.getSuggestions().get(0), advice);
    }
    return List.of(new Problem(ErrorCode.BAD_ARGUMENT, String.valueOf(e.getMessage()), advice));
  }

  private static int fail(CommandLine command, Throwable thrown) {
    return fail(command, ErrorClassifier.problems(thrown)).exitStatus().code();
  }

  private static Report fail(CommandLine command, List<Problem> problems) {
    Report report =
        new Report(command.getCommandName(), Console.progress(command), Clock.systemUTC());
    report.end(problems);
    new TerminalReport(report, command.getErr()).printProblems();
    return report;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"saltload " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
