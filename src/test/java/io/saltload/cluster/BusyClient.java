package io.saltload.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.model.ClusterStore;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** Writes its own family in the jobs' rows all the time, and reads back what it wrote before. */
final class BusyClient {
  static final String FAMILY = "client";

  private final ClusterStore store;
  private final Random random = new Random(0);
  private final List<String> keys = new CopyOnWriteArrayList<>(List.of("one#a", "one#z"));
  private final Map<String, Long> written = new HashMap<>();
  private final FutureTask<Long> work = new FutureTask<>(this::serve);
  private volatile boolean stopped;

  BusyClient(ClusterStore store) {
    this.store = store;
    Thread thread = new Thread(work, "client");
    thread.setDaemon(true);
    thread.start();
  }

  void alsoWrite(Stream<String> rows) {
    rows.distinct().filter(row -> !keys.contains(row)).toList().forEach(keys::add);
  }

  /** For what takes the client's cells away by right. */
  synchronized void forgetDuring(Runnable change) {
    change.run();
    written.clear();
  }

  /** Returns how many cells it wrote, or throws if one was lost. */
  long stop() throws Exception {
    stopped = true;
    return work.get();
  }

  private long serve() throws Exception {
    long count = 0;
    while (!stopped) {
      checkAndWrite(keys.get(random.nextInt(keys.size())), ++count);
      Thread.sleep(40);
    }
    for (String key : keys) {
      checkAndWrite(key, ++count);
    }
    return count;
  }

  /** The number is the timestamp too, since a region may move to a server with a slower clock. */
  private synchronized void checkAndWrite(String key, long number) throws IOException {
    if (written.containsKey(key)) {
      try (Table table = store.hbase().getTable(store.name())) {
        Get get = new Get(Bytes.toBytes(key)).addFamily(Bytes.toBytes(FAMILY));
        assertThat(Bytes.toString(table.get(get).value()))
            .as("the client's cell in " + key)
            .isEqualTo(written.get(key).toString());
      }
    }
    store.write(key, FAMILY, "n", String.valueOf(number), number);
    written.put(key, number);
  }
}
