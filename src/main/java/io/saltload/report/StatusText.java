package io.saltload.report;

import io.saltload.alert.Alert;
import io.saltload.alert.JobStatus;
import io.saltload.alert.SliceSpan;
import io.saltload.plan.SliceResult;
import io.saltload.plan.SliceState;
import io.saltload.problem.Printable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What {@code status} prints. */
final class StatusText {
  private static final int LATEST_SLICES = 24;

  private final List<String> lines = new ArrayList<>();

  private StatusText() {}

  static List<String> lines(List<JobStatus> jobs, boolean single, boolean asGrid) {
    StatusText text = new StatusText();
    if (jobs.size() == 1 && (single || jobs.get(0).table().isEmpty())) {
      text.addJob(jobs.get(0), asGrid);
    } else if (!jobs.isEmpty()) {
      List<JobLine> sorted = JobLine.worstFirst(jobs);
      text.addTable(sorted);
      text.addAlerts(sorted.stream().map(JobLine::job).toList(), true);
      text.lines.add("");
      text.lines.add(JobLine.headline(jobs));
    }
    return text.lines;
  }

  private void addJob(JobStatus job, boolean asGrid) {
    if (job.slices().isEmpty()) {
      if (!job.needsAttention()) {
        lines.add(JobLine.headline(List.of(job)));
      }
    } else if (asGrid) {
      addGrid(job);
    } else {
      addList(job);
    }
    addAlerts(List.of(job), false);
  }

  private void addTable(List<JobLine> jobs) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("JOB", "TABLE", "NEWEST SLICE", "ENDED", "ROWS", "STATE"));
    for (JobLine line : jobs) {
      JobStatus job = line.job();
      String table = job.table().isEmpty() ? "-" : job.table();
      rows.add(List.of(job.name(), table, line.newest(), line.age(), line.rows(), line.state()));
    }
    StringBuilder format = new StringBuilder();
    for (int column = 0; column < 5; column++) {
      int at = column;
      int width = rows.stream().mapToInt(row -> row.get(at).length()).max().orElseThrow();
      format.append(column < 3 ? "%-" : "%").append(width).append("s  ");
    }
    rows.forEach(row -> lines.add((format + "%s").formatted(row.toArray())));
  }

  /** Jobs with the same alert share it, as all do when the night's source is late. */
  private void addAlerts(List<JobStatus> jobs, boolean named) {
    Map<Alert, List<String>> names = new LinkedHashMap<>();
    Map<Alert, List<String>> commands = new HashMap<>();
    for (JobStatus job : jobs) {
      for (Alert alert : job.alerts()) {
        Alert shared = new Alert(alert.reason(), alert.spans(), alert.explanation(), List.of());
        names.computeIfAbsent(shared, any -> new ArrayList<>()).add(job.name());
        commands.computeIfAbsent(shared, any -> new ArrayList<>()).addAll(alert.commands());
      }
    }
    names.forEach(
        (alert, some) -> {
          lines.add("");
          lines.add(
              "%s%s: %s"
                  .formatted(
                      named ? Wording.some(some) + ": " : "",
                      JobLine.count(alert.reason(), alert.sliceCount()),
                      JobLine.slices(alert)));
          lines.add("  " + alert.explanation());
          commands
              .getOrDefault(alert, List.of())
              .forEach(command -> lines.add("  Fix: " + command));
        });
  }

  /** The latest slices and any earlier ones that are not settled. A gap takes one line. */
  private void addList(JobStatus job) {
    List<SliceResult> slices = job.slices();
    List<SliceSpan> spans = new ArrayList<>();
    List<SliceResult> firsts = new ArrayList<>();
    for (SliceResult slice : slices) {
      int end = spans.size() - 1;
      if (end >= 0
          && slice.timestamp() == 0
          && firsts.get(end).timestamp() == 0
          && slice.state() == firsts.get(end).state()
          && slice.detail().equals(firsts.get(end).detail())
          && spans.get(end).last().next(job.zone()).equals(slice.slice())) {
        spans.set(end, spans.get(end).joinedTo(SliceSpan.of(slice.slice())));
      } else {
        spans.add(SliceSpan.of(slice.slice()));
        firsts.add(slice);
      }
    }
    for (int at = 0; at < spans.size(); at++) {
      SliceResult first = firsts.get(at);
      SliceSpan span = spans.get(at);
      if (at >= spans.size() - LATEST_SLICES || !first.state().isSettled()) {
        lines.add(
            span.count() == 1
                ? describe(first)
                : "%s  %s (%s)  %s"
                    .formatted(
                        span, first.state(), Printable.count(span.count(), "slice"), first.detail())
                    .strip());
      }
    }
    addTotals(job, false);
  }

  private void addGrid(JobStatus job) {
    SliceGrid grid = SliceGrid.of(job.slices());
    int width = Math.max(10, grid.rows().keySet().iterator().next().length());
    lines.add(" ".repeat(width + 1) + String.join(" ", grid.columns()));
    grid.rows()
        .forEach(
            (label, cells) -> {
              StringBuilder row = new StringBuilder(("%-" + width + "s").formatted(label));
              cells.forEach(c -> row.append("  ").append(c == null ? ' ' : c.state().symbol()));
              lines.add(row.toString().stripTrailing());
            });
    addTotals(job, true);
    job.slices().stream()
        .filter(slice -> !slice.detail().isEmpty() && !slice.state().isSettled())
        .limit(LATEST_SLICES)
        .forEach(slice -> lines.add(describe(slice)));
  }

  private static String describe(SliceResult slice) {
    String load =
        slice.timestamp() == 0
            ? ""
            : "%16s  %s  load %d"
                .formatted(
                    Printable.count(slice.counts().rowsLoaded(), "row"),
                    Instant.ofEpochMilli(slice.timestamp()).truncatedTo(ChronoUnit.SECONDS),
                    slice.timestamp());
    return "%-13s  %-13s %s  %s"
        .formatted(slice.slice(), slice.state(), load, slice.detail())
        .strip();
  }

  private void addTotals(JobStatus job, boolean withSymbols) {
    lines.add(
        job.countsByState().entrySet().stream()
            .map(total -> total.getValue() + " " + name(total.getKey(), withSymbols))
            .collect(Collectors.joining(", ")));
  }

  private static String name(SliceState state, boolean withSymbol) {
    return withSymbol ? state + " (" + state.symbol() + ")" : state.toString();
  }
}
