package io.saltload.command;

import io.saltload.exclusion.DigestSet;
import io.saltload.exclusion.Identity;
import io.saltload.exclusion.ListedRows;
import io.saltload.exclusion.RowTest;
import io.saltload.hbase.ListedScan;
import io.saltload.hbase.RowRemoval;
import io.saltload.job.BoundJob;
import io.saltload.job.Slice;
import io.saltload.ledger.History;
import io.saltload.ledger.JobList;
import io.saltload.ledger.JobRecord;
import io.saltload.ledger.Lease;
import io.saltload.ledger.RunFiles;
import io.saltload.merge.ColumnName;
import io.saltload.merge.PriorLoad;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.Request;
import io.saltload.plan.Waiver;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.apache.hbase.thirdparty.com.google.common.collect.Sets;
import org.jspecify.annotations.Nullable;

/**
 * The listed rows of a job's table and indexes, as scans have found them.
 *
 * @param enabledAt by table, from before the scans
 */
record ListedInTables(
    JobServices services,
    Part main,
    List<Part> indexes,
    Eraser.Tests tests,
    Map<String, Long> enabledAt) {
  private record Part(String table, Eraser.Found found, RowRemoval removal) {}

  static ListedInTables find(
      JobServices services, TableAudit.Result audit, ListedRows listed, StoredFiles files)
      throws IOException {
    Map<String, Long> enabledAt = Exclusions.enabledAt(services);
    RowTest test = listed.inTable();
    if (!test.needsCells()) {
      test = test.sparing(ofOtherJobs(services, audit.record(), test, files));
    }
    Map<ColumnName, Long> reach =
        new HashMap<>(Maps.filterValues(audit.record().formerColumns(), until -> until > 0));
    audit.record().columns().forEach(column -> reach.put(column, Long.MAX_VALUE));
    for (RunFiles list : audit.history().keyLists().filter(RunFiles::adopted).toList()) {
      services
          .folders()
          .unmappedColumnsIn(list.folder())
          .forEach(column -> reach.merge(column, list.timestamp(), Math::max));
    }
    Part main = scan(services, null, test, reach);
    List<Part> indexes = new ArrayList<>();
    Map<String, RowTest> tests = new TreeMap<>();
    for (Map.Entry<String, ListedRows.InIndex> index : listed.indexes().entrySet()) {
      Identity inMainTable = index.getValue().inMainTable();
      RowTest own =
          new RowTest(
              index.getValue().own(),
              inMainTable == null ? listed.values() : main.found().wholeRows(inMainTable));
      TargetReads table = Objects.requireNonNull(services.indexes().get(index.getKey()));
      // Until the job has written to it, the table's rows are not the job's.
      List<ColumnName> columns =
          audit.record().indexes().containsKey(index.getKey())
                  || audit.history().definition() == null
              ? IndexProbes.allColumns(table.inspect())
              : List.of();
      Part part = scan(services, index.getKey(), own, Maps.toMap(columns, any -> Long.MAX_VALUE));
      indexes.add(part);
      tests.put(index.getKey(), knowing(own, part));
    }
    for (String left : Sets.difference(audit.record().indexes().keySet(), tests.keySet())) {
      services
          .log()
          .note(
              "The index %s has left the job file, so its rows were not erased. Drop that table."
                  .formatted(left));
    }
    RowTest ofKeys = knowing(test, main);
    List<RunFiles> begun =
        audit.history().listsOf(JobList.Kind.BEING_ERASED).stream()
            .filter(files.readable())
            .toList();
    if (!begun.isEmpty()) {
      // A row that an earlier erase did not reach may have left the list since.
      ofKeys =
          ofKeys.knowing(services.data().eraser().absentAmong(begun, List.copyOf(reach.keySet())));
    }
    Map<String, Set<String>> needed =
        audit
            .history()
            .keyLists()
            .collect(
                Collectors.groupingBy(
                    RunFiles::folder, Collectors.mapping(RunFiles::slice, Collectors.toSet())));
    return new ListedInTables(
        services, main, indexes, new Eraser.Tests(ofKeys, tests, needed), enabledAt);
  }

  private static Part scan(
      JobServices services, @Nullable String index, RowTest test, Map<ColumnName, Long> reach)
      throws IOException {
    String table = index == null ? services.job().target().table() : index;
    services.log().phase("scan", table + " for listed rows");
    return new Part(
        table,
        services.data().eraser().find(index, test, List.copyOf(reach.keySet())),
        new RowRemoval(reach, test.needsCells()));
  }

  private static RowTest knowing(RowTest test, Part part) throws IOException {
    return test.needsCells() ? test.knowing(part.found().wholeRows(null)) : test;
  }

  /** Another job's key can look like a listed one, as that of shop 7 does beside user 7. */
  private static DigestSet ofOtherJobs(
      JobServices services, JobRecord own, RowTest test, StoredFiles files) throws IOException {
    Neighbours neighbours = new Neighbours(services, own);
    BoundJob bound = BoundJob.bind(services.job(), own.schema());
    Set<String> alike = neighbours.namesOf(theirs -> theirs.hasKeyOf(bound));
    List<BatchPlan.PriorKeys> lists =
        neighbours.ofAll(PriorLoad.Role.LEFT_OUT).stream()
            .filter(other -> !alike.contains(other.job()))
            .flatMap(other -> other.lists().stream())
            .toList();
    files
        .damageTo(lists)
        .ifPresent(
            lost -> {
              throw new Failure(
                  ErrorCode.CANNOT_ERASE,
                  "The job %s writes the same columns under another key, and without its key lists its rows could be erased too: %s."
                      .formatted(lost.getKey().job(), lost.getValue()),
                  "Run as a user who may read that job's work_dir. If its key lists are gone, run `adopt` for that job first.");
            });
    return lists.isEmpty()
        ? DigestSet.EMPTY
        : services
            .data()
            .eraser()
            .listedAmong(lists.stream().map(BatchPlan.PriorKeys::files).toList(), test);
  }

  long rows() {
    return main.found().counts().listed();
  }

  /** The indexes that have listed rows. */
  Set<String> touchedIndexes() {
    return indexes.stream()
        .filter(index -> index.found().counts().listed() > 0)
        .map(Part::table)
        .collect(Collectors.toSet());
  }

  long indexRows() {
    return indexes.stream().mapToLong(index -> index.found().counts().listed()).sum();
  }

  void requireFew(Request request) {
    long all = main.found().counts().all();
    double most = services.job().checks().maxShrinkPercent();
    if (rows() * 100.0 > most * all && !request.accepts(Waiver.SHRINK)) {
      throw new Failure(
          ErrorCode.SHRUNK,
          "The list has %,d of the %s in %s, which is more than checks.max_shrink (%.0f%%) allows."
              .formatted(rows(), Printable.count(all, "row"), main.table(), most),
          "Check the list. If it is right, pass --accept shrink.");
    }
  }

  /** Where a cell tells whose row it is, only this list finds its keys once the row is gone. */
  History withKeysListed(History history, Lease lease, TableAudit audit) throws IOException {
    if (!tests.main().needsCells() || rows() == 0) {
      return history;
    }
    long now = lease.reserve(0, 1);
    String folder = new Commit(services, lease, audit).newFolder(now);
    RunFiles list = RunFiles.written(Slice.WHOLE.toString(), now, folder);
    main.found().listKeys(list);
    return lease.record(
        history, history.edit().add(new JobList(JobList.Kind.BEING_ERASED, list)).done());
  }

  /** The main table comes last, since its rows may be what leads to those of an index. */
  void remove(Lease lease) throws IOException {
    for (Part part : Iterables.concat(indexes, List.of(main))) {
      if (part.found().counts().listed() > 0) {
        services
            .log()
            .phase(
                "erase",
                Printable.count(part.found().counts().listed(), "row") + " of " + part.table());
        services.log().tableChanging(true);
        try {
          part.found().remove(part.removal(), lease);
        } catch (Exception e) {
          throw Commit.interrupted("The erase in " + part.table(), e);
        }
      }
    }
    services.log().tableSettled();
  }

  /** An index is the job's alone, so a key that does not fit was made under an earlier mapping. */
  List<Problem> problems(Request request) {
    List<Problem> problems = new ArrayList<>();
    for (Part part : Iterables.concat(List.of(main), indexes)) {
      ListedScan.RowCounts counts = part.found().counts();
      long unknown = counts.unknown() + (part.equals(main) ? 0 : counts.foreign());
      if (unknown > 0) {
        problems.add(
            new Problem(
                ErrorCode.CANNOT_ERASE,
                "In %s of %s, the columns of source.exclude are not stored as the job file says, so nothing tells whether they are listed."
                    .formatted(Printable.count(unknown, "row"), part.table()),
                "Load or unload the stale slices, and let `verify` find cells that others wrote. Then run this again: "
                    + request.suggest().command("erase")));
      }
    }
    if (main.found().counts().foreign() > 0) {
      services
          .log()
          .note(
              Printable.count(main.found().counts().foreign(), "row")
                  + " in the job's columns cannot be the job's by their keys, and were left alone.");
    }
    return problems;
  }
}
