package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.model.World.Outcome;
import io.saltload.model.World.Stored;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Holds what {@code run}, {@code verify} and {@code status --check} say of a day against the cells.
 */
final class Inspector {
  private final ModelJob job;
  private final Oracle oracle;
  private final Bystanders bystanders;
  private final CellComparison exact;
  private final boolean isAlone;

  /** The days whose last write is known to have been a complete load. */
  private final Set<Integer> loaded = new HashSet<>();

  /** Whether the job's last command was a load that succeeded, and nothing has happened since. */
  private int justLoaded;

  /** {@code isAlone} unless another job may have some of the same keys. */
  Inspector(ModelJob job, World world, Oracle oracle, Bystanders bystanders, boolean isAlone) {
    this.bystanders = bystanders;
    this.job = job;
    this.oracle = oracle;
    this.isAlone = isAlone;
    exact = new CellComparison(world, Set.of(), cell -> false);
  }

  void somethingHappened() {
    justLoaded = 0;
  }

  /** With {@code undisturbed}, nothing else ran meanwhile. */
  void observe(
      Invocation command, Outcome outcome, boolean undisturbed, Map<String, Stored> table) {
    int day = command.to();
    if (command.is("verify") && undisturbed) {
      judgeVerify(day, outcome, table);
    } else if (command.is("status") && undisturbed) {
      judgeStatus(command, outcome, table);
    } else if (!List.of("verify", "status", "plan").contains(command.name())) {
      loaded.removeIf(
          other ->
              !job.is("separate")
                  || job.retainedDays > 0
                  || day == 0
                  || (other >= command.from() && other <= day));
      justLoaded = 0;
      if (command.is("run") && outcome.exit() == 0 && undisturbed) {
        // Whatever others wrote there before, a load's own cells show.
        Map<String, String> expected = expected(day);
        boolean retired =
            job.retainedDays > 0 && table.keySet().stream().noneMatch(cell -> job.isOf(day, cell));
        Predicate<String> healed =
            cell ->
                command.has("--rewrite")
                    || table.containsKey(cell)
                    || !bystanders.isBlindSpot(job, cell);
        exact.compare(
            expected,
            table,
            healed.and(cell -> expected.containsKey(cell) || isNull(day, cell)),
            retired);
        loaded.add(day);
        justLoaded = day;
      }
    }
  }

  /** Whether the cell's column is NULL in a row that the day loads. */
  private boolean isNull(int day, String cell) {
    return job.sourceOf(day).rows().stream()
        .filter(row -> !row.oversized() && (row.deletes() || !job.keepsNulls))
        .anyMatch(
            row ->
                cell.startsWith(job.rowKey(row.key(), day) + " " + job.family + ":")
                    && job.maps(cell));
  }

  private void judgeVerify(int day, Outcome outcome, Map<String, Stored> table) {
    if (outcome.exit() != 0 && !outcome.code().equals("DIFFERENCES")) {
      return;
    }
    Map<String, String> expected = expected(day);
    boolean ownsRows = (job.is("snapshots") || job.dayInKey) && isAlone;
    Predicate<String> scope = compared(day).and(cell -> ownsRows || expected.containsKey(cell));

    if (outcome.exit() == 0) {
      // A later day may have replaced this one, or some of its rows.
      if (job.is("separate")
          || day == ModelJob.DAYS
          || loaded.contains(day) && !oracle.wasGivenAfter(day)) {
        assertThat(exact.mismatches(expected, table, scope, oracle.mayHaveExpired(day)))
            .as("differences that verify missed")
            .isEmpty();
      }
    } else if (day == justLoaded && isAlone) {
      assertThat(exact.mismatches(expected, table, cell -> job.isOf(day, cell), false))
          .as("differences that verify reported")
          .isNotEmpty();
    }
  }

  private void judgeStatus(Invocation command, Outcome outcome, Map<String, Stored> table) {
    if (command.to() == justLoaded && justLoaded > 0 && job.retainedDays == 0) {
      assertThat(outcome.exit()).as("status after a load: %s", outcome.advice()).isNotEqualTo(3);
    }
    for (int day : loaded) {
      if (outcome.exit() == 0
          && (command.to() == 0 || command.to() == day)
          && job.sourceOf(day) != null) {
        Map<String, String> expected = expected(day);
        Predicate<String> scope =
            compared(day).and(cell -> !job.is("changes") || expected.containsKey(cell));
        assertThat(oracle.comparison.mismatches(expected, table, scope, oracle.mayHaveExpired(1)))
            .as("differences that status missed")
            .isEmpty();
      }
    }
  }

  private Map<String, String> expected(int day) {
    Map<String, String> cells = new TreeMap<>();
    job.layOver(cells, day, new ModelJob.Content(job.sourceOf(day), job.mapping));
    return cells;
  }

  private Predicate<String> compared(int day) {
    List<String> rejected =
        job.sourceOf(day).rows().stream()
            .filter(ModelJob.Row::oversized)
            .map(row -> job.rowKey(row.key(), day))
            .toList();
    return cell ->
        job.isOf(day, cell) && job.maps(cell) && !rejected.contains(ModelJob.keyOf(cell));
  }
}
