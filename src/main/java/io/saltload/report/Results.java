package io.saltload.report;

import io.saltload.command.Adopt;
import io.saltload.command.Erase;
import io.saltload.command.Preview;
import io.saltload.command.RollbackResult;
import io.saltload.command.Sync;
import io.saltload.command.Verify;
import io.saltload.hbase.Differences;
import io.saltload.job.Slice;
import io.saltload.merge.Counts;
import io.saltload.plan.SliceResult;
import io.saltload.plan.SliceState;
import io.saltload.problem.Printable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** Puts the result that a command returned into its report, and into words. */
public final class Results {
  private Results() {}

  public static void add(Preview.Result plan, Report report) {
    report.slice(plan.slice());
    Counts counts = plan.slice().counts();
    String sentence =
        "A run of %s %s %s and %s into %s%s."
            .formatted(
                Wording.name(plan.slice().slice()),
                plan.slice().state() == SliceState.REFUSED
                    ? "would be refused. It has"
                    : "would load",
                Printable.count(counts.rowsLoaded(), "row"),
                Printable.count(counts.cells(), "cell"),
                report.table(),
                Wording.otherRows(counts));
    if (!plan.retires().isEmpty()) {
      report.figure("slices_retired", plan.retires().size());
      sentence += " It would then retire %s.".formatted(Wording.names(plan.retires()));
    }
    report.summarize(sentence);
  }

  public static void add(Verify.Result verify, Report report) {
    report.slice(verify.slice());
    if (verify.slice().state() != SliceState.CHECKED) {
      return;
    }
    Differences found = verify.differences();
    report.figure("rows_replaced_later", verify.leftOut());
    report.figure("rows_missing", found.missing().count());
    report.figure("rows_different", found.different().count());
    report.figure("rows_left_over", found.leftOver().count());
    report.figure("rows_unmapped", found.unmapped());
    report.differencesByColumn(found.byColumn());
    if (found.unmapped() > 0) {
      report.note(
          ("%s that are not in the source have only columns that the job does not map. They are not"
                  + " counted as left over. A load after `adopt --whole-rows` removes them.")
              .formatted(Printable.count(found.unmapped(), "row")));
    }
    if (verify.problems().isEmpty()) {
      Counts counts = verify.slice().counts();
      long compared =
          counts.rowsLoaded() + counts.rowsEmpty() + counts.rowsDeleted() - verify.leftOut();
      report.summarize(
          "%s matches the source for %s: %s compared%s."
              .formatted(
                  report.table(),
                  Wording.name(verify.slice().slice()),
                  Printable.count(compared, "row"),
                  verify.leftOut() > 0
                      ? ", " + Units.number(verify.leftOut()) + " left to later slices"
                      : ""));
    }
  }

  public static void add(Adopt.Result adoption, boolean dryRun, Report report) {
    adoption.slices().forEach(report::slice);
    report.figure("rows_adopted", adoption.rows());
    report.figure("rows_unfit", adoption.unfit().count());
    report.figure("rows_of_other_jobs", adoption.ofOtherJobs());
    if (adoption.unfit().count() > 0) {
      report.note(
          "%s do not fit the job's row key, and are left alone:%s"
              .formatted(
                  Printable.count(adoption.unfit().count(), "row"), adoption.unfit().listed()));
    }
    if (adoption.ofOtherJobs() > 0) {
      report.note(
          Printable.count(adoption.ofOtherJobs(), "row")
              + " belong to other jobs, and are left alone.");
    }
    List<Slice> dated =
        adoption.slices().stream()
            .map(SliceResult::slice)
            .filter(s -> !s.equals(Slice.WHOLE))
            .toList();
    report.summarize(
        "%s %s of %s%s. The next load removes those that are not in its source."
            .formatted(
                dryRun ? "Would adopt" : "Adopted",
                Printable.count(adoption.rows(), "row"),
                report.table(),
                dated.isEmpty() ? "" : ", in " + Wording.names(dated)));
  }

