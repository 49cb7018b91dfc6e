package io.saltload.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import io.saltload.command.KeyAnatomy;
import io.saltload.job.Slice;
import io.saltload.merge.Counts;
import io.saltload.plan.ColumnShare;
import io.saltload.plan.SliceResult;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The report as one page with no scripts and no other files. Every value is escaped. */
public final class HtmlReport {
  private static final int MOST_BARS = 64;

  private HtmlReport() {}

  public static byte[] of(Report report) throws IOException {
    Map<String, Object> model = model(report);
    boolean status = report.command().equals("status");
    if (status) {
      model.putAll(StatusPage.model(report));
    }
    try (Reader page = template(status ? "status" : "report")) {
      return Mustache.compiler()
          .emptyStringIsFalse(true)
          .withFormatter(HtmlReport::visible)
          .withLoader(HtmlReport::template)
          .compile(page)
          .execute(model)
          .getBytes(UTF_8);
    }
  }

  private static Reader template(String name) {
    return new InputStreamReader(HtmlReport.class.getResourceAsStream(name + ".html"), UTF_8);
  }

  private static String visible(Object value) {
    return value.toString().lines().map(Printable::text).collect(Collectors.joining("\n"));
  }

  private static Map<String, Object> model(Report report) {
    Map<String, Object> model = new HashMap<>();
    model.put("command", report.command());
    model.put("job", report.job());
    model.put("table", report.table());
    model.put("failed", !report.problems().isEmpty());
    model.put("outcome", TerminalReport.outcome(report));
    model.put("summary", report.summary());
    model.put("problems", problems(report.problems()));
    model.put(
        "parts",
        report.parts().stream()
            .map(
                job ->
                    Map.of(
                        "name",
                        job.name(),
                        "where",
                        job.table(),
                        "bad",
                        !job.problems().isEmpty(),
                        "line",
                        TerminalReport.lineOf(job)))
            .toList());
    model.put("notes", report.notes());
    model.put("figures", figures(report));
    model.put("keys", report.keys().stream().map(HtmlReport::key).toList());
    model.put("createdTable", report.createdTable());
    model.put("changes", changeBars(report.counts()));
    model.put("columnsTitle", report.columns().title(MOST_BARS));
    model.put(
        "columns", report.columns().shown(MOST_BARS).stream().map(HtmlReport::columnBar).toList());
    model.put("regionsTitle", RegionBars.title(report.regions(), MOST_BARS));
    model.put("regions", regionBars(report));
    model.put("phases", phaseBars(report.seconds()));
    model.put("startUp", phaseBars(report.startUp()));
    model.put("grid", report.slices().isEmpty() ? List.of() : grid(report.slices()));
    return model;
  }

  static List<Map<String, String>> problems(List<Problem> problems) {
    return problems.stream()
        .map(p -> Map.of("code", p.code().name(), "message", p.message(), "advice", p.advice()))
        .toList();
  }

  private static Map<String, Object> key(KeyAnatomy key) {
    return Map.of(
        "key",
        key.key(),
        "parts",
        key.parts().stream()
            .map(part -> Map.of("label", part.label(), "bytes", part.bytes()))
            .toList());
  }

  private static List<Map<String, String>> figures(Report report) {
    Map<String, Long> counts = new LinkedHashMap<>();
    String loaded =
        Map.of("verify", "rows compared", "plan", "rows to load", "adopt", "rows found")
            .getOrDefault(report.command(), "rows loaded");
    report
        .counts()
        .byName()
        .forEach((name, count) -> counts.put(name.equals("rows_loaded") ? loaded : name, count));
    counts.put("files", (long) report.files());
    counts.putAll(report.figures());
    return counts.entrySet().stream()
        .map(
            count ->
                Map.of(
                    "name", count.getKey().replace('_', ' '),
                    "value", Units.number(count.getValue())))
        .filter(count -> !"0".equals(count.get("value")) || "rows read".equals(count.get("name")))
        .toList();
  }

  private static List<Map<String, String>> changeBars(Counts counts) {
    Map<String, Long> rows = counts.changes().byName();
    if (!rows.isEmpty()) {
      rows.put("rows_removed", counts.rowsRemoved());
    }
    double all = counts.rowsLoaded() + counts.rowsRemoved();
    return rows.entrySet().stream()
        .map(
            kind ->
                bar(
                    kind.getKey().replace("rows_", ""),
                    kind.getValue() / all,
                    Units.number(kind.getValue()),
                    ColumnShare.text(100 * kind.getValue() / all)))
        .toList();
  }

  private static Map<String, String> columnBar(ColumnShare share) {
    Map<String, String> bar =
        new HashMap<>(
            bar(
                share.column(),
                share.now() / 100,
                ColumnShare.text(share.now()),
                ColumnShares.before(share)));
    bar.put(
        "before", share.before() == null ? "" : String.format(Locale.ROOT, "%.1f", share.before()));
    return bar;
  }

  private static List<Map<String, String>> regionBars(Report report) {
    return RegionBars.of(report.regions(), MOST_BARS).stream()
        .map(b -> bar(b.label(), b.share(), Units.number(b.rows()), Units.bytes(b.bytes())))
        .toList();
  }

  private static List<Map<String, String>> phaseBars(Map<String, Double> seconds) {
    double longest = seconds.values().stream().reduce(0.001, Math::max);
    return seconds.entrySet().stream()
        .map(p -> bar(p.getKey(), p.getValue() / longest, Units.seconds(p.getValue()), ""))
        .toList();
  }

  private static Map<String, String> bar(String label, double share, String value, String more) {
    String percent = String.format(Locale.ROOT, "%.1f", 100 * share);
    return Map.of("label", label, "percent", percent, "value", value, "more", more);
  }

  private static Map<String, Object> grid(List<SliceResult> slices) {
    SliceGrid grid = SliceGrid.of(slices);
    return Map.of(
        "dated", !slices.get(0).slice().equals(Slice.WHOLE),
        "columns", grid.columns(),
        "rows",
            grid.rows().entrySet().stream()
                .map(
                    row ->
                        Map.of(
                            "label", row.getKey(),
                            "cells", row.getValue().stream().map(HtmlReport::cell).toList()))
                .toList(),
        "legend", legend(slices));
  }

  static List<Map<String, Object>> legend(List<SliceResult> slices) {
    return slices.stream()
        .map(SliceResult::state)
        .distinct()
        .sorted()
        .map(s -> Map.<String, Object>of("id", s.id(), "symbol", s.symbol(), "name", s))
        .toList();
  }

  static Map<String, Object> cell(@Nullable SliceResult slice) {
    if (slice == null) {
      return Map.of("id", "outside", "symbol", "", "title", "");
    }
    long rows = slice.counts().rowsLoaded();
    String title =
        "%s: %s%s %s"
            .formatted(
                slice.slice(),
                slice.state(),
                rows > 0 ? ", " + Printable.count(rows, "row") : "",
                slice.detail());
    return Map.of(
        "id", slice.state().id(), "symbol", slice.state().symbol(), "title", title.strip());
  }
}
