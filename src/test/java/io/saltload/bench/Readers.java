package io.saltload.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.RandomRowFilter;

/** How long a reader's Gets of an earlier hour take, before and during a load of the next. */
record Readers(Rig rig, int rounds) {
  private static final int ROWS = 1_000_000;
  private static final long PAUSE_NANOS = Duration.ofMillis(5).toNanos();
  private static final Duration BEFORE = Duration.ofSeconds(5);

  void compare() throws IOException {
    Map<String, List<Long>> nanos = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      for (Contender contender :
          List.of(Contender.SALTLOAD, Contender.HBASE_SPARK, Contender.PUTS)) {
        Rig.Load load = rig.prepare(Workload.SELLERS, ROWS, 2, 16);
        rig.saltload(load, "run", "--slice", Workload.lastHours(2).get(0).toString());
        try (Table table = rig.table(load)) {
          List<byte[]> keys = someKeys(table);
          // The blocks get into HBase's cache, as those of a served table are.
          table.get(keys.stream().map(Get::new).toList());
          IdleMachine.await();
          long end = System.nanoTime() + BEFORE.toNanos();
          nanos
              .computeIfAbsent(contender.label + ", before", any -> new ArrayList<>())
              .addAll(read(table, keys, () -> System.nanoTime() < end));
          List<Long> during =
              nanos.computeIfAbsent(contender.label + ", during", any -> new ArrayList<>());
          rig.meanwhile = process -> during.addAll(read(table, keys, process::isAlive));
          rig.time(contender, load);
          rig.meanwhile = process -> {};
        }
        rig.drop(load);
      }
    }
    nanos.forEach(
        (label, times) -> {
          Collections.sort(times);
          System.out.printf(
              Locale.ROOT,
              "%s: %,d Gets, median %.1f ms, 99th percentile %.1f ms, longest %.0f ms%n",
              label,
              times.size(),
              times.get(times.size() / 2) / 1e6,
              times.get(times.size() * 99 / 100) / 1e6,
              times.get(times.size() - 1) / 1e6);
        });
  }

  private static List<byte[]> someKeys(Table table) throws IOException {
    List<byte[]> keys = new ArrayList<>();
    try (ResultScanner rows = table.getScanner(new Scan().setFilter(new RandomRowFilter(0.001f)))) {
      rows.forEach(row -> keys.add(row.getRow()));
    }
    Collections.shuffle(keys, new Random(0));
    return keys;
  }

  private static List<Long> read(Table table, List<byte[]> keys, BooleanSupplier goesOn) {
    List<Long> nanos = new ArrayList<>();
    try {
      while (goesOn.getAsBoolean()) {
        long start = System.nanoTime();
        if (table.get(new Get(keys.get(nanos.size() % keys.size()))).isEmpty()) {
          throw new IllegalStateException("A row is gone");
        }
        nanos.add(System.nanoTime() - start);
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return nanos;
  }
}
