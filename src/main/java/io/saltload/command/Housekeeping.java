package io.saltload.command;

import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.Lease;
import io.saltload.ledger.Ledger;
import io.saltload.merge.Lifetimes;
import io.saltload.plan.JobDefinition;
import io.saltload.plan.Request;
import io.saltload.plan.Retention;
import io.saltload.plan.SliceState;
import io.saltload.plan.Waiver;
import java.io.IOException;
import java.util.List;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;

/** After a load, lets go of the slices that have had their time, so that nothing grows for ever. */
final class Housekeeping {
  private static final int FIRST_PAGE = 4;

  private final JobServices services;
  private final Job job;
  private final Ledger ledger;
  private final Lease lease;
  private final JobDefinition definition;
  private final Request request;

  Housekeeping(JobServices services, Lease lease, JobDefinition definition, Request request) {
    this.services = services;
    this.job = services.job();
    this.ledger = services.ledger();
    this.lease = lease;
    this.definition = definition;
    this.request = request;
  }

  void run() throws IOException {
    if (job.target().retain() != null) {
      retire();
    }
    forgetExpired();
  }

  /** The slices that {@code retain} lets go once {@code newest} is loaded. It may refuse. */
  static List<Slice> dueToRetire(
      Job job, Ledger ledger, History head, Slice firstKept, Request request, List<Entry> coming)
      throws IOException {
    for (int count = FIRST_PAGE; ; count *= 4) {
      History read = ledger.withOldest(head, count);
      History history = read.with(coming);
      boolean all = read.entries().size() < count || head.format1Ids() != null;
      boolean reachesKept = read.entries().ceilingKey(firstKept) != null;
      boolean allowed =
          request.accepts(Waiver.SHRINK) || Retention.keepsEnough(job, history, firstKept);
      if (allowed && (all || reachesKept)) {
        return List.copyOf(history.entries().headMap(firstKept).keySet());
      }
      if (all) {
        throw Retention.shrunk(job, history, firstKept);
      }
    }
  }

  private void retire() throws IOException {
    History head = ledger.head();
    Slice firstKept = Retention.firstKept(job, head.state().newest(), lease.now());
    if (firstKept == null) {
      return;
    }
    List<Slice> due = dueToRetire(job, ledger, head, firstKept, request, List.of());
    if (!due.isEmpty() && !lease.moveTo(due.get(0), due.get(due.size() - 1))) {
      services
          .log()
          .note("Another run holds slices that are due to be retired. The next load retires them.");
      return;
    }
    if (head.format1Ids() == null) {
      lease.record(head, head.with(head.state().retiringBefore(firstKept)));
    }
    Rollbacks rollbacks = new Rollbacks(services, lease, definition, request);
    for (List<Slice> some : Lists.partition(due, Rollbacks.LARGEST_BATCH)) {
      RollbackResult retired =
          rollbacks.apply(
              some, false, SliceState.RETIRED, history -> Retention.retire(history, some, request));
      services.folders().clearRejectedRows(some);
      services.log().figure("slices_retired", retired.withdrawn().size());
      services.log().figure("rows_retired", retired.rowsRemoved());
    }
  }

  private void forgetExpired() throws IOException {
    Lifetimes lifetimes = services.table().inspect();
    if (lifetimes.longest(definition.stored().columns()) == Lifetimes.FOREVER) {
      return;
    }
    long now = lease.now();
    History head = ledger.head();
    if (head.definition() == null
        || head.format1Ids() != null
        || Retention.expired(ledger.withOldest(head, 1), lifetimes, now).isEmpty()
        || !lease.widen()) {
      return;
    }
    head = ledger.head();
    History history;
    List<Slice> expired;
    int count = 1;
    do {
      count *= FIRST_PAGE;
      history = ledger.withOldest(head, count);
      expired = Retention.expired(history, lifetimes, now);
    } while (expired.size() >= count);
    if (!expired.isEmpty()) {

      services.folders().clearRejectedRows(expired);
      lease.record(history, Retention.without(job, history, expired));
    }
    lease.narrow();
  }
}
