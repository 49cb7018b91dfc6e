package io.saltload.plan;

import io.saltload.job.Job;
import io.saltload.ledger.Entry;
import io.saltload.ledger.Footprint;
import io.saltload.ledger.History;
import io.saltload.ledger.JobRecord;
import io.saltload.ledger.State;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What follows when a job file no longer says what the ledger recorded. */
public final class Redefinition {
  private Redefinition() {}

  public static void requireSameVariables(@Nullable JobRecord stored, Job job, Request request) {
    if (stored == null || request.accepts(Waiver.VARS)) {
      return;
    }
    for (Map.Entry<String, String> variable : job.vars().entrySet()) {
      String name = variable.getKey();
      String was = stored.vars().getOrDefault(name, variable.getValue());
      if (!was.equals(variable.getValue())) {
        throw new Failure(
            ErrorCode.VARS_CHANGED,
            "The job %s last loaded %s with %s=%s, and now has %s=%s."
                .formatted(job.name(), job.target().table(), name, was, name, variable.getValue()),
            "Pass --set %s=%s, or --accept vars if the new value is meant to replace the old."
                .formatted(name, was));
      }
    }
  }

  /** For commands that open no source, and so cannot know the key's types. */
  public static boolean hasOtherSlices(JobRecord stored, Job job) {
    return stored.grain() != job.source().grain() || stored.slicesAre() != job.target().slicesAre();
  }

  public static boolean hasOtherLayout(@Nullable JobRecord stored, JobRecord now, Job job) {
    return stored != null && (!stored.layout().equals(now.layout()) || hasOtherSlices(stored, job));
  }

  public static Failure layoutChanged(Job job) {
    return new Failure(
        ErrorCode.LAYOUT_CHANGED,
        ("The row key, the type of one of its columns, or the kind of slices has changed since"
                + " this job last loaded %s, which would then have two kinds of key.")
            .formatted(job.target().table()),
        "Undo the change, load into a new table, or truncate this one and backfill.");
  }

  /** The whole history under a new layout, once the job's columns are empty. */
  public static History startOver(History history, JobRecord definition, AuditPolicy audit) {
    History.Draft draft =
        History.EMPTY.definedAs(definition).with(history.erasure().inDoubt()).edit();
    for (Entry entry : history.entries().values()) {
      if (entry.slice().grain() == definition.grain()) {
        draft.put(
            entry
                .in(entry.withdrawal() == null ? State.Is.LOST : State.LOADED)
                .with(Footprint.NONE)
                .withoutSavedRows());
      }
    }
    History fresh = draft.done();
    return fresh.entries().isEmpty() ? fresh : audit.reconcile(fresh, fresh.entries().lastKey());
  }
}
