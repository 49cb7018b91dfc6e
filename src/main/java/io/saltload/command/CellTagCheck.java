package io.saltload.command;

import io.saltload.ledger.JobRecord;
import io.saltload.plan.Request;
import io.saltload.plan.Waiver;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.IOException;
import java.util.Optional;

/** Keeps a job from taking over cells that have TTLs, labels or ACLs, which its own would lack. */
final class CellTagCheck {
  private CellTagCheck() {}

  /** Returns the job's record, which remembers it if that is accepted. */
  static JobRecord admit(JobServices services, TableAudit.Result found, Request request)
      throws IOException {
    JobRecord record = found.record().droppingTags(request.accepts(Waiver.TAGS));
    boolean isNew = found.history().definition() == null;
    Optional<String> sign =
        record.dropsTags() || (found.empty() && !isNew)
            ? Optional.empty()
            : services.table().signOfTags(record.columns(), isNew);
    if (sign.isPresent()) {
      throw new Failure(
          ErrorCode.CELL_TAGS,
          "In %s, %s. saltload writes cells without their own TTL, visibility label or ACL, so they would never expire, or be shown to every reader of the table."
              .formatted(services.job().target().table(), sign.get()),
          "Give the family a TTL or permissions that do the same. Then pass --accept tags, which the ledger remembers.");
    }
    return record;
  }
}
