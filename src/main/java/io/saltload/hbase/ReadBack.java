package io.saltload.hbase;

import io.saltload.merge.MergeSpec;
import io.saltload.problem.Printable;
import io.saltload.problem.SampledCount;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;

/**
 * What a client sees of the sampled cells after a load.
 *
 * @param wrong cells that are hidden, missing or not removed
 * @param overwritten cells that another writer has changed since the load's time
 */
public record ReadBack(SampledCount wrong, SampledCount overwritten) {
  private static final int GETS_PER_CALL = 200;
  private static final long BYTES_PER_CALL = 2 << 20;

  /**
   * A sample, and the timestamp of the cell that shows in its column, or of a marker that hides it.
   */
  public record Sighting(Sample sample, boolean shows, long timestamp, boolean sameValue) {}

  public static List<Sighting> look(ParallelReads table, List<Sample> samples) throws IOException {
    return table.upTo(Integer.MAX_VALUE, Lists.partition(samples, GETS_PER_CALL), ReadBack::lookAt);
  }

  /** Asks for lengths first, so that no batch of values can be larger than planned. */
  private static List<Sighting> lookAt(Table table, List<Sample> samples) throws IOException {
    List<Sighting> sightings = new ArrayList<>();
    Result[] lengths =
        table.get(samples.stream().map(s -> get(s).setFilter(new KeyOnlyFilter(true))).toList());
    int from = 0;
    long bytes = 0;
    for (int at = 0; at < lengths.length; at++) {
      bytes += lengths[at].isEmpty() ? 0 : Bytes.toInt(lengths[at].value());
      if (bytes >= BYTES_PER_CALL || at == lengths.length - 1) {
        addValues(table, samples.subList(from, at + 1), sightings);
        from = at + 1;
        bytes = 0;
      }
    }
    return sightings;
  }

  private static Get get(Sample sample) {
    return new Get(sample.key())
        .addColumn(sample.family(), sample.qualifier())
        .setCacheBlocks(false);
  }

  private static void addValues(Table table, List<Sample> samples, List<Sighting> sightings)
      throws IOException {
    Result[] results = table.get(samples.stream().map(ReadBack::get).toList());
    for (int i = 0; i < results.length; i++) {
      Sample sample = samples.get(i);
      Cell found = results[i].isEmpty() ? null : results[i].rawCells()[0];
      sightings.add(
          found == null
              ? new Sighting(
                  sample, false, sample.digest() == null ? 0 : newestMarker(table, sample), false)
              : new Sighting(
                  sample,
                  true,
                  found.getTimestamp(),
                  Arrays.equals(sample.digest(), Sample.digestOf(found))));
    }
  }

  private static long newestMarker(Table table, Sample sample) throws IOException {
    Scan raw =
        new Scan()
            .withStartRow(sample.key())
            .withStopRow(sample.key(), true)
            .addFamily(sample.family())
            .setRaw(true)
            .setFilter(new KeyOnlyFilter());
    try (ResultScanner rows = table.getScanner(raw)) {
      return Stream.ofNullable(rows.next())
          .flatMap(row -> Arrays.stream(row.rawCells()))
          .filter(
              cell ->
                  cell.getType() == Cell.Type.DeleteFamily
                      || (CellUtil.isDelete(cell)
                          && CellUtil.matchingQualifier(cell, sample.qualifier())))
          .mapToLong(Cell::getTimestamp)
          .max()
          .orElse(0);
    }
  }

  /** Events give way to whatever has a later time, whenever it was written. */
  public static ReadBack ofEvents(List<Sighting> sightings, MergeSpec spec, long now) {
    List<String> families = spec.families().stream().map(MergeSpec.Family::name).toList();
    ReadBack seen = new ReadBack(new SampledCount(), new SampledCount());
    for (Sighting found : sightings) {
      Sample sample = found.sample();
      boolean isSettled =
          found.timestamp() > sample.timestamp()
              || (found.timestamp() == sample.timestamp() && (found.sameValue() || !found.shows()))
              || spec.mayHaveExpired(
                  families.indexOf(Bytes.toString(sample.family())), sample.timestamp(), now);
      if (!isSettled) {
        seen.wrong.add(
            nameOf(sample) + (found.shows() ? " still shows another value" : " is not visible"));
      }
    }
    return seen;
  }

  private static String nameOf(Sample sample) {
    return "%s %s:%s"
        .formatted(
            Printable.bytes(sample.key()),
            Printable.bytes(sample.family()),
            Printable.bytes(sample.qualifier()));
  }

  /** {@code now} is HBase's time after the look. */
  public static ReadBack of(
      List<Sighting> sightings, long firstTimestamp, FutureCells future, long now) {
    ReadBack seen = new ReadBack(new SampledCount(), new SampledCount());
    for (Sighting found : sightings) {
      Sample sample = found.sample();
      String cell = nameOf(sample);
      boolean sparedOnPurpose =
          sample.timestamp() < firstTimestamp && found.timestamp() > sample.timestamp();
      boolean fromFuture =
          found.timestamp() > now + FutureCells.LEEWAY_MILLIS || future.mayHave(sample.key());
      if (!found.shows()) {
        if (sample.digest() != null && found.timestamp() > sample.timestamp() && !fromFuture) {
          seen.overwritten.add(cell);
        } else if (sample.digest() != null) {
          seen.wrong.add(cell + " is not visible");
        }
      } else if (!sparedOnPurpose
          && !(found.sameValue() && found.timestamp() >= sample.timestamp())) {
        if (found.timestamp() <= sample.timestamp()) {
          seen.wrong.add(cell + " still shows an older value");
        } else if (fromFuture) {
          seen.wrong.add(
              cell + " is hidden by a value with the future timestamp " + found.timestamp());
        } else {
          seen.overwritten.add(cell);
        }
      }
    }
    return seen;
  }
}
