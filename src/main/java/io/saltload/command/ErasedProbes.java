package io.saltload.command;

import io.saltload.exclusion.RowTest;
import io.saltload.job.Slice;
import io.saltload.ledger.History;
import io.saltload.ledger.Probes;
import io.saltload.ledger.Trail;
import io.saltload.merge.ColumnName;
import io.saltload.merge.Probe;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Takes listed rows out of the probes, whose keys are in the ledger and whose cells are about to
 * go.
 */
final class ErasedProbes {
  private final JobServices services;
  private final Eraser.Tests tests;
  private final List<ColumnName> columns;

  /** By scope, the time of the cells that were probed where none of those is left. */
  private final Map<Slice, Long> emptied = new TreeMap<>();

  ErasedProbes(JobServices services, Eraser.Tests tests, List<ColumnName> columns) {
    this.services = services;
    this.tests = tests;
    this.columns = columns;
  }

  /**
   * An index that loses rows keeps only a time, since no probe would show that they are back.
   *
   * @param untold indexes in which nothing can tell a listed row that a restore has brought back.
   *     They keep the time of the slice's load, so that any restore since then is a loss
   */
  History without(History history, Set<String> touchedIndexes, Set<String> untold)
      throws IOException {
    Map<String, Long> enabledAt = Exclusions.enabledAt(services);
    long ofMain = enabledAt.getOrDefault(services.job().target().table(), 0L);
    History.Draft draft = history.edit();
    history
        .trails()
        .forEach(
            (scope, trail) -> {
              Probes rest = without(trail.probes(), tests.main(), ofMain);
              trail.probes().present().stream()
                  .filter(
                      probe ->
                          rest.present().isEmpty()
                              && trail.probes().absent().stream()
                                  .allMatch(gone -> gone.timestamp() < probe.timestamp()))
                  .findFirst()
                  .ifPresent(probe -> emptied.put(scope, probe.timestamp()));
              // Nothing can read the keys of an index that has left the job, and nothing looks at
              // its probes.
              Map<String, Probes> indexes = new TreeMap<>();
              trail
                  .indexes()
                  .forEach(
                      (table, probes) -> {
                        RowTest test = tests.indexes().get(table);
                        long now = enabledAt.getOrDefault(table, 0L);
                        if (untold.contains(table)) {
                          indexes.put(table, Probes.ofTime(probes.enabledAt()));
                        } else if (touchedIndexes.contains(table)) {
                          indexes.put(table, Probes.ofTime(now));
                        } else if (test != null) {
                          indexes.put(table, without(probes, test, now));
                        }
                      });
              draft.put(scope, trail.with(rest).withIndexes(indexes));
            });
    return draft.done();
  }

  /** Of a row that has left the table, only its key can tell that it was not listed. */
  private Probes without(Probes probes, RowTest test, long enabledAt) {
    Predicate<Probe> isListed = probe -> test.isListed(probe.key());
    return probes.without(
        isListed,
        tests.main().needsCells() || test.needsCells() ? any -> true : isListed,
        enabledAt);
  }

  /** Once the listed rows are gone, any other cell of the same load will do. */
  History replaced(History history) throws IOException {
    History.Draft draft = history.edit();
    for (Map.Entry<Slice, Long> scope : emptied.entrySet()) {
      Trail trail = history.trail(scope.getKey());
      services
          .table()
          .anyCellAt(columns, scope.getValue())
          .ifPresent(
              cell ->
                  draft.put(
                      scope.getKey(),
                      trail.with(
                          new Probes(
                              List.of(cell), List.of(), List.of(), trail.probes().enabledAt()))));
    }
    return draft.done();
  }
}
