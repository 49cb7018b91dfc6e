package io.saltload.merge;

import io.saltload.cell.ByteSink;
import io.saltload.cell.JavaValues;
import io.saltload.job.BoundJob;
import io.saltload.job.Job;
import io.saltload.job.JobText;
import io.saltload.job.Slice;
import io.saltload.shuffle.PackedRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** A job of changes, whose rows go through the real packing and merging with no Spark. */
final class MemoryMerge {
  private static final int MAX_CELL_BYTES = 10 << 20;

  private final BoundJob bound;
  private final List<ColumnName> columns;

  /** What a batch writes. */
  record Batch(MergeSpec spec, Tallies tallies, List<MergedRow> rows) {

    /** What the batch leaves for the one whose slice at {@code replacedBy} replaces its own. */
    KeyList keyList(int slice, int replacedBy) {
      return keyList(slice, PriorLoad.Role.REPLACED, replacedBy);
    }

    KeyList keyList(int slice, PriorLoad.Role role, int replacedBy) {
      List<ColumnName> names = spec.columns();
      return new KeyList(
          new PriorLoad(
              role,
              "",
              Slice.WHOLE,
              spec.timestamp(slice),
              replacedBy,
              names,
              names.size(),
              List.of()),
          rows.stream()
              .flatMap(
                  row ->
                      row.written().stream()
                          .filter(written -> written.slice() == slice)
                          .map(written -> new PriorKey(0, row.key(), written.listed())))
              .toList());
    }
  }

  /** An earlier load with its entries. */
  record KeyList(PriorLoad load, List<PriorKey> entries) {}

  /**
   * A row has the key {@code k}, the rank {@code seq}, the given columns, and whether it deletes.
   * The families may be d and m.
   */
  MemoryMerge(String families, String... sourceColumns) {
    Job job =
        JobText.parse(
            JobText.yaml(
                    "table: t, slice: {dt: yyyyMMdd}, delete_when: gone",
                    "parts: [k]",
                    "table: t, slices_are: changes, families: " + families)
                + "duplicates: {keep_highest: seq}");
    List<String> schema = new ArrayList<>(List.of("k string", "seq int"));
    schema.addAll(List.of(sourceColumns));
    bound = BoundJob.bind(job, JobText.schema(schema.toArray(String[]::new)));
    columns = ColumnName.of(bound);
  }

  Batch load(long timestamp, List<List<JavaValues>> slices, List<KeyList> earlier) {
    return load(timestamp, slices, earlier, spec -> spec);
  }

  Batch load(
      long timestamp,
      List<List<JavaValues>> slices,
      List<KeyList> earlier,
      UnaryOperator<MergeSpec> change) {
    MergeSpec spec =
        change.apply(
            new MergeSpec(
                Collections.nCopies(slices.size(), Slice.WHOLE),
                timestamp,
                columns,
                List.of(
                    new MergeSpec.Family("d", Lifetimes.FOREVER),
                    new MergeSpec.Family("m", Lifetimes.FOREVER)),
                MergeSpec.KeyRule.LAYERED,
                true,
                earlier.stream().map(KeyList::load).toList(),
                null,
                List.of()));
    Shuffle shuffle = new Shuffle(new ArrayList<>(), new Tallies(slices.size()), new ArrayList<>());
    RecordMaker maker = new RecordMaker(slices.size(), shuffle);
    var packer =
        maker.sourceRows(
            new SourceEncoding(
                bound, ZoneOffset.UTC, spec.slices(), MAX_CELL_BYTES, timestamp, null));
    for (int slice = 0; slice < slices.size(); slice++) {
      for (JavaValues row : slices.get(slice)) {
        packer.accept(row, slice);
      }
    }
    for (int load = 0; load < earlier.size(); load++) {
      for (PriorKey entry : earlier.get(load).entries()) {
        maker.priorKey(new PriorKey(load, entry.key(), entry.columns()));
      }
    }
    maker.finish();
    shuffle.records().sort(PackedRecord.ORDER);
    try {
      new KeyGrouper(spec, shuffle.tallies(), shuffle)
          .drain(new ArrayDeque<>(shuffle.records())::poll);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    shuffle.tallies().requireWhole();
    return new Batch(spec, shuffle.tallies(), shuffle.finish());
  }

  private record Shuffle(List<PackedRecord> records, Tallies tallies, List<MergedRow> finish)
      implements RecordMaker.Output, RowSink<List<MergedRow>> {
    @Override
    public void toKey(byte[] key, ByteSink record) {
      records.add(new PackedRecord(record.copyFrom(0), 0, record.length()));
    }

    @Override
    public void toSide(ByteSink record) {
      try {
        SideRecords.read(record.copyFrom(0), tallies, (slice, json) -> {});
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void write(List<MergedRow> rows) {
      finish.addAll(rows);
    }

    @Override
    public void close() {}
  }
}
