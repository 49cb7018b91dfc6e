package io.saltload.merge;

import java.io.Serializable;
import java.util.Set;

/**
 * Which rows a load leaves out because the table already has them.
 *
 * @param since the timestamp of the load that it builds on, or 0 if it writes every row
 * @param rewriteMillis the longest that a row may go unwritten, or {@link Lifetimes#FOREVER}
 * @param emptyFamilies those that have no cell of an earlier load
 */
public record ChangeRule(
    long since, long rewriteMillis, Set<String> emptyFamilies, Watermark watermark)
    implements Serializable {
  /** The load still lists its rows' digests, and counts what differs. */
  public static ChangeRule writingAll(long rewriteMillis) {
    return new ChangeRule(0, rewriteMillis, Set.of(), Watermark.at(0));
  }

  public ChangeRule with(Watermark other) {
    return new ChangeRule(since, rewriteMillis, emptyFamilies, other);
  }

  public boolean skipsRows() {
    return since > 0;
  }

  /**
   * Each key has its own moment in every period, and the first load after that moment writes it. So
   * no row's age has to be stored, and rows that were written together do not come due together.
   */
  boolean isDue(long keyHash, long now) {
    if (rewriteMillis == Lifetimes.FOREVER) {
      return false;
    }
    long sinceItsMoment = Math.floorMod(now - Math.floorMod(keyHash, rewriteMillis), rewriteMillis);
    return sinceItsMoment < now - since;
  }
}
