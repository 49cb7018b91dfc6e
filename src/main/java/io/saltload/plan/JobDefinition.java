package io.saltload.plan;

import io.saltload.job.BoundJob;
import io.saltload.job.Job;
import io.saltload.job.SliceOfKey;
import io.saltload.ledger.Claim;
import io.saltload.ledger.JobRecord;
import io.saltload.merge.ColumnName;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A job file bound to its source's schema, as far as the ledger is concerned.
 *
 * @param mapping a digest that changes when the job would read or write other values
 * @param sliceOfKey null unless each key tells its slice
 */
public record JobDefinition(JobRecord stored, String mapping, @Nullable SliceOfKey sliceOfKey) {

  public static JobDefinition of(Job job, BoundJob bound) {
    AuditPolicy audit = Policy.of(job).audit();
    boolean byKey = audit.attribution() == AuditPolicy.Attribution.BY_KEY;
    String layout = JobRecord.layoutOf(job, bound);
    Claim claim =
        new Claim(
            ColumnName.of(bound),
            bound.key().shape(),
            byKey ? layout + "/" + job.partsHoldingSlice() : "",
            !audit.ownsKeys(),
            job.source().deleteWhen() != null,
            Set.of(),
            false);
    return new JobDefinition(
        new JobRecord(
            layout,
            job.source().grain(),
            job.target().slicesAre(),
            bound.columns(),
            claim,
            Map.of(),
            job.vars(),
            Map.of(),
            false,
            Map.of()),
        bound.fingerprint(),
        byKey ? new SliceOfKey(job, bound) : null);
  }

  /** For commands that open no source. */
  public static JobDefinition recorded(JobRecord stored) {
    return new JobDefinition(stored, "", null);
  }
}
