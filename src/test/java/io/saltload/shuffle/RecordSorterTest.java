package io.saltload.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.cell.ByteSink;
import io.saltload.source.Plans;
import io.saltload.testing.TestCluster;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterators;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.junit.jupiter.api.Test;

class RecordSorterTest {
  private static final byte[] ALPHABET = {0, 1, 'a', (byte) 0x80, (byte) 0xFF};

  @Test
  void recordsComeInTheOrderOfTheirKeysAndSlots() {
    inTask(
        () -> {
          for (int seed = 0; seed < 200; seed++) {
            List<byte[]> records = records(new Random(seed), seed * seed / 10, 0);

            assertThat(sorted(records)).as("seed %d", seed).isEqualTo(expected(records));
          }
          assertThat(TaskContext.get().taskMetrics().diskBytesSpilled()).isZero();
        });
  }

  @Test
  void withoutMemoryRunsAreSpilledMergedAndRemoved() {
    inTask(
        () -> {
          TaskContext task = TaskContext.get();
          MemoryConsumer hog = hog(task);
          long taken = hog.acquireMemory(Long.MAX_VALUE / 4);
          List<byte[]> records = records(new Random(1), 20_000, 2000);

          assertThat(sorted(records)).isEqualTo(expected(records));

          hog.freeMemory(taken);
          assertThat(task.taskMetrics().memoryBytesSpilled()).isGreaterThan(12 << 20);
          assertThat(task.taskMemoryManager().getMemoryConsumptionForThisTask()).isZero();
          assertThat(Plans.list(SparkEnv.get().blockManager().diskBlockManager().getAllFiles()))
              .noneMatch(file -> file.getName().startsWith("temp_local"));
        });
  }

  @Test
  void aParcelThatChangedOnItsWayIsRefused() {
    ByteSink parcel = new ByteSink();
    Parcels.add(parcel, new byte[] {0, 1, 0, 1, 'k'}, 0, 5);
    UnsafeRowWriter row = new UnsafeRowWriter(Parcels.FIELDS_IN_ROW);
    InternalRow sent = Parcels.toRow(parcel, row);

    row.getBuffer()[row.totalSize() - Long.BYTES] ^= 1;

    assertThatThrownBy(() -> Parcels.fromRow(sent)).hasMessageContaining("damaged");
  }

  private static MemoryConsumer hog(TaskContext task) {
    return new MemoryConsumer(task.taskMemoryManager(), 1, MemoryMode.ON_HEAP) {
      @Override
      public long spill(long size, MemoryConsumer trigger) {
        return 0;
      }
    };
  }

  private interface Work extends Serializable {
    void run() throws IOException;
  }

  private static void inTask(Work work) {
    JavaSparkContext.fromSparkContext(TestCluster.withoutHBase().spark().sparkContext())
        .parallelize(List.of(1), 1)
        .foreach(any -> work.run());
  }

  /** Keys grow out of each other, so that many are equal, or one is the start of another. */
  private static List<byte[]> records(Random random, int count, int longestBody) {
    List<byte[]> keys = new ArrayList<>(List.of(new byte[] {ALPHABET[random.nextInt(5)]}));
    List<byte[]> records = new ArrayList<>();
    ByteSink record = new ByteSink();
    while (records.size() < count) {
      byte[] stem = keys.get(random.nextInt(keys.size()));
      int kept = random.nextInt(3) == 0 ? random.nextInt(stem.length + 1) : stem.length;
      byte[] key =
          Arrays.copyOf(stem, Math.max(1, kept + (random.nextBoolean() ? 0 : random.nextInt(12))));
      for (int at = kept; at < key.length; at++) {
        key[at] = ALPHABET[random.nextInt(ALPHABET.length)];
      }
      keys.add(key);
      PackedRecord.begin(record, key, random.nextInt(3) * 200);
      record.insert(record.length(), records.size(), random.nextInt(longestBody + 1));
      records.add(record.copyFrom(0));
    }
    return records;
  }

  private static List<String> sorted(List<byte[]> records) throws IOException {
    RecordBatcher batcher = new RecordBatcher(1);
    Iterator<byte[]> input = records.iterator();
    var parcels =
        batcher.filledBy(
            () -> {
              if (input.hasNext()) {
                ByteSink record = new ByteSink();
                record.put(input.next());
                batcher.add(0, record);
              }
              return input.hasNext();
            });
    List<byte[]> sorted = new ArrayList<>();
    RecordSorter.sort(
        Iterators.transform(parcels, parcel -> parcel._2()),
        source -> {
          for (PackedRecord record = source.next(); record != null; record = source.next()) {
            sorted.add(Arrays.copyOfRange(record.bytes(), record.from(), record.to()));
          }
        });
    assertThat(sorted.stream().mapToLong(Arrays::hashCode).sum())
        .isEqualTo(records.stream().mapToLong(Arrays::hashCode).sum());
    return sorted.stream().map(RecordSorterTest::keyAndSlot).toList();
  }

  private static List<String> expected(List<byte[]> records) {
    return records.stream().map(RecordSorterTest::keyAndSlot).sorted().toList();
  }

  /** As text that sorts in the same way. */
  private static String keyAndSlot(byte[] record) {
    int keyEnd = 4 + ((record[0] & 0xFF) << 8 | record[1] & 0xFF);
    return HexFormat.of().formatHex(record, 4, keyEnd)
        + " "
        + HexFormat.of().formatHex(record, 2, 4);
  }
}
