package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Load;
import io.saltload.ledger.RunFiles;
import io.saltload.merge.LaterCells;
import io.saltload.merge.MergeSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An unload or an undo, as far as the ledger can tell what it takes.
 *
 * @param slices those whose rows it writes, or if it writes none, those whose rows it removes
 * @param restores the load whose rows come back, or null if no single one does
 * @param savedRows where those rows are. With none, {@code restores} has to be read from the source
 * @param spared the cells that it must not write over, if it writes any
 * @param withdrawn the slices whose loads it takes back
 */
public record Rollback(
    List<Slice> slices,
    @Nullable Load restores,
    List<RunFiles> savedRows,
    List<BatchPlan.PriorKeys> replaced,
    @Nullable LaterCells spared,
    List<Slice> withdrawn,
    Transition transition) {

  /** It removes what the replaced loads wrote, and puts {@code rows} in its place. */
  public BatchPlan plan(BatchPlan.Rows rows, long timestamp) {
    return new BatchPlan(
        slices,
        rows,
        timestamp,
        MergeSpec.KeyRule.RESTORED,
        false,
        replaced,
        BatchPlan.Saving.NOTHING,
        spared,
        null,
        BatchPlan.Recheck.NONE,
        null);
  }

  public boolean putsRowsBack() {
    return restores != null || !savedRows.isEmpty();
  }
}
