package io.saltload.command;

import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LedgerAccess;
import io.saltload.plan.Policy;
import java.time.Clock;
import java.time.LocalDateTime;
import java.util.Map;

/** What the command line hands to a command. Each stage then takes the one or two that it uses. */
public record JobServices(
    Job job,
    Ledger ledger,
    Leases leases,
    JobSource source,
    TargetReads table,
    Map<String, TargetReads> indexes,
    DataPath data,
    RunFolders folders,
    RunLog log,
    Clock clock) {

  Policy policy() {
    return Policy.of(job);
  }

  /** The slice that has begun and not ended. */
  Slice present() {
    return job.source().grain().sliceAt(LocalDateTime.ofInstant(clock.instant(), job.zone()));
  }

  LedgerAccess readOnly() {
    return LedgerAccess.readOnly(ledger, clock);
  }
}
