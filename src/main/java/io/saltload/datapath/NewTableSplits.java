package io.saltload.datapath;

import io.saltload.cell.Column;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.Values;
import io.saltload.command.RunLog;
import io.saltload.exclusion.ListedRows;
import io.saltload.job.Job;
import io.saltload.job.Slice;
import io.saltload.job.Target;
import io.saltload.rowkey.KeyEncoder;
import io.saltload.rowkey.KeyFormat;
import io.saltload.rowkey.Layout;
import io.saltload.source.SourceSlice;
import io.saltload.source.SparkValues;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterators;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Where a new table is split: as the job says, by the salt's alphabet, or by a sample of keys. */
final class NewTableSplits {
  private static final int SAMPLES_PER_REGION = 200;
  private static final int MOST_SAMPLES = 200_000;

  private record Reservoir(long rows, List<byte[]> keys) implements Serializable {}

  private NewTableSplits() {}

  /** {@code job} is that of the main table or of an index. */
  static List<byte[]> of(
      BoundSource source,
      Job job,
      List<SourceSlice> files,
      @Nullable ListedRows listed,
      RunLog log) {
    Target.Create create = Objects.requireNonNull(job.target().create());
    List<byte[]> known =
        create.knownSplits(job.rowkey().bind(source.bound().columns(), job.zone()));
    if (!known.isEmpty() || create.regions() == 1) {
      return known;
    }
    log.phase("sample", "reading keys to choose the new table's splits");
    return quantiles(
        sample(source, job.rowkey(), files, listed, create.regions()), create.regions());
  }

  /** One extra scan, of the key's columns only, in the run that creates the table. */
  private static List<Reservoir> sample(
      BoundSource source,
      Layout layout,
      List<SourceSlice> files,
      @Nullable ListedRows listed,
      int regions) {
    List<String> names = new ArrayList<>(layout.columns());
    if (listed != null) {
      listed.spelling().columns().forEach(column -> names.add(column.name()));
    }
    List<Column> columns =
        source.bound().columns().stream()
            .filter(column -> names.stream().anyMatch(column.name()::equalsIgnoreCase))
            .toList();
    KeyFormat format = layout.bind(columns, source.job().zone());
    List<Slice> slices = files.stream().map(SourceSlice::slice).toList();
    JavaRDD<InternalRow> rows = source.rows().read(files, columns);
    long wanted = Math.min(MOST_SAMPLES, (long) regions * SAMPLES_PER_REGION);
    int size = (int) (wanted / Math.max(1, rows.getNumPartitions())) + 10;

    return rows.mapPartitionsWithIndex(
            (seed, part) ->
                List.of(
                        fill(
                            listed == null ? part : unlisted(part, listed, columns),
                            format,
                            slices,
                            columns,
                            size,
                            seed))
                    .iterator(),
            true)
        .collect();
  }

  /** A split key stays in HBase for good. */
  private static Iterator<InternalRow> unlisted(
      Iterator<InternalRow> rows, ListedRows listed, List<Column> columns) {
    Predicate<Values> isListed = listed.inSource(columns);
    SparkValues values = new SparkValues(columns);
    return Iterators.filter(
        rows,
        row -> {
          values.point(row, columns.size());
          return !isListed.test(values);
        });
  }

  private static Reservoir fill(
      Iterator<InternalRow> rows,
      KeyFormat format,
      List<Slice> slices,
      List<Column> columns,
      int size,
      int seed) {
    List<KeyEncoder> encoders = slices.stream().map(s -> format.encoder(s.start())).toList();
    Random random = new Random(seed);
    SparkValues values = new SparkValues(columns);
    int width = columns.size();
    List<byte[]> keys = new ArrayList<>();
    long seen = 0;
    while (rows.hasNext()) {
      InternalRow row = rows.next();
      long place = seen < size ? seen : Math.floorMod(random.nextLong(), seen + 1);
      if (place < size) {
        values.point(row, width);
        try {
          byte[] key = encoders.get(row.getInt(width)).encode(values);
          if (place < keys.size()) {
            keys.set((int) place, key);
          } else {
            keys.add(key);
          }
        } catch (UnfitValue reportedByTheLoad) {
          continue;
        }
      }
      seen++;
    }
    return new Reservoir(seen, keys);
  }

  private static List<byte[]> quantiles(List<Reservoir> reservoirs, int regions) {
    Map<byte[], Double> rowsAtKey = new TreeMap<>(Arrays::compareUnsigned);
    for (Reservoir reservoir : reservoirs) {
      double weight = (double) reservoir.rows() / reservoir.keys().size();
      reservoir.keys().forEach(key -> rowsAtKey.merge(key, weight, Double::sum));
    }
    double step = reservoirs.stream().mapToDouble(Reservoir::rows).sum() / regions;
    List<byte[]> splits = new ArrayList<>();
    double before = 0;
    for (Map.Entry<byte[], Double> key : rowsAtKey.entrySet()) {
      if (splits.size() < regions - 1 && before >= step * (splits.size() + 1)) {
        splits.add(key.getKey());
      }
      before += key.getValue();
    }
    return splits;
  }
}
