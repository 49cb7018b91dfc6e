package io.saltload.infer;

import io.saltload.cell.JavaValues;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.Values;
import io.saltload.infer.StoredRow.Address;
import io.saltload.job.BoundJob;
import io.saltload.job.CellColumn;
import io.saltload.job.Job;
import io.saltload.job.NullText;
import io.saltload.job.Slice;
import io.saltload.job.SliceOfKey;
import io.saltload.rowkey.KeyEncoder;
import io.saltload.rowkey.KeyMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives the keys and cells that a load of a draft would write. */
final class DraftEncoder {
  private static final StoredRow NO_ROW = new StoredRow("", Map.of(), Set.of());

  private final BoundJob bound;
  private final int[] positions;
  private final Map<Slice, KeyEncoder> encoders = new HashMap<>();
  private final KeyMatcher matcher;
  private final @Nullable SliceOfKey sliceOfKey;

  /**
   * @throws io.saltload.problem.Failure if the draft is not a valid job
   */
  DraftEncoder(JobDraft draft) {
    Job job = draft.parse();
    bound = BoundJob.bind(job, draft.source().columns());
    positions = bound.columns().stream().mapToInt(draft.source().columns()::indexOf).toArray();
    matcher = bound.key().matcher();
    sliceOfKey = job.partsHoldingSlice() == 0 ? null : new SliceOfKey(job, bound);
  }

  boolean keyHasSlice() {
    return sliceOfKey != null;
  }

  /** Null if a load would reject the row. */
  @Nullable String key(SourceRow row) {
    KeyEncoder encoder = encoders.computeIfAbsent(row.slice(), s -> bound.key().encoder(s.start()));
    try {
      return ByteStrings.of(encoder.encode(values(row)));
    } catch (UnfitValue e) {
      return null;
    }
  }

  boolean givesKeyOf(Pair pair) {
    return pair.key().equals(key(pair.source()));
  }

  /** Whether some row could have this key. */
  boolean couldGive(String key) {
    byte[] bytes = ByteStrings.bytes(key);
    return sliceOfKey != null
        ? sliceOfKey.of(bytes) != null
        : matcher.readings(bytes).stream()
            .anyMatch(reading -> matcher.saltsFit(bytes, reading, null));
  }

  boolean isOfOtherSlice(String key, Slice slice) {
    Slice own = sliceOfKey == null ? null : sliceOfKey.of(ByteStrings.bytes(key));
    return own != null && !own.equals(slice);
  }

  /** The mapped cells in which a stored row differs from its source row. */
  List<Address> differences(SourceRow row, StoredRow stored) {
    Values values = values(row);
    List<Address> different = new ArrayList<>();
    for (CellColumn cell : bound.cells()) {
      Address address = new Address(cell.family(), ByteStrings.ofText(cell.qualifier()));
      boolean same =
          cell.entryNames() == null
              ? Objects.equals(value(cell, values), stored.cells().get(address))
              : entries(cell, values).equals(family(stored, cell.family()));
      if (!same) {
        different.add(address);
      }
    }
    return different;
  }

  /** Whether the stored row has each value that is not NULL, whatever it has for those that are. */
  boolean hasValuesOf(Pair pair) {
    List<Address> withValue = differences(pair.source(), NO_ROW);
    return differences(pair.source(), pair.stored()).stream().noneMatch(withValue::contains);
  }

  /** Whether a load would write no cell for the row, and so no row. */
  boolean isEmpty(SourceRow row) {
    return differences(row, NO_ROW).isEmpty();
  }

  private static @Nullable String value(CellColumn cell, Values row) {
    if (cell.isConstant()) {
      return ByteStrings.written(cell.values(), JavaValues.of(true), 0);
    }
    return row.isNull(cell.at())
        ? nullText(cell)
        : ByteStrings.written(cell.values(), row, cell.at());
  }

  private static @Nullable String nullText(CellColumn cell) {
    NullText text = cell.ifNull();
    return text == null ? null : ByteStrings.of(text.bytes());
  }

  private static Map<String, String> entries(CellColumn cell, Values row) {
    Map<String, String> entries = new HashMap<>();
    CellForm.entries(Objects.requireNonNull(cell.entryNames()), cell.values(), row, cell.at())
        .forEach(
            (name, value) -> {
              String stored = value == null ? nullText(cell) : value;
              if (stored != null) {
                entries.put(name, stored);
              }
            });
    return entries;
  }

  private static Map<String, String> family(StoredRow row, String family) {
    Map<String, String> entries = new HashMap<>();
    row.cells()
        .forEach(
            (address, value) -> {
              if (address.family().equals(family)) {
                entries.put(address.qualifier(), value);
              }
            });
    return entries;
  }

  private Values values(SourceRow row) {
    List<@Nullable Object> used = new ArrayList<>(positions.length);
    for (int at : positions) {
      used.add(row.objects().get(at));
    }
    return new JavaValues(used);
  }
}
