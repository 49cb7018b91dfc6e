package io.saltload.command;

import io.saltload.job.Slice;
import io.saltload.ledger.History;
import io.saltload.ledger.JobRecord;
import io.saltload.ledger.Lease;
import io.saltload.ledger.Ledger;
import io.saltload.plan.Adoptions;
import io.saltload.plan.JobDefinition;
import io.saltload.plan.Redefinition;
import io.saltload.plan.Request;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Moves the slices, files and claim of a job's old name to its new one. The old name gives them up
 * only once the new one has them all, so the same command finishes a move that was cut off.
 */
public final class Rename {
  private Rename() {}

  /** Returns how many slices the old name had. */
  public static int from(JobServices services, String oldName, Request request, boolean dryRun)
      throws IOException {
    JobDefinition definition = Run.open(services, services.present(), request);
    Map<String, Ledger> others = services.ledger().otherJobs();
    Ledger old = others.get(oldName);
    if (old == null) {
      throw new Failure(
          ErrorCode.CANNOT_ADOPT,
          "The ledger has no other job %s in %s."
              .formatted(oldName, services.job().target().table()),
          others.isEmpty()
              ? "Check the job file's name and table."
              : "Give one of these: " + String.join(", ", others.keySet()) + ".");
    }
    if (dryRun) {
      return requireSameLayout(services, definition, oldName, old.whole()).entries().size();
    }
    Leases oldLeases = services.leases().ofOldName(oldName, old);
    return services
        .leases()
        .holding(
            Slice.WHOLE,
            Slice.WHOLE,
            true,
            lease ->
                oldLeases.holding(
                    Slice.WHOLE,
                    Slice.WHOLE,
                    true,
                    oldLease -> {
                      History history =
                          requireSameLayout(services, definition, oldName, old.whole());
                      JobRecord record = history.definition();
                      if (record != null) {
                        Neighbours.claim(services, lease, record);
                        lease.reserve(old.runs().lastTimestamp(), 1);
                        take(services, lease, oldName, old, record);
                        oldLease.record(history, History.EMPTY);
                        services.folders().ofOldName(oldName).clearAllRejectedRows();
                      }
                      return history.entries().size();
                    }));
  }

  private static History requireSameLayout(
      JobServices services, JobDefinition definition, String oldName, History old)
      throws IOException {
    if (Redefinition.hasOtherLayout(
        services.ledger().definition(), definition.stored(), services.job())) {
      throw Redefinition.layoutChanged(services.job());
    }
    if (Redefinition.hasOtherLayout(old.definition(), definition.stored(), services.job())) {
      throw new Failure(
          ErrorCode.CANNOT_ADOPT,
          "The job %s has another row key or kind of slices, so its history is not this job's."
              .formatted(oldName),
          "Check the name. To rename a job, change nothing else in its key.");
    }
    return old;
  }

  private static void take(
      JobServices services, Lease lease, String oldName, Ledger old, JobRecord theirs)
      throws IOException {
    History stored = old.whole();
    Map<String, String> copies = new HashMap<>();
    for (String folder : stored.folders()) {
      // The name is the same in each attempt, so none leaves a second copy.
      copies.put(folder, services.folders().path(folder.replaceAll(".*/|@\\w*$", "")));
    }
    History moved = old.withFolders(folder -> copies.getOrDefault(folder, folder)).whole();
    History own = services.ledger().whole();
    JobRecord ours = own.definition();
    JobRecord record = ours == null ? theirs : ours.after(theirs, lease.now());
    Set<String> sharing =
        new Neighbours(services, record)
            .namesOf(other -> other.claim().sharedWith().contains(oldName));
    History joined =
        Adoptions.ofOldName(own, moved, services.policy().audit())
            .definedAs(record.sharing(sharing))
            .with(own.erasure().joinedTo(moved.erasure()));
    Set<String> needed = joined.folders();
    for (Map.Entry<String, String> copy : copies.entrySet()) {
      if (needed.contains(copy.getValue())) {
        services.folders().copy(copy.getKey(), copy.getValue());
      }
    }
    lease.record(own, joined);
  }
}
