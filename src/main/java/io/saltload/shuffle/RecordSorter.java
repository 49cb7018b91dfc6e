package io.saltload.shuffle;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.util.TaskCompletionListener;

/**
 * Sorts a task's {@link PackedRecord} records in the memory that Spark grants it. What does not fit
 * is spilled in sorted runs, which are merged.
 */
public final class RecordSorter extends MemoryConsumer implements Closeable {
  private static final long MEMORY_STEP = 4 << 20;
  private static final int MOST_RECORDS_IN_MEMORY = 1 << 27;

  private final TaskContext task;
  private final List<SpilledRun> spilled = new ArrayList<>();
  private final List<byte[]> parcels = new ArrayList<>();
  private int records;
  private long held;

  /** Reads the records, and may keep them. */
  public interface Consumer {
    void accept(RecordSource sorted) throws IOException;
  }

  private record Head(PackedRecord record, RecordSource rest) {}

  private RecordSorter(TaskContext task) {
    super(task.taskMemoryManager(), MEMORY_STEP, MemoryMode.ON_HEAP);
    this.task = task;
  }

  public static void sort(Iterator<InternalRow> shuffled, Consumer consumer) throws IOException {
    try (RecordSorter sorter = new RecordSorter(TaskContext.get())) {
      consumer.accept(sorter.sort(shuffled, false));
    }
  }

  /** For a task that writes another shuffle meanwhile. The records last until the task ends. */
  public static RecordSource open(Iterator<InternalRow> shuffled) throws IOException {
    RecordSorter sorter = new RecordSorter(TaskContext.get());
    sorter.task.addTaskCompletionListener((TaskCompletionListener) task -> sorter.close());
    return sorter.sort(shuffled, true);
  }

  private RecordSource sort(Iterator<InternalRow> shuffled, boolean leavesRoom) throws IOException {
    while (shuffled.hasNext()) {
      add(Parcels.fromRow(shuffled.next()));
    }
    if (leavesRoom) {
      long room = acquireMemory(held);
      freeMemory(room);
      if (room < held) {
        spillAll();
      }
    }
    RecordSource sorted = sorted();
    return () -> {
      task.killTaskIfInterrupted();
      return sorted.next();
    };
  }

  private void add(byte[] parcel) throws IOException {
    int count = Parcels.count(parcel);
    parcels.add(parcel);
    records += count;
    held += parcel.length + (long) count * MemoryRun.BYTES_PER_RECORD;
    if (held > getUsed()) {
      acquireMemory(held - getUsed() + MEMORY_STEP);
    }
    if (held > Math.max(getUsed(), MEMORY_STEP) || records > MOST_RECORDS_IN_MEMORY) {
      spillAll();
    }
  }

  private void spillAll() throws IOException {
    SpilledRun run = new SpilledRun();
    spilled.add(run);
    task.taskMetrics().incDiskBytesSpilled(run.write(new MemoryRun(parcels, records)));
    task.taskMetrics().incMemoryBytesSpilled(held);
    parcels.clear();
    records = 0;
    held = 0;
    // Tasks that have started since are waiting for their share.
    freeMemory(getUsed());
  }

  private RecordSource sorted() throws IOException {
    MemoryRun last = new MemoryRun(parcels, records);
    if (spilled.isEmpty()) {
      return last;
    }
    Queue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::record, PackedRecord.ORDER));
    advance(last, heads);
    for (SpilledRun run : spilled) {
      advance(run, heads);
    }
    return () -> {
      Head first = heads.poll();
      if (first == null) {
        return null;
      }
      advance(first.rest(), heads);
      return first.record();
    };
  }

  private static void advance(RecordSource run, Queue<Head> heads) throws IOException {
    PackedRecord record = run.next();
    if (record != null) {
      heads.add(new Head(record, run));
    }
  }

  /** It spills by itself when it gets too little, and before anything else needs memory. */
  @Override
  public long spill(long size, MemoryConsumer trigger) {
    return 0;
  }

  @Override
  public void close() {
    spilled.forEach(SpilledRun::close);
    freeMemory(getUsed());
  }
}
