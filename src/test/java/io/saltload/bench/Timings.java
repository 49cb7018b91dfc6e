package io.saltload.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One table of results. Its first line is what the others are compared with. */
final class Timings {
  private final Map<String, Line> lines = new LinkedHashMap<>();

  private record Line(List<Double> whole, List<Double> startUp) {
    double net() {
      return median(whole) - median(startUp);
    }
  }

  /** {@code startUp} is the time of the same command on few rows. */
  void add(String label, double whole, double startUp) {
    Line line = lines.computeIfAbsent(label, any -> new Line(new ArrayList<>(), new ArrayList<>()));
    line.whole().add(whole);
    line.startUp().add(startUp);
    System.err.printf(Locale.ROOT, "%s: %.1f s, start-up %.1f s%n", label, whole, startUp);
  }

  void print(String title) {
    String format = "%-38s %4s %20s %20s %6s %11s %9s%n";
    System.out.printf("%n%s%n", title);
    System.out.printf(
        format,
        "median (range)",
        "runs",
        "whole s",
        "start-up s",
        "net s",
        "whole ratio",
        "net ratio");
    Line first = lines.values().iterator().next();
    lines.forEach(
        (label, line) ->
            System.out.printf(
                format,
                label,
                line.whole().size(),
                withRange(line.whole()),
                withRange(line.startUp()),
                String.format(Locale.ROOT, "%.1f", line.net()),
                String.format(Locale.ROOT, "%.2f", median(line.whole()) / median(first.whole())),
                String.format(Locale.ROOT, "%.2f", line.net() / first.net())));
  }

  private static String withRange(List<Double> seconds) {
    return String.format(
        Locale.ROOT,
        "%.1f (%.1f-%.1f)",
        median(seconds),
        Collections.min(seconds),
        Collections.max(seconds));
  }

  private static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
