package io.saltload.merge;

import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.VarintReader;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The cells of one key that undos of changes wrote again. A marker that would have hidden the
 * original must hide that copy. Otherwise it stays at its load's time, to spare what others wrote.
 */
final class PutBackCells {
  private final MergeSpec spec;
  private final ColumnAddress[][] addressesOfLoad;

  /** For each cell: the timestamp of an undo, and that of the original which it copied. */
  private final Map<Name, SortedMap<Long, Long>> copies = new HashMap<>();

  private record Name(int family, ByteBuffer qualifier) {
    static Name of(ColumnAddress address) {
      return new Name(address.familyIndex(), ByteBuffer.wrap(address.qualifier()));
    }
  }

  PutBackCells(MergeSpec spec, ColumnAddress[][] addressesOfLoad) {
    this.spec = spec;
    this.addressesOfLoad = addressesOfLoad;
  }

  /** Moves on to the key that has these entries in key lists. */
  void read(List<PackedRecord> prior) {
    copies.clear();
    for (PackedRecord record : prior) {
      VarintReader body = record.body();
      int number = body.varint();
      PriorLoad load = spec.priorLoads().get(number);
      while (load.role() == PriorLoad.Role.PUT_BACK && body.hasMore()) {
        ColumnAddress address = addressesOfLoad[number][body.varint()].resolve(body);
        long original = body.fixedLong();
        if (address.familyIndex() >= 0) {
          copies
              .computeIfAbsent(Name.of(address), any -> new TreeMap<>())
              .put(load.timestamp(), original);
        }
      }
    }
  }

  /** The time up to which a marker must hide the column, to remove what the load wrote there. */
  long reach(PriorLoad load, ColumnAddress address) {
    return copies.isEmpty() ? load.timestamp() : reach(load, Name.of(address));
  }

  /** The highest reach in any column. */
  long reach(PriorLoad load) {
    return copies.keySet().stream()
        .map(name -> reach(load, name))
        .reduce(load.timestamp(), Math::max);
  }

  private long reach(PriorLoad load, Name name) {
    // An expired original may have been the copy of an undo that the ledger has since let go.
    long expired = spec.firstTimestamp() - spec.families().get(name.family()).lifeMillis();
    long reach = load.timestamp();
    for (var copy : copies.getOrDefault(name, Collections.emptySortedMap()).entrySet()) {
      if (copy.getValue() <= Math.max(reach, expired)) {
        reach = Math.max(reach, copy.getKey());
      }
    }
    return reach;
  }
}
