package io.saltload.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.merge.MemoryMerge.Batch;
import io.saltload.merge.MemoryMerge.KeyList;
import io.saltload.merge.RandomSlices.Row;
import io.saltload.shuffle.VarintReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

/**
 * A job of one family takes the shortcuts. With a map beside it, even one that is always NULL, no
 * row is plain and no earlier load has the same columns, so that job takes none.
 */
class FastPathTest {
  private final MemoryMerge fast = RandomSlices.jobWithoutMap();
  private final MemoryMerge general = RandomSlices.jobWithMap();

  @Test
  void bothPathsGiveTheSameCellsCountsAndKeyLists() {
    for (int seed = 0; seed < 600; seed++) {
      Random random = new Random(seed);
      List<List<Row>> rows = new RandomSlices(random).next(1 + random.nextInt(2));
      List<KeyList> earlier = earlierLoads(random, rows);
      UnaryOperator<MergeSpec> rules = rules(random);

      Batch quick = fast.load(200, RandomSlices.values(rows, Row::withoutMap), earlier, rules);
      Batch slow = general.load(200, RandomSlices.values(rows, Row::withNullMap), earlier, rules);

      assertThat(describe(quick)).as("seed %d", seed).isEqualTo(describe(slow));
      quick.rows().forEach(row -> row.runs().forEach(FastPathTest::assertAgreesWithItsCells));
    }
  }

  /** Half of them had the same rows, as in most reruns. */
  private List<KeyList> earlierLoads(Random random, List<List<Row>> rows) {
    List<KeyList> lists = new ArrayList<>();
    for (int left = random.nextInt(3); left > 0; left--) {
      List<List<Row>> old =
          random.nextBoolean() ? rows : new RandomSlices(random).next(rows.size());
      Batch load = fast.load(100 - 10 * left, RandomSlices.values(old, Row::withoutMap), List.of());
      PriorLoad.Role role =
          switch (random.nextInt(8)) {
            case 0 -> PriorLoad.Role.HISTORY;
            case 1 -> PriorLoad.Role.LEFT_OUT;
            default -> PriorLoad.Role.REPLACED;
          };
      lists.add(load.keyList(random.nextInt(rows.size()), role, random.nextInt(rows.size())));
    }
    return lists;
  }

  private static UnaryOperator<MergeSpec> rules(Random random) {
    MergeSpec.KeyRule rule =
        List.of(
                MergeSpec.KeyRule.ONE_SLICE,
                MergeSpec.KeyRule.LAYERED,
                MergeSpec.KeyRule.RESTORED,
                MergeSpec.KeyRule.PATCHED)
            .get(random.nextInt(4));
    boolean marksNulls = random.nextBoolean() && rule != MergeSpec.KeyRule.PATCHED;
    return spec ->
        new MergeSpec(
            spec.slices(),
            spec.firstTimestamp(),
            spec.columns(),
            spec.families(),
            rule,
            marksNulls,
            spec.priorLoads(),
            null,
            List.of());
  }

  private static List<Object> describe(Batch batch) {
    List<Object> facts = new ArrayList<>();
    for (MergedRow row : batch.rows()) {
      row.cells().stream()
          .filter(cell -> !cell.clearsFamily())
          .forEach(cell -> facts.add(new KeyValue(cell) + " " + Versions.show(cell)));
      for (MergedRow.Written written : row.written()) {
        facts.add(
            List.of(
                Bytes.toString(row.key()),
                written.slice(),
                written.kind(),
                names(written.listed(), batch.spec().columns())));
      }
    }
    for (int slice = 0; slice < batch.spec().slices().size(); slice++) {
      Tally tally = batch.tallies().of(slice);
      facts.add(tally.counts().byName());
      facts.add(
          List.of(
              tally.kept(), tally.leftOut(), tally.dropped().count(), tally.overlaps().count()));
      tally
          .sample()
          .forEach(probe -> facts.add(Bytes.toString(probe.key(), " ", probe.qualifier())));
    }
    return facts;
  }

  private static List<String> names(byte[] listed, List<ColumnName> columns) {
    List<String> names = new ArrayList<>();
    for (VarintReader numbers = new VarintReader(listed, 0); numbers.hasMore(); ) {
      int number = numbers.varint();
      names.add(number == columns.size() ? "deleted" : columns.get(number).qualifier());
    }
    return names;
  }

  /** The writer trusts a run's totals. The sizes here are those of HBase's own cells. */
  private static void assertAgreesWithItsCells(CellRun run) {
    List<KeyValue> cells = run.cells().stream().map(KeyValue::new).toList();
    var sizes = cells.stream().mapToInt(KeyValue::getLength).summaryStatistics();

    assertThat(run.count()).isEqualTo(cells.size());
    assertThat(run.bytes()).isEqualTo(sizes.getSum());
    assertThat(run.largestBytes()).isEqualTo(sizes.getMax());
    assertThat(run.valueBytes()).isEqualTo(cells.stream().mapToInt(KeyValue::getValueLength).sum());
    assertThat(run.values()).isEqualTo(run.cells().stream().filter(RowCell::isValue).count());
    assertThat(new KeyValue(run.first())).isEqualTo(cells.get(0));
    assertThat(new KeyValue(run.last())).isEqualTo(cells.get(cells.size() - 1));
  }
}
