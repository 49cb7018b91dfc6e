package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.Digests;
import io.saltload.ledger.Entry;
import io.saltload.ledger.Footprint;
import io.saltload.ledger.Load;
import io.saltload.ledger.Probes;
import io.saltload.ledger.RunFiles;
import io.saltload.ledger.State;
import io.saltload.merge.ChangeRule;
import io.saltload.merge.ColumnName;
import io.saltload.merge.Probe;
import io.saltload.merge.Tallies;
import io.saltload.merge.Tally;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A slice whose files are written, as the ledger is to know it.
 *
 * @param files its key list, and what the plan said to save
 * @param probes cells that it writes, and cells that it removes
 * @param dropsKeys whether it removes keys or map entries that its earlier version had
 */
public record StagedSlice(
    Slice slice, Load load, RunFiles files, List<Probe> probes, boolean dropsKeys) {

  public static List<StagedSlice> of(
      BatchPlan plan, Tallies tallies, String folder, JobDefinition job, Request request) {
    List<StagedSlice> staged = new ArrayList<>();
    for (Slice slice : plan.slices()) {
      Tally tally = tallies.of(staged.size());
      RunFiles files =
          RunFiles.written(slice.toString(), plan.firstTimestamp() + staged.size(), folder);
      String version =
          plan.rows() instanceof BatchPlan.SourceRows source
              ? source.slices().get(staged.size()).version()
              : null;
      ChangeRule changes = plan.changes();
      Load load =
          new Load(
              files.timestamp(),
              tally.kept() > 0 ? Load.Origin.SOURCE_AND_EARLIER_LOAD : Load.Origin.SOURCE,
              tally.counts(),
              tally.values(job.stored().schema()),
              changes == null
                  ? null
                  : new Load.Basis(
                      changes.rewriteMillis(), changes.watermark().after(files.timestamp())),
              Digests.of(job.mapping(), version),
              request.acceptedNames(),
              plan.saving() == BatchPlan.Saving.LOADED_ROWS ? files : null);
      List<Probe> probes =
          new ArrayList<>(
              changes == null
                  ? tally.sample().stream().limit(Probes.PER_LOAD).toList()
                  : tally.written());
      probes.addAll(tally.removals());
      if (plan.keyRule().isLayered() && probes.isEmpty()) {
        probes.addAll(ofClearedRows(tally, job.stored().columns(), plan.firstTimestamp()));
      }
      staged.add(new StagedSlice(slice, load, files, probes, tally.dropped().count() > 0));
    }
    return staged;
  }

  /** Its load has begun. The earlier key lists stay beside the new: the table has some of each. */
  Entry loading(@Nullable Entry replaced) {
    return Entry.of(slice, State.Is.LOADING, load)
        .with(replaced == null ? Footprint.NONE : replaced.footprint())
        .plusKeyLists(List.of(files));
  }

  Entry loaded(Entry loading) {
    return loading
        .in(State.LOADED)
        .with(loading.footprint().settled(load.counts().size(), List.of(files)));
  }

  /** Changes that only remove values leave nothing to look for but the values' return. */
  private static List<Probe> ofClearedRows(Tally tally, List<ColumnName> columns, long timestamp) {
    List<String> families = columns.stream().map(ColumnName::family).distinct().toList();
    return tally.cleared().stream()
        .flatMap(
            key -> families.stream().map(family -> new Probe(key, family, null, timestamp - 1)))
        .toList();
  }
}
