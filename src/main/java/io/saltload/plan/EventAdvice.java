package io.saltload.plan;

import io.saltload.job.Slice;
import io.saltload.ledger.History;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Events are loaded as separate slices are, and can only be forgotten. */
record EventAdvice() implements AdvicePolicy {
  @Override
  public Fix toLoad(History history, Shortfall lack, Suggestions suggest) {
    return new Fix(List.of(), new SeparateAdvice().toLoad(history, lack, suggest).commands());
  }

  @Override
  public Fix toTakeOut(
      History history, List<Slice> slices, @Nullable Slice lastGood, Suggestions suggest) {
    return new Fix(
        List.of("The values that it wrote stay in the table."),
        slices.stream().map(slice -> suggest.command("forget", slice)).toList());
  }
}
