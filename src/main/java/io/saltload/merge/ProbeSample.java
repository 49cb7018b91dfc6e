package io.saltload.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cell.ByteSink;
import io.saltload.shuffle.Varint;
import io.saltload.shuffle.VarintReader;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;

/** A bounded sample of rows: those with the lowest hashes, however the input was split. */
final class ProbeSample implements Serializable {
  private static final long serialVersionUID = 2L;

  private final int size;
  private transient TreeMap<Long, Probe> byHash = new TreeMap<>();
  private long limit = Long.MAX_VALUE;

  ProbeSample(int size) {
    this.size = size;
  }

  boolean wants(long hash) {
    return hash < limit;
  }

  /** The probe names its column. */
  void add(long hash, Probe probe) {
    byHash.put(hash, probe);
    if (byHash.size() > size) {
      limit = byHash.pollLastEntry().getKey();
    }
  }

  void addAll(ProbeSample other) {
    other.byHash.headMap(limit).forEach(this::add);
  }

  List<Probe> probes() {
    return List.copyOf(byHash.values());
  }

  /** As one array: Java's serialization takes long over the thousand records of each task. */
  private void writeObject(ObjectOutputStream out) throws IOException {
    ByteSink packed = new ByteSink();
    byHash.forEach(
        (hash, probe) -> {
          packed.putBits(hash, Long.BYTES);
          Varint.putField(packed, probe.key());
          Varint.putField(packed, Objects.requireNonNull(probe.family()).getBytes(UTF_8));
          Varint.putField(packed, Objects.requireNonNull(probe.qualifier()));
          packed.putBits(probe.timestamp(), Long.BYTES);
        });
    out.defaultWriteObject();
    out.writeObject(packed.copyFrom(0));
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    byHash = new TreeMap<>();
    for (VarintReader packed = new VarintReader((byte[]) in.readObject(), 0); packed.hasMore(); ) {
      byHash.put(
          packed.fixedLong(),
          new Probe(
              packed.field(),
              new String(packed.field(), UTF_8),
              packed.field(),
              packed.fixedLong()));
    }
  }
}
