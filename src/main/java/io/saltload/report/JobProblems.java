package io.saltload.report;

import io.saltload.problem.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The problems with which a command of many jobs ends. The first decides the exit code. */
public final class JobProblems {
  private JobProblems() {}

  /** Those that need a person come first, since a retry of the command would not help with them. */
  public static List<Problem> of(Report whole) {
    // When a cluster is down, all jobs have the same problem.
    Map<Problem, List<String>> sufferers = new LinkedHashMap<>();
    for (Report job : whole.parts()) {
      job.problems()
          .forEach(
              problem ->
                  sufferers.computeIfAbsent(problem, any -> new ArrayList<>()).add(job.name()));
    }
    return sufferers.entrySet().stream()
        .map(
            some ->
                whole.parts().size() == 1
                    ? some.getKey()
                    : new Problem(
                        some.getKey().code(),
                        Wording.some(some.getValue()) + ": " + some.getKey().message(),
                        some.getKey().advice()))
        .sorted(Comparator.comparing(problem -> problem.code().exitStatus().retryable()))
        .toList();
  }
}