  public static void add(RollbackResult rollback, boolean dryRun, Report report) {
    report.figure("slices_withdrawn", rollback.withdrawn().size());
    report.figure("rows_restored", rollback.rowsRestored());
    report.figure("rows_withdrawn", rollback.rowsRemoved());
    if (rollback.withdrawn().isEmpty()) {
      report.summarize("Nothing to take back: %s has not changed.".formatted(report.table()));
      return;
    }
    Slice restored = rollback.restored();
    report.summarize(
        "%s %s from %s: %s removed%s."
            .formatted(
                dryRun ? "Would withdraw" : "Withdrew",
                Wording.names(rollback.withdrawn()),
                report.table(),
                Printable.count(rollback.rowsRemoved(), "row"),
                restored == null
                    ? ""
                    : ", and "
                        + Printable.count(rollback.rowsRestored(), "row")
                        + " put back as they were"));
  }

  public static void add(Erase.Result erase, boolean dryRun, Report report) {
    report.figure("rows_erased", erase.rows());
    report.figure("index_rows_erased", erase.indexRows());
    report.figure("folders_cleaned", erase.folders());
    report.figure("entries_erased", erase.entries());
    report.figure("rejected_rows_erased", erase.rejectedRows());
    report.summarize(
        "%s %s from %s%s, and %s. %s %s of key lists and saved rows. The list has %s."
            .formatted(
                dryRun ? "Would erase" : "Erased",
                Printable.count(erase.rows(), "row"),
                report.table(),
                erase.indexRows() == 0
                    ? ""
                    : ", " + Printable.count(erase.indexRows(), "index row"),
                Printable.count(erase.rejectedRows(), "rejected row"),
                dryRun ? "Would clean" : "Cleaned",
                Printable.count(erase.folders(), "folder"),
                Printable.count(erase.values(), "value")));
  }

  /** What is left to do after an erase in these tables. */
  public static void addNextSteps(Collection<String> tables, Report report) {
    report.summarize(
        """

        HBase keeps the bytes until a major compaction. In the HBase shell, run:
        %s
        saltload cannot reach HBase's write-ahead logs, archive, snapshots and backups, families with KEEP_DELETED_CELLS, \
        copies on clusters that HBase does not replicate to, old reports and logs, or Hive. See docs/erasing.md."""
            .formatted(
                tables.stream()
                    .map(table -> "  flush '%1$s'; major_compact '%1$s'".formatted(table))
                    .collect(Collectors.joining("\n"))));
  }

  public static void add(Sync.Result sync, Report report) {
    report.figure("jobs_waiting", sync.waiting().isEmpty() ? 0 : 1);
    List<String> sentences = new ArrayList<>();
    if (!sync.wouldLoad().isEmpty()) {
      sentences.add("Would load %s.".formatted(Wording.names(sync.wouldLoad())));
    }
    if (!sync.gaps().isEmpty()) {
      sentences.add("The source lacks %s.".formatted(Wording.names(sync.gaps())));
    }
    if (!sync.waiting().isEmpty()) {
      sentences.add("Waiting: " + sync.waiting());
    }
    if (sentences.isEmpty() && report.loadedSlices().isEmpty() && sync.problems().isEmpty()) {
      sentences.add("Nothing to load.");
    }
    report.summarize(String.join(" ", sentences));
  }

  public static void addMoved(int slices, String oldName, boolean dryRun, Report report) {
    report.figure("slices_moved", slices);
    report.summarize(
        "%s %s of the job %s. The data in %s has not changed."
            .formatted(
                dryRun ? "Would take over" : "Took over",
                Printable.count(slices, "slice"),
                Printable.text(oldName),
                report.table()));
  }

  public static void addForgotten(int slices, Report report) {
    report.figure("slices_forgotten", slices);
    report.summarize(
        "Forgot %s. The data in %s has not changed."
            .formatted(Printable.count(slices, "slice"), report.table()));
  }
}
