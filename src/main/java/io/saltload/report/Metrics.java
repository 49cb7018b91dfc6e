package io.saltload.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.alert.Alert;
import io.saltload.alert.JobStatus;
import io.saltload.merge.Counts;
import io.saltload.plan.SliceResult;
import io.saltload.plan.SliceState;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The report in the text format of Prometheus. The metrics are listed in docs/on-call.md. */
public final class Metrics {
  private enum Gauge {
    JOB_INSPECTED("1 if status could inspect the job, and 0 if it could not."),
    JOB_NEEDS_ATTENTION("1 if the job has an alert or could not be inspected."),
    JOB_CHECKED_TIMESTAMP_SECONDS("When status looked at the job."),
    ALERT_SLICES("The slices that need attention, by reason."),
    SLICES("The slices that status looked at, by state."),
    NEWEST_SLICE_END_TIMESTAMP_SECONDS("When the newest loaded slice ended."),
    NEWEST_SLICE_LOAD_TIMESTAMP_SECONDS("When the newest loaded slice was loaded."),
    NEWEST_SLICE_ROWS("The rows of the newest loaded slice."),
    RUN_EXIT_CODE("The exit code of the last run or backfill."),
    RUN_END_TIMESTAMP_SECONDS("When the last run or backfill ended."),
    RUN_DURATION_SECONDS("How long the last run or backfill took."),
    RUN_LOADED_SLICES("The slices that the last run or backfill loaded."),
    RUN_ROWS("The rows of the slices that the last run or backfill loaded, by outcome.");

    private final String help;

    Gauge(String help) {
      this.help = help;
    }
  }

  private final Map<Gauge, Map<String, Number>> samples = new EnumMap<>(Gauge.class);

  private Metrics() {}

  public static byte[] of(Report report) {
    Metrics metrics = new Metrics();
    if (!report.parts().isEmpty()) {
      report.parts().forEach(metrics::addRun);
    } else if (!report.command().equals("status")) {
      metrics.addRun(report);
    } else if (report.jobs().isEmpty()) {
      metrics.addJob(JobStatus.uninspected("", "", "", report.now(), report.problems()));
    } else {
      report.jobs().forEach(metrics::addJob);
    }
    return metrics.text().getBytes(UTF_8);
  }

  /** Of a job that could not be inspected nothing else is known, so it gets no counts of 0. */
  private void addJob(JobStatus job) {
    String labels = labels(job.name(), job.table());
    add(Gauge.JOB_INSPECTED, labels, job.wasInspected() ? 1 : 0);
    add(Gauge.JOB_NEEDS_ATTENTION, labels, job.needsAttention() ? 1 : 0);
    add(Gauge.JOB_CHECKED_TIMESTAMP_SECONDS, labels, job.checkedAt().getEpochSecond());
    if (!job.wasInspected()) {
      return;
    }
    for (Alert.Reason reason : Alert.Reason.values()) {
      long slices =
          job.alerts().stream()
              .filter(a -> a.reason() == reason)
              .mapToLong(Alert::sliceCount)
              .sum();
      add(Gauge.ALERT_SLICES, labels + "," + label("reason", reason.id()), slices);
    }
    Map<SliceState, Long> counts = job.countsByState();
    for (SliceState state :
        EnumSet.complementOf(EnumSet.of(SliceState.REFUSED, SliceState.CHECKED))) {
      add(Gauge.SLICES, labels + "," + label("state", state.id()), counts.getOrDefault(state, 0L));
    }
    job.newest()
        .ifPresent(
            slice -> {
              add(
                  Gauge.NEWEST_SLICE_END_TIMESTAMP_SECONDS,
                  labels,
                  job.endOf(slice).getEpochSecond());
              add(Gauge.NEWEST_SLICE_LOAD_TIMESTAMP_SECONDS, labels, slice.timestamp() / 1000);
              add(Gauge.NEWEST_SLICE_ROWS, labels, slice.counts().rowsLoaded());
            });
  }

  private void addRun(Report report) {
    String labels =
        labels(report.name(), report.table()) + "," + label("command", report.command());
    List<SliceResult> loaded = report.loadedSlices();
    add(Gauge.RUN_EXIT_CODE, labels, report.exitStatus().code());
    add(Gauge.RUN_END_TIMESTAMP_SECONDS, labels, report.now().getEpochSecond());
    add(Gauge.RUN_DURATION_SECONDS, labels, Math.round(report.totalSeconds() * 1000) / 1000.0);
    add(Gauge.RUN_LOADED_SLICES, labels, loaded.size());
    Counts counts = loaded.stream().map(SliceResult::counts).reduce(Counts.NONE, Counts::plus);
    counts
        .byName()
        .forEach(
            (name, rows) -> {
              if (name.startsWith("rows_") && !name.equals("rows_read")) {
                add(
                    Gauge.RUN_ROWS,
                    labels + "," + label("outcome", name.replace("rows_", "")),
                    rows);
              }
            });
  }

  /** Prometheus refuses a series twice, which a broken file with several jobs would give. */
  private void add(Gauge gauge, String labels, Number value) {
    samples.computeIfAbsent(gauge, any -> new LinkedHashMap<>()).putIfAbsent(labels, value);
  }

  private static String labels(String job, String table) {
    return label("job", job) + "," + label("table", table);
  }

  private static String label(String name, String value) {
    String escaped = value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    return name + "=\"" + escaped + "\"";
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    samples.forEach(
        (gauge, series) -> {
          String name = "saltload_" + gauge.name().toLowerCase(Locale.ROOT);
          text.append("# HELP " + name + " " + gauge.help + "\n# TYPE " + name + " gauge\n");
          series.forEach((labels, value) -> text.append(name + "{" + labels + "} " + value + "\n"));
        });
    return text.toString();
  }
}
