package io.saltload.shuffle;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorted records in which the rows of one key and slice also come in the order of their ranks. */
public final class RankOrder implements RecordSource {
  private final RecordSource sorted;
  private final List<PackedRecord> highestFirst = new ArrayList<>();
  private @Nullable PackedRecord ahead;

  public RankOrder(RecordSource sorted) throws IOException {
    this.sorted = sorted;
    ahead = sorted.next();
  }

  @Override
  public @Nullable PackedRecord next() throws IOException {
    PackedRecord first = ahead;
    if (highestFirst.isEmpty() && first != null) {
      do {
        highestFirst.add(ahead);
        ahead = sorted.next();
      } while (ahead != null
          && first.slot() != PackedRecord.KNOWN_KEY_SLOT
          && PackedRecord.ORDER.compare(first, ahead) == 0);
      if (highestFirst.size() > 1) {
        highestFirst.sort((a, b) -> Arrays.compareUnsigned(b.rank(), a.rank()));
      }
    }
    return highestFirst.isEmpty() ? null : highestFirst.remove(highestFirst.size() - 1);
  }
}
