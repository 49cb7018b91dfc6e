package io.saltload.command;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.JobRecord;
import io.saltload.ledger.LedgerAccess;
import io.saltload.ledger.Probes;
import io.saltload.ledger.State;
import io.saltload.ledger.Trail;
import io.saltload.merge.ColumnName;
import io.saltload.merge.Lifetimes;
import io.saltload.merge.Tallies;
import io.saltload.merge.VisibleCells;
import io.saltload.plan.AuditPolicy;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.TableEvidence;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Keeps probes in a job's index tables. A slice is lost if any one of its tables has lost it. */
record IndexProbes(JobServices services) {
  /** An index is the job's alone, so every column of its table counts. */
  static List<ColumnName> allColumns(Lifetimes table) {
    return ColumnName.allIn(table.families());
  }

  /** The indexes that loads have written to. */
  private Map<String, TargetReads> inUse(History history) {
    Map<String, TargetReads> tables = new TreeMap<>(services.indexes());
    JobRecord stored = history.definition();
    tables.keySet().removeIf(table -> stored == null || !stored.indexes().containsKey(table));
    return tables;
  }

  History afterProbing(History history, List<Slice> slices, LedgerAccess access)
      throws IOException {
    AuditPolicy policy = services.policy().audit();
    History after = history;
    for (Map.Entry<String, TargetReads> index : inUse(history).entrySet()) {
      Map<Entry, Probes> probes = new LinkedHashMap<>();
      for (Entry entry : policy.holdersOf(after, slices)) {
        if (entry.isWhole()) {
          probes.put(
              entry,
              after
                  .trail(policy.scopeOf(entry.slice()))
                  .indexes()
                  .getOrDefault(index.getKey(), Probes.NONE));
        }
      }
      TargetReads table = index.getValue();
      Lifetimes lifetimes = table.inspect();
      List<ColumnName> columns = allColumns(lifetimes);
      TableEvidence evidence =
          new TableEvidence(
              false,
              look(table, probes.values(), columns),
              lifetimes,
              columns,
              access.now(),
              list -> true,
              new TableLooks(table, columns));
      History.Draft draft = after.edit();
      for (Map.Entry<Entry, Probes> probed : probes.entrySet()) {
        Entry entry = probed.getKey();
        Slice scope = policy.scopeOf(entry.slice());
        if (evidence.showsLoss(entry, Trail.NONE.with(probed.getValue()))
            || mayHaveRegained(probed.getValue(), evidence)) {
          draft
              .put(entry.in(State.Is.LOST).withoutSavedRows())
              .put(scope, after.trail(scope).withoutUndo());
        }
      }
      after = draft.done();
    }
    return after;
  }

  /** A write that left no index row has no cell whose absence would show a restore. */
  private static boolean mayHaveRegained(Probes probes, TableEvidence evidence) {
    return probes.present().isEmpty()
        && probes.enabledAt() != 0
        && probes.enabledAt() != evidence.table().enabledAt();
  }

  /** For a write that has finished. */
  History settled(History history, BatchPlan plan, Tallies tallies) throws IOException {
    Map<Slice, Map<String, Probes>> byScope = new HashMap<>();
    plan.slices()
        .forEach(slice -> byScope.put(services.policy().audit().scopeOf(slice), new TreeMap<>()));
    for (Map.Entry<String, Tallies> index : tallies.indexes().entrySet()) {
      Map<Slice, Probes> expected = new HashMap<>();
      for (int at = 0; at < plan.slices().size(); at++) {
        Slice scope = services.policy().audit().scopeOf(plan.slices().get(at));
        expected.put(
            scope,
            history
                .trail(scope)
                .indexes()
                .getOrDefault(index.getKey(), Probes.NONE)
                .expecting(
                    index.getValue().of(at).sample().stream().limit(Probes.PER_LOAD).toList()));
      }
      TargetReads table = Objects.requireNonNull(services.indexes().get(index.getKey()));
      long enabledAt = table.enabledAt();
      VisibleCells cells = look(table, expected.values(), allColumns(table.inspect()));
      expected.forEach(
          (scope, probes) -> {
            Probes seen = probes.settle(plan.firstTimestamp(), cells);
            Objects.requireNonNull(byScope.get(scope))
                .put(
                    index.getKey(),
                    new Probes(seen.present(), seen.pending(), seen.absent(), enabledAt));
          });
    }
    History.Draft draft = history.edit();
    byScope.forEach(
        (scope, indexes) -> {
          // A slice that was retired has no entry, and gets no trail.
          if (scope.equals(Slice.WHOLE) || history.get(scope) != null) {
            draft.put(scope, history.trail(scope).withIndexes(indexes));
          }
        });
    return draft.done();
  }

  boolean showAnyAt(History history, long timestamp) throws IOException {
    for (TargetReads table : inUse(history).values()) {
      if (table.anyCellAt(allColumns(table.inspect()), timestamp).isPresent()) {
        return true;
      }
    }
    return false;
  }

  private static VisibleCells look(
      TargetReads table, Collection<Probes> probes, List<ColumnName> columns) throws IOException {
    return table.look(probes.stream().flatMap(some -> some.all().stream()).toList(), columns);
  }
}
