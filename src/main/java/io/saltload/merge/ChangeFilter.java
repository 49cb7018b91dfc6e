package io.saltload.merge;

import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.VarintReader;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;

/**
 * Compares each row of a snapshot with its digest in the load before, and drops the cells of those
 * that need not be written.
 */
final class ChangeFilter {
  private final MergeSpec spec;
  private final ChangeRule rule;
  private final Tally tally;
  private final boolean[] sameColumns;
  private final List<String> families;
  private boolean hadValues;
  private boolean isSame;
  private boolean differs;
  private boolean wasOverwritten;

  ChangeFilter(MergeSpec spec, ChangeRule rule, Tally tally) {
    this.spec = spec;
    this.rule = rule;
    this.tally = tally;
    sameColumns = spec.sameColumnsAsPriorLoads();
    families = spec.columns().stream().map(ColumnName::family).distinct().toList();
  }

  /** The row with its digest, and without its cells if the table has them. */
  MergedRow apply(MergedRow row, List<PackedRecord> prior) {
    if (row.written().isEmpty()) {
      noteRemoval(row, rule.since());
      return row;
    }
    MergedRow.Written now = row.written().get(0);
    if (now.kind() != MergedRow.Kind.VALUES && now.kind() != MergedRow.Kind.ALL_NULL) {
      return row;
    }
    long digest = digestOf(now.record());
    compare(digest, prior);
    boolean skipped =
        isSame
            && !wasOverwritten
            && rule.skipsRows()
            && !fillsEmptyFamily(row)
            && !rule.isDue(ProbeSample.hashOf(row.key()), spec.firstTimestamp());
    if (now.kind() == MergedRow.Kind.VALUES) {
      count(skipped);
    } else if (hadValues || wasOverwritten) {
      noteRemoval(row, spec.firstTimestamp() - 1);
    }
    return new MergedRow(
        row.key(),
        skipped ? List.of() : row.runs(),
        Collections.singletonList(now.withDigest(digest)));
  }

  /** Whether another program has written the last row since the load before. */
  boolean wasOverwritten() {
    return wasOverwritten;
  }

  private boolean fillsEmptyFamily(MergedRow row) {
    if (!rule.emptyFamilies().isEmpty()) {
      for (CellRun run : row.runs()) {
        if (run.values() > 0
            && rule.emptyFamilies().contains(spec.families().get(run.familyIndex()).name())) {
          return true;
        }
      }
    }
    return false;
  }

  private static long digestOf(PackedRecord record) {
    int from = record.cells().position();
    long digest =
        XXH64.hashUnsafeBytes(
            record.bytes(), Platform.BYTE_ARRAY_OFFSET + (long) from, record.to() - from, 0);
    return digest == MergedRow.Written.NO_DIGEST ? 1 : digest;
  }

  private void compare(long digest, List<PackedRecord> prior) {
    hadValues = false;
    isSame = false;
    differs = false;
    wasOverwritten = false;
    for (int at = 0; at < prior.size(); at++) {
      VarintReader body = prior.get(at).body();
      int number = body.varint();
      PriorLoad load = spec.priorLoads().get(number);
      wasOverwritten |= load.role() == PriorLoad.Role.OVERWRITTEN;
      if (load.role() == PriorLoad.Role.REPLACED) {
        long earlier = load.readDigest(body);
        boolean comparable = earlier != MergedRow.Written.NO_DIGEST && sameColumns[number];
        hadValues |= body.hasMore();
        isSame |= comparable && earlier == digest;
        differs |= comparable && earlier != digest;
      }
    }
  }

  private void count(boolean skipped) {
    if (skipped) {
      tally.unchanged++;
    } else if (!hadValues) {
      tally.added++;
    } else if (differs && !isSame) {
      tally.changed++;
    } else {
      tally.rewritten++;
    }
  }

  /** If a load writes no value, only the return of what it removed can show a restore. */
  private void noteRemoval(MergedRow row, long hiddenUpTo) {
    if (rule.skipsRows() && !row.runs().isEmpty() && tally.wantsRemovals()) {
      families.forEach(
          family -> tally.removals().add(new Probe(row.key(), family, null, hiddenUpTo)));
    }
  }
}
