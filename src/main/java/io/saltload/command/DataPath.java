package io.saltload.command;

import io.saltload.hbase.Differences;
import io.saltload.hbase.RowSurvey;
import io.saltload.hbase.SurveySink;
import io.saltload.hbase.Territory;
import io.saltload.ledger.LedgerAccess;
import io.saltload.merge.Tallies;
import io.saltload.plan.BatchPlan;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The work that takes a Spark job. Nothing here decides anything: it does what a plan says. */
public interface DataPath {

  /** Starts Spark, which YARN wants done before any long wait. */
  void start() throws IOException;

  /** Goes through a plan's rows and writes nothing. */
  Tallies count(BatchPlan plan) throws IOException;

  /** The same, and tells the log about keys, regions and the table to be created. */
  Tallies preview(BatchPlan plan) throws IOException;

  /** Writes a plan's files to the folder, and does not touch the table. */
  StagedBatch stage(BatchPlan plan, String folder, LedgerAccess lease) throws IOException;

  /**
   * Compares what a plan would write with the table, and with all that a territory has. The slice's
   * load is {@code age} milliseconds old, which is 0 if there is none.
   */
  Comparison compare(BatchPlan plan, long age, @Nullable Territory territory) throws IOException;

  /** Scans the table for what the lists do not know. With a folder, it writes key lists there. */
  SurveySink.Found survey(
      RowSurvey survey, List<BatchPlan.PriorKeys> known, @Nullable String folder)
      throws IOException;

  Eraser eraser();

  /** A batch whose files are written. Its steps are taken in this order. */
  interface StagedBatch {
    Tallies tallies();

    /** Writes the manifest, once the files are known to be as the tasks left them. */
    void seal() throws IOException;

    /** Creates the table only now, so that a refused first run leaves none behind. */
    void prepareTable() throws IOException;

    /** Puts take the rows from the source again, and can arrive after their run has ended. */
    boolean goesByPuts();

    void deliver() throws IOException;

    /** Fails unless sampled cells show. */
    void readBack() throws IOException;
  }

  /** {@code indexes} are compared only for a slice that the plan has rechecked. */
  record Comparison(Tallies tallies, Differences differences, Map<String, Differences> indexes) {}
}
