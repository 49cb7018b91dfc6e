package io.saltload.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.saltload.alert.Alert;
import io.saltload.alert.JobStatus;
import io.saltload.command.KeyAnatomy;
import io.saltload.command.RegionResult;
import io.saltload.json.Json;
import io.saltload.merge.Counts;
import io.saltload.plan.ColumnShare;
import io.saltload.plan.SliceResult;
import io.saltload.problem.ExitStatus;
import io.saltload.problem.Problem;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;

/** The report for programs. Its fields are listed in docs/reports.md. */
public final class JsonReport {
  private static final int VERSION = 1;

  private JsonReport() {}

  public static byte[] of(Report report) throws IOException {
    return Json.writeIndented(ended(report));
  }

  private static ObjectNode ended(Report report) {
    ExitStatus exit = report.exitStatus();
    return tree(report, exit.name().toLowerCase(Locale.ROOT), exit, report.hbaseChanged());
  }

  /** What is left if the driver is killed, and never an earlier run's success. */
  public static byte[] whileRunning(Report report) throws IOException {
    return Json.writeIndented(tree(report, "running", ExitStatus.PARTLY_LOADED, true));
  }

  private static ObjectNode tree(Report report, String status, ExitStatus exit, boolean changed) {
    ObjectNode json =
        Json.object()
            .put("version", VERSION)
            .put("command", report.command())
            .put("job", report.job())
            .put("table", report.table())
            .put("status", status)
            .put("exit_code", exit.code())
            .put("retryable", exit.retryable())
            .put("hbase_changed", changed)
            .put("phase", report.phase());
    putCounts(json, report.counts()).put("files", report.files());
    report.figures().forEach(json::put);
    if (!report.differencesByColumn().isEmpty()) {
      report.differencesByColumn().forEach(json.putObject("differences_by_column")::put);
    }
    json.set("slices", Json.array(report.slices(), JsonReport::slice));
    if (report.command().equals("status")) {
      json.set("jobs", Json.array(report.jobs(), JsonReport::job));
    } else if (!report.parts().isEmpty()) {
      json.set(
          "jobs",
          Json.array(
              report.parts(),
              job ->
                  ended(job).put("file", job.file()).put("summary", TerminalReport.lineOf(job))));
    }
    json.set("columns", Json.array(report.columns().all(), JsonReport::column));
    json.set("regions", Json.array(report.regions(), JsonReport::region));
    json.set("keys", Json.array(report.keys(), JsonReport::key));
    putSeconds(json.putObject("seconds"), report.seconds());
    putSeconds(json.putObject("start_up_seconds"), report.startUp());
    json.set("notes", Json.texts(report.notes()));
    json.set("problems", Json.array(report.problems(), JsonReport::problem));
    return json;
  }

  private static void putSeconds(ObjectNode json, Map<String, Double> seconds) {
    seconds.forEach((name, taken) -> json.put(name, Math.round(taken * 1000) / 1000.0));
  }

  private static ObjectNode putCounts(ObjectNode json, Counts counts) {
    counts.byName().forEach(json::put);
    return json.put("checksum", counts.checksumInHex());
  }

  private static ObjectNode slice(SliceResult slice) {
    return putCounts(
        Json.object()
            .put("slice", slice.slice().toString())
            .put("state", slice.state().id())
            .put("detail", slice.detail())
            .put("timestamp", slice.timestamp()),
        slice.counts());
  }

  private static JsonNode job(JobStatus job) {
    ObjectNode json =
        Json.object()
            .put("job", job.name())
            .put("table", job.table())
            .put("file", job.file())
            .put("inspected", job.wasInspected())
            .put("needs_attention", job.needsAttention())
            .putNull("newest");
    job.newest()
        .ifPresent(
            newest ->
                json.set(
                    "newest",
                    slice(newest)
                        .put(
                            "age_seconds",
                            Duration.between(job.endOf(newest), job.checkedAt()).toSeconds())));
    ObjectNode states = json.putObject("states");
    job.countsByState().forEach((state, count) -> states.put(state.id(), count));
    json.set("alerts", Json.array(job.alerts(), JsonReport::alert));
    return json.set("problems", Json.array(job.problems(), JsonReport::problem));
  }

  private static JsonNode alert(Alert alert) {
    ObjectNode json =
        Json.object()
            .put("reason", alert.reason().id())
            .put("slices", alert.sliceCount())
            .put("message", alert.explanation());
    json.set(
        "ranges",
        Json.array(
            alert.spans(),
            span ->
                Json.object()
                    .put("from", span.first().toString())
                    .put("to", span.last().toString())));
    return json.set("commands", Json.texts(alert.commands()));
  }

  private static JsonNode column(ColumnShare share) {
    return Json.object()
        .put("column", share.column())
        .put("percent_with_value", share.now())
        .put("percent_before", share.before());
  }

  private static JsonNode region(RegionResult region) {
    return Json.object()
        .put("start", region.start())
        .put("rows", region.rows())
        .put("bytes", region.bytes())
        .put("files", region.files());
  }

  private static JsonNode key(KeyAnatomy key) {
    return Json.object()
        .put("key", key.key())
        .set(
            "parts",
            Json.array(
                key.parts(),
                part -> Json.object().put("label", part.label()).put("bytes", part.bytes())));
  }

  private static JsonNode problem(Problem problem) {
    return Json.object()
        .put("code", problem.code().name())
        .put("message", problem.message())
        .put("advice", problem.advice());
  }
}
