package io.saltload.report;

import io.saltload.command.KeyAnatomy;
import io.saltload.merge.Counts;
import io.saltload.plan.ColumnShare;
import io.saltload.plan.SliceResult;
import io.saltload.plan.SliceState;
import io.saltload.problem.ExitStatus;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The report for people: results for standard output, notes and problems for standard error. */
public final class TerminalReport {
  private static final int MOST_BARS = 32;
  private static final int BAR_WIDTH = 30;
  private static final int LABEL_WIDTH = 24;

  private final Report report;
  private final PrintWriter out;

  public TerminalReport(Report report, PrintWriter out) {
    this.report = report;
    this.out = out;
  }

  public void printLoad() {
    List<SliceResult> loaded = report.loadedSlices();
    if (loaded.isEmpty()) {
      if (report.problems().isEmpty()) {
        boolean whole =
            report.slices().stream().allMatch(slice -> slice.state() != SliceState.WITHDRAWN);
        line(
            whole
                ? "Nothing to load: %s is up to date.".formatted(report.table())
                : "Nothing to load.");
      }
      printRetired();
      return;
    }
    line(sentenceOnLoads(report));
    printRetired();
  }

  /** For a command that has loaded some slices. */
  static String sentenceOnLoads(Report report) {
    List<SliceResult> loaded = report.loadedSlices();
    Counts counts = loaded.stream().map(SliceResult::counts).reduce(Counts.NONE, Counts::plus);
    return "Loaded %s into %s in %s: %s, %s, %s%s."
        .formatted(
            loaded.size() > 1 ? loaded.size() + " slices" : Wording.name(loaded.get(0).slice()),
            report.table(),
            Units.seconds(report.totalSeconds()),
            Printable.count(counts.rowsLoaded(), "row"),
            Printable.count(counts.cells(), "cell"),
            Printable.count(report.files(), "file"),
            Wording.otherRows(counts));
  }

  /** A line for each job, and then what concerns all of them. */
  public void printJobs() {
    int width = report.parts().stream().mapToInt(job -> job.name().length()).max().orElse(0);
    report
        .parts()
        .forEach(job -> line(StringUtils.rightPad(job.name(), width) + "  " + lineOf(job)));
    printSummary();
  }

  static String lineOf(Report job) {
    String failure =
        job.problems().isEmpty()
            ? ""
            : "Failed with %s, exit %d."
                .formatted(job.problems().get(0).code(), job.exitStatus().code());
    return Stream.of(
            job.loadedSlices().isEmpty() ? "" : sentenceOnLoads(job), job.summary(), failure)
        .filter(sentence -> !sentence.isEmpty())
        .collect(Collectors.joining(" "));
  }

  private void printRetired() {
    Map<String, Long> figures = report.figures();
    if (figures.containsKey("slices_retired")) {
      line(
          "Retired %s with %s."
              .formatted(
                  Printable.count(figures.getOrDefault("slices_retired", 0L), "slice"),
                  Printable.count(figures.getOrDefault("rows_retired", 0L), "row")));
    }
  }

  public void printSummary() {
    lines(report.summary());
  }

  public void printPlan() {
    if (report.slices().isEmpty()) {
      return;
    }
    printSummary();
    printKeys();
    printColumns();
    if (!report.createdTable().isEmpty()) {
      heading("The table does not exist, and would be created as");
      report.createdTable().lines().forEach(text -> line("  " + text));
    }
    heading(RegionBars.title(report.regions(), MOST_BARS) + ", with size before compression");
    List<RegionBars.Bar> bars = RegionBars.of(report.regions(), MOST_BARS);
    int width =
        Math.min(LABEL_WIDTH, bars.stream().mapToInt(b -> b.label().length()).max().orElse(1));
    for (RegionBars.Bar bar : bars) {
      line(
          ("  %-" + width + "." + width + "s  %-" + BAR_WIDTH + "s %11s %11s")
              .formatted(
                  bar.label(),
                  "#".repeat((int) Math.ceil(bar.share() * BAR_WIDTH)),
                  Units.number(bar.rows()),
                  Units.bytes(bar.bytes())));
    }
  }

  private void printColumns() {
    List<ColumnShare> shown = report.columns().shown(MOST_BARS);
    if (shown.isEmpty()) {
      return;
    }
    heading(report.columns().title(MOST_BARS));
    int width = shown.stream().mapToInt(share -> share.column().length()).max().orElse(0) + 1;
    for (ColumnShare share : shown) {
      line(
          ("  %-" + width + "s %7s  %s")
              .formatted(share.column(), ColumnShare.text(share.now()), ColumnShares.before(share))
              .stripTrailing());
    }
  }

  private void printKeys() {
    if (report.keys().isEmpty()) {
      return;
    }
    heading("Sample keys, and the parts of the last");
    report.keys().forEach(key -> line("  " + key.key()));
    List<KeyAnatomy.Part> parts = report.keys().get(report.keys().size() - 1).parts();
    int width = parts.stream().mapToInt(part -> part.bytes().length()).max().orElse(0) + 1;
    parts.forEach(part -> line(("    %-" + width + "s %s").formatted(part.bytes(), part.label())));
  }

  /** With {@code asGrid}, a single job's slices are a grid and not a list. */
  public void printStatus(boolean asGrid) {
    StatusText.lines(report.jobs(), !report.job().isEmpty(), asGrid).forEach(this::line);
  }

  /** Each problem with its advice, and then whether HBase changed and whether to retry. */
  public void printProblems() {
    report.notes().forEach(note -> lines("note: " + note));
    List<Problem> problems = report.problems();
    problems.forEach(problem -> print(problem, out));
    if (!problems.isEmpty()) {
      line(outcome(report));
    }
  }

  public static void print(Problem problem, PrintWriter out) {
    "error [%s]: %s\n  %s"
        .formatted(problem.code(), problem.message(), problem.advice())
        .lines()
        .forEach(text -> out.println(Printable.text(text)));
  }

  static String outcome(Report report) {
    ExitStatus exit = report.exitStatus();
    String state = "HBase was not changed";
    if (report.partlyChanged()) {
      state =
          "HBase has only a part of the " + (report.command().equals("erase") ? "erase" : "load");
    } else if (exit == ExitStatus.DONE && report.hbaseChanged()) {
      state = "The change was written to HBase and read back";
    } else if (report.hbaseChanged() && !report.parts().isEmpty()) {
      state = "What each job's line reports stays in HBase";
    } else if (report.hbaseChanged()) {
      state =
          report.seconds().containsKey("load")
              ? "Earlier slices stay loaded, and HBase is otherwise unchanged"
              : "The table was created, and nothing was loaded";
    }
    return "%s. Exit %d%s."
        .formatted(state, exit.code(), exit.retryable() ? "; a retry can help" : "");
  }

  private void heading(String text) {
    line("");
    line(text + ":");
  }

  private void lines(String text) {
    text.lines().forEach(this::line);
  }

  private void line(String text) {
    out.println(Printable.text(text));
  }
}
