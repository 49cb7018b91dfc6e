package io.saltload.command;

import io.saltload.alert.Alert;
import io.saltload.alert.SliceSpan;
import io.saltload.exclusion.ListedRows;
import io.saltload.job.BoundJob;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.ledger.Entry;
import io.saltload.ledger.Erasure;
import io.saltload.ledger.History;
import io.saltload.ledger.JobRecord;
import io.saltload.plan.JobDefinition;
import io.saltload.plan.Redefinition;
import io.saltload.plan.Request;
import io.saltload.plan.Waiver;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.jspecify.annotations.Nullable;

/**
 * A command's view of {@code source.exclude}. A command that writes reads the list under its lease,
 * so that it is never older than that of an erase which has ended.
 */
final class Exclusions {
  private final JobServices services;
  private final Job job;
  private final Request request;
  private @Nullable ListedRows listed;

  Exclusions(JobServices services, Request request) {
    this.services = services;
    this.job = services.job();
    this.request = request;
  }

  /**
   * The job's own definition, from the ledger if that has all of its columns, and else from the
   * source.
   */
  static JobDefinition define(JobServices services, @Nullable JobRecord stored) throws IOException {
    Job job = services.job();
    if (stored != null) {
      try {
        return JobDefinition.of(job, BoundJob.bind(job, stored.schema()));
      } catch (Failure newColumns) {
        services
            .log()
            .say(
                "The job file has changed since its last load, so the source is opened for its types");
      }
    }
    return services.source().open(services.present());
  }

  /** Null if the job has no list. {@code own} has the job's columns. */
  @Nullable ListedRows read(JobRecord own) {
    if (listed == null && job.source().exclude() != null) {
      listed =
          ListedRows.of(job, BoundJob.bind(job, own.schema()), services.source()::listedValues);
    }
    return listed;
  }

  /**
   * The same for a command that has not opened the source, and reads keys that {@code stored} made.
   */
  @Nullable ListedRows readFor(JobRecord stored) throws IOException {
    if (listed != null || job.source().exclude() == null) {
      return listed;
    }
    JobRecord own = define(services, stored).stored();
    if (Redefinition.hasOtherLayout(stored, own, job)) {
      throw Redefinition.layoutChanged(job);
    }
    return read(own);
  }

  /** The history of a write under the list that was read. It is refused if that has shrunk. */
  History admit(History history) {
    Erasure was = history.erasure();
    long size = listed == null ? 0 : listed.values().size();
    if (size < was.listed() && !request.accepts(Waiver.UNERASE)) {
      throw new Failure(
          ErrorCode.LIST_SHRUNK,
          "%s, and the list had %s at the last load or erase. Erased rows could come back."
              .formatted(
                  listed == null
                      ? "The job has no source.exclude"
                      : "The list of source.exclude has " + Printable.count(size, "value"),
                  Printable.count(was.listed(), "value")),
          "If the list is being written, run again when that has ended. If those rows may come back, pass --accept unerase.");
    }
    if (listed == null) {
      return was.everHadAList() ? history.with(was.under(0, "none")) : history;
    }
    return history.with(was.under(size, listed.version()));
  }

  /** Whether there is a list, and nothing that could have one of its rows. */
  boolean startsClean(TableAudit.Result found) throws IOException {
    return listed != null
        && found.empty()
        && found.history().definition() == null
        && services.folders().foldersIn(services.folders().place()).isEmpty();
  }

  /**
   * For files that have no listed row, and tables that had none when they were enabled at these
   * times.
   */
  History proven(History history, Map<String, Long> enabledAt) {
    return history.with(
        history.erasure().provenFor(Objects.requireNonNull(listed).version(), enabledAt));
  }

  /** Nothing if the tables and files are known to have no listed row. */
  Optional<Alert> alert(History history, JobRecord own) throws IOException {
    ListedRows list = history.definition() == null ? null : read(own);
    if (list == null || list.values().size() == 0) {
      return Optional.empty();
    }
    Erasure erasure = history.erasure();
    Map<String, Long> now = enabledAt(services);
    boolean sameList = erasure.cleanOf().equals(list.version());
    if (sameList && Maps.difference(now, erasure.enabledAt()).entriesDiffering().isEmpty()) {
      return Optional.empty();
    }
    NavigableMap<Slice, Entry> entries = history.entries();
    return Optional.of(
        new Alert(
            Alert.Reason.NOT_ERASED,
            List.of(
                entries.isEmpty()
                    ? SliceSpan.of(Slice.WHOLE)
                    : new SliceSpan(entries.firstKey(), entries.lastKey(), entries.size())),
            sameList
                ? "A table was disabled since the last erase, so a restore may have brought listed rows back."
                : "Rows on the list of source.exclude may be in the table or in work_dir.",
            List.of(request.suggest().command("erase"))));
  }

  /** By table. */
  static Map<String, Long> enabledAt(JobServices services) throws IOException {
    Map<String, Long> times =
        new TreeMap<>(Map.of(services.job().target().table(), services.table().enabledAt()));
    for (Map.Entry<String, TargetReads> index : services.indexes().entrySet()) {
      index.getValue().inspect();
      times.put(index.getKey(), index.getValue().enabledAt());
    }
    // A table that does not exist yet will get only rows that the list allows.
    times.values().removeIf(time -> time == 0);
    return times;
  }
}
