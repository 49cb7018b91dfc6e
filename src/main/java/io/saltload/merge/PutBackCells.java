package io.saltload.merge;

import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.VarintReader;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The cells of one key that undos of changes wrote again. Only there may a marker be newer than the
 * load that it removes: anywhere else it would also hide what other programs wrote in between.
 */
final class PutBackCells {
  private final List<PriorLoad> loads;
  private final ColumnAddress[][] addressesOfLoad;
  private final Map<Name, Long> timestamps = new HashMap<>();

  private record Name(int family, ByteBuffer qualifier) {
    static Name of(ColumnAddress address) {
      return new Name(address.familyIndex(), ByteBuffer.wrap(address.qualifier()));
    }
  }

  PutBackCells(List<PriorLoad> loads, ColumnAddress[][] addressesOfLoad) {
    this.loads = loads;
    this.addressesOfLoad = addressesOfLoad;
  }

  /** Moves on to the key that has these entries in key lists. */
  void read(List<PackedRecord> prior) {
    timestamps.clear();
    for (PackedRecord record : prior) {
      VarintReader body = record.body();
      int number = body.varint();
      PriorLoad load = loads.get(number);
      while (load.role() == PriorLoad.Role.PUT_BACK && body.hasMore()) {
        ColumnAddress address = addressesOfLoad[number][body.varint()].resolve(body);
        timestamps.merge(Name.of(address), load.timestamp(), Math::max);
      }
    }
  }

  /** The time up to which a marker must hide the column, to remove what the load wrote there. */
  long reach(PriorLoad load, ColumnAddress address) {
    return timestamps.isEmpty()
        ? load.timestamp()
        : Math.max(load.timestamp(), timestamps.getOrDefault(Name.of(address), 0L));
  }

  /** The highest reach in any column. */
  long reach(PriorLoad load) {
    return timestamps.values().stream().reduce(load.timestamp(), Math::max);
  }
}
