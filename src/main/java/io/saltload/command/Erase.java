package io.saltload.command;

import io.saltload.exclusion.ListedRows;
import io.saltload.hbase.KeylessErrors;
import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.JobRecord;
import io.saltload.ledger.Lease;
import io.saltload.ledger.LedgerAccess;
import io.saltload.ledger.Load;
import io.saltload.plan.JobDefinition;
import io.saltload.plan.Redefinition;
import io.saltload.plan.Request;
import io.saltload.problem.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Removes the listed rows from a job's tables, files and ledger. Each step can be repeated, and
 * none removes what a later one needs to find its own share, so the same command finishes after a
 * kill.
 */
public final class Erase {
  private final JobServices services;
  private final JobDefinition definition;
  private final Request request;
  private final @Nullable Lease lease;
  private final LedgerAccess access;

  /**
   * @param tables those of the job's that exist
   * @param rows the listed rows of the main table
   * @param entries of key lists and saved rows. A dry run does not count them
   * @param problems what is left, and has to be seen to
   */
  public record Result(
      Set<String> tables,
      long values,
      long rows,
      long indexRows,
      long folders,
      long entries,
      long rejectedRows,
      List<Problem> problems) {}

  private Erase(
      JobServices services, JobDefinition definition, Request request, @Nullable Lease lease) {
    this.services = services;
    this.definition = definition;
    this.request = request;
    this.lease = lease;
    access = lease == null ? services.readOnly() : lease;
  }

  /** For a job that has {@code source.exclude}. */
  public static Result job(JobServices services, Request request, boolean dryRun)
      throws IOException {
    services.log().prepared("job");
    services.table().inspect();
    JobRecord stored = services.ledger().definition();
    Redefinition.requireSameVariables(stored, services.job(), request);
    services.log().prepared("hbase");
    JobDefinition definition = Exclusions.define(services, stored);
    services.data().start();
    services.log().prepared("spark");
    try {
      return dryRun
          ? new Erase(services, definition, request, null).run()
          : services
              .leases()
              .holding(
                  Slice.WHOLE,
                  Slice.WHOLE,
                  true,
                  lease -> new Erase(services, definition, request, lease).run());
    } catch (IOException e) {
      throw KeylessErrors.of(e);
    }
  }

  private Result run() throws IOException {
    StoredFiles stored = new StoredFiles(services.folders(), request, true);
    TableAudit audit = new TableAudit(services, access, definition, stored);
    List<Slice> slices = List.copyOf(services.ledger().whole().entries().keySet());
    TableAudit.Result found = audit.whole(slices);
    Exclusions exclusions = new Exclusions(services, request);
    ListedRows listed = Objects.requireNonNull(exclusions.read(definition.stored()));
    History admitted = exclusions.admit(found.history());
    if (services.policy().audit().ownsKeys()) {
      admitted = LatePuts.withoutKeyLists(admitted);
    }
    ListedInTables tables = ListedInTables.find(services, found.with(admitted), listed, stored);
    tables.requireFew(request);

    ErasedProbes probes = new ErasedProbes(services, tables.tests(), found.columns());
    // Until the key lists agree with the table again, no load may take a row in them to be there.
    History begun = withBasis(admitted.with(admitted.erasure().inDoubt()), null);
    begun = probes.without(begun, tables.touchedIndexes(), listed.indexesWithoutItsColumns());
    History history =
        access.record(
            found.history(), new IndexProbes(services).afterProbing(begun, slices, access));
    // The tables go first: no load would replace or remove a row that its key list lacks.
    if (lease != null) {
      history = tables.withKeysListed(history, lease, audit);
      tables.remove(lease);
    }
    ListedInFiles files = new ListedInFiles(services, lease, audit, request);
    history = files.clean(history, tables.tests(), stored.readable());
    long rejected = services.folders().dropRejectedRows(listed.amongRejected(), lease == null);

    List<Problem> problems =
        new ArrayList<>(
            new UnerasableSlices(history, listed, services.policy().audit(), request).problems());
    // A load under the list of the last proof has no listed row to deliver.
    if (listed.values().size() > 0
        && !found.history().erasure().cleanOf().equals(listed.version())) {
      LatePuts.stillToCome(history, services.policy().audit(), request).ifPresent(problems::add);
    }
    problems.addAll(tables.problems(request));
    problems.addAll(files.problems());
    if (lease != null) {
      audit.requireNoLossSince(found.with(history), slices);
      lease.dropOldCells(history);
      History done = probes.replaced(history);
      Entry last = admitted.current();
      if (problems.isEmpty()) {
        done =
            exclusions.proven(
                withBasis(done, last == null ? null : last.load().basis()), tables.enabledAt());
      }
      lease.record(history, done);
    }
    return new Result(
        tables.enabledAt().keySet(),
        listed.values().size(),
        tables.rows(),
        tables.indexRows(),
        files.folders(),
        files.entries(),
        rejected,
        problems);
  }

  private static History withBasis(History history, Load.@Nullable Basis basis) {
    Entry last = history.current();
    return last == null ? history : history.with(last.with(last.load().withBasis(basis)));
  }
}
