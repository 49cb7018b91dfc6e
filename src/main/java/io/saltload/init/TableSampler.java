package io.saltload.init;

import io.saltload.infer.ByteStrings;
import io.saltload.infer.StoredRow;
import io.saltload.infer.TableReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** Reads a bounded number of rows from all over an HBase table. */
final class TableSampler implements TableReader {
  private static final int ROWS = 3000;
  private static final long BYTES = 32L << 20;
  private static final long BYTES_PER_REQUEST = 2L << 20;
  private static final int SEEKS = 1000;
  private static final int ROWS_PER_SEEK = 4;
  private static final int REGION_STARTS = 64;

  private final Table table;
  private final Random random = new Random(0);
  private final Map<String, StoredRow> rows = new LinkedHashMap<>();
  private final List<String> keys = new ArrayList<>();
  private long bytes;
  private long largestRow = 1;

  TableSampler(Table table) {
    this.table = table;
  }

  /** All rows of a small table. In a larger one, short runs of rows from random places. */
  List<StoredRow> sample(byte[][] regionStarts) throws IOException {
    if (read(new Scan(), ROWS + 1) > ROWS || bytes > BYTES) {
      // More of the first rows would make the sample one-sided.
      rows.keySet().retainAll(keys.subList(0, Math.min(keys.size(), ROWS_PER_SEEK)));
      keys.subList(rows.size(), keys.size()).clear();
      bytes = rows.values().stream().mapToLong(StoredRow::size).sum();
      read(new Scan().setReversed(true), ROWS_PER_SEEK);
      int starts = Math.min(REGION_STARTS, regionStarts.length);
      for (int i = 0; i < starts && bytes < BYTES; i++) {
        read(
            new Scan().withStartRow(regionStarts[i * regionStarts.length / starts]), ROWS_PER_SEEK);
      }
      for (int seek = 0; seek < SEEKS && rows.size() < ROWS && bytes < BYTES; seek++) {
        read(new Scan().withStartRow(ByteStrings.bytes(randomKey())), ROWS_PER_SEEK);
      }
    }
    return List.copyOf(rows.values());
  }

  /**
   * HBase cannot pick a random row, so this makes up a key like the known ones: the start of one,
   * and then each byte from the range that two others have at its place.
   */
  private String randomKey() {
    String model = anyKey();
    StringBuilder key =
        new StringBuilder(
            model.substring(0, random.nextBoolean() ? 0 : random.nextInt(model.length())));
    while (key.length() < model.length()) {
      int one = byteAt(anyKey(), key.length(), model);
      int other = byteAt(anyKey(), key.length(), model);
      int low = Math.min(one, other);
      boolean digits = Character.isDigit(one) && Character.isDigit(other) && one != other;
      key.append(
          (char)
              (digits
                  ? '0' + random.nextInt(10)
                  : random.nextInt(4) > 0 ? one : low + random.nextInt(Math.abs(one - other) + 1)));
    }
    return key.toString();
  }

  private String anyKey() {
    return keys.get(random.nextInt(keys.size()));
  }

  private static int byteAt(String key, int at, String otherwise) {
    return (at < key.length() ? key : otherwise).charAt(at);
  }

  private int read(Scan scan, int limit) throws IOException {
    int count = 0;
    scan.setLimit(limit).setMaxResultSize(BYTES_PER_REQUEST).setCacheBlocks(false);
    try (ResultScanner results = table.getScanner(scan)) {
      for (Result result = results.next();
          result != null;
          result = bytes > BYTES ? null : results.next()) {
        StoredRow row = stored(result);
        if (rows.putIfAbsent(row.key(), row) == null) {
          keys.add(row.key());
          bytes += row.size();
          largestRow = Math.max(largestRow, row.size());
        }
        count++;
      }
    }
    return count;
  }

  @Override
  public Map<String, StoredRow> get(Collection<String> wanted) throws IOException {
    Map<String, StoredRow> found = new HashMap<>();
    long batchSize = Math.max(1, Math.min(500, BYTES_PER_REQUEST / largestRow));
    Iterator<String> sorted = new TreeSet<>(wanted).iterator();
    while (sorted.hasNext()) {
      List<Get> batch = new ArrayList<>();
      while (sorted.hasNext() && batch.size() < batchSize) {
        batch.add(new Get(ByteStrings.bytes(sorted.next())).setCacheBlocks(false));
      }
      for (Result result : table.get(batch)) {
        if (!result.isEmpty()) {
          found.put(ByteStrings.of(result.getRow()), stored(result));
        }
      }
    }
    return found;
  }

  private static StoredRow stored(Result result) {
    Map<StoredRow.Address, String> cells = new LinkedHashMap<>();
    for (Cell cell : result.rawCells()) {
      cells.put(
          new StoredRow.Address(
              Bytes.toString(CellUtil.cloneFamily(cell)),
              ByteStrings.of(CellUtil.cloneQualifier(cell))),
          ByteStrings.of(CellUtil.cloneValue(cell)));
    }
    return new StoredRow(
        ByteStrings.of(result.getRow()),
        cells,
        Stream.of(result.rawCells()).map(Cell::getTimestamp).collect(Collectors.toSet()));
  }
}
