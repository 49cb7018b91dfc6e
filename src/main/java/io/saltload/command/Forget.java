package io.saltload.command;

import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.JobRecord;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.UnknownRows;
import io.saltload.plan.AuditPolicy;
import io.saltload.plan.Departures;
import io.saltload.plan.Redefinition;
import io.saltload.plan.Refusals;
import io.saltload.plan.Request;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Drops ledger entries with their key lists and rejected rows. It touches no data. */
public final class Forget {
  private Forget() {}

  /** Forgets one slice, or with null the whole job, and returns how many slices that was. */
  public static int slices(JobServices services, @Nullable Slice slice, Request request)
      throws IOException {
    Ledger ledger = services.ledger();
    if (!ledger.exists()) {
      return 0;
    }
    Slice held = slice == null ? Slice.WHOLE : slice;
    return services
        .leases()
        .holding(
            held,
            held,
            true,
            lease -> {
              History history = ledger.whole();
              JobRecord stored = history.definition();
              AuditPolicy policy = services.policy().audit();
              for (Entry entry :
                  slice == null
                      ? history.entries().values()
                      : policy.holdersOf(history, List.of(slice))) {
                if (entry.isUndoing()) {
                  throw Refusals.unfinished(entry, policy, request);
                }
              }
              if (slice == null) {
                // The last timestamp stays, so that later loads still win over earlier ones.
                lease.record(history, History.EMPTY);
                services.folders().clearAllRejectedRows();
                return history.entries().size();
              }
              if (stored != null && Redefinition.hasOtherSlices(stored, services.job())) {
                throw Redefinition.layoutChanged(services.job());
              }
              requireNoIndexRows(history, slice, policy, request);
              services.folders().clearRejectedRows(List.of(slice));
              if (history.get(slice) == null) {
                return 0;
              }
              History rest =
                  policy.reconcile(history.without(List.of(slice)), history.state().current());
              boolean leavesRows =
                  !history.require(slice).keyLists().isEmpty()
                      && !rest.state().unknownRows().accepted();
              lease.record(
                  history, leavesRows ? rest.with(rest.state().with(UnknownRows.UNCHECKED)) : rest);
              return 1;
            });
  }

  private static void requireNoIndexRows(
      History history, Slice slice, AuditPolicy policy, Request request) {
    JobRecord stored = history.definition();
    Entry entry = policy.holderOf(history, slice);
    if (stored != null
        && !stored.indexes().isEmpty()
        && entry != null
        && entry.slice().equals(slice)
        && !(entry.isWithdrawn() && entry.keyLists().isEmpty())) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "Slice %s may have rows in the job's indexes, which nothing would remove once it is forgotten."
              .formatted(slice),
          "Forget the entire job and truncate its indexes, or remove the slice's rows first: "
              + Departures.commandToUnload(slice, policy, request.suggest()));
    }
  }
}
