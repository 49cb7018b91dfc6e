package io.saltload.plan;

import io.saltload.job.Job;

/**
 * What one kind of slices means, by role. Each method of a role is a pure function of the history
 * and the request, and refuses by throwing a {@link Failure}. Nothing else tests the kind.
 */
public record Policy(
    AuditPolicy audit, LoadPolicy loads, RollbackPolicy rollbacks, AdvicePolicy advice) {

  public static Policy of(Job job) {
    return switch (job.target().slicesAre()) {
      case SEPARATE -> {
        SeparateAudit audit = new SeparateAudit(job);
        yield new Policy(
            audit,
            new SeparateLoads(job, audit),
            new ReplacingRollbacks(audit),
            new SeparateAdvice());
      }
      case SNAPSHOTS -> {
        SnapshotAudit audit = new SnapshotAudit();
        yield new Policy(
            audit,
            new SnapshotLoads(job, audit),
            new ReplacingRollbacks(audit),
            new SnapshotAdvice());
      }
      case CHANGES ->
          new Policy(
              new ChangeAudit(job),
              new ChangeLoads(job),
              new ChangeRollbacks(),
              new ChangeAdvice());
      case EVENTS ->
          new Policy(new EventAudit(), new EventLoads(), new EventRollbacks(), new EventAdvice());
    };
  }
}
