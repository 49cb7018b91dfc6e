package io.saltload.model;

import io.saltload.cell.ByteSink;
import io.saltload.merge.CellRun;
import io.saltload.merge.KeyGrouper;
import io.saltload.merge.MergeSpec;
import io.saltload.merge.MergedRow;
import io.saltload.merge.RecordMaker;
import io.saltload.merge.RowSink;
import io.saltload.merge.SideRecords;
import io.saltload.merge.Tallies;
import io.saltload.shuffle.PackedRecord;
import io.saltload.shuffle.RecordSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Collects a batch's records, and sorts them in a list. */
final class MemoryShuffle implements RecordMaker.Output {
  final RecordMaker maker;
  final Tallies tallies;
  final List<PackedRecord> records = new ArrayList<>();

  MemoryShuffle(int slices) {
    maker = new RecordMaker(slices, this);
    tallies = new Tallies(slices);
  }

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

  static List<MergedRow> byFamily(List<MergedRow> rows) {
    return rows.stream()
        .flatMap(
            row ->
                row.runs().stream()
                    .collect(Collectors.groupingBy(CellRun::familyIndex))
                    .values()
                    .stream()
                    .map(runs -> new MergedRow(row.key(), runs, List.of())))
        .toList();
  }

  RecordSource sorted() {
    records.sort(PackedRecord.ORDER);
    return new ArrayDeque<>(records)::poll;
  }

  /** Ends the input, and merges it into the sink. */
  List<MergedRow> drain(MergeSpec spec, RowSink<List<MergedRow>> rows) throws IOException {
    maker.finish();
    new KeyGrouper(spec, tallies, rows).drain(sorted());
    tallies.requireWhole();
    return rows.finish();
  }
}
