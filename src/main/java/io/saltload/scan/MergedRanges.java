package io.saltload.scan;

import io.saltload.rowkey.KeyRange;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.jspecify.annotations.Nullable;

/** Reads several ranges as one, in the order that their keys would have without the salt. */
final class MergedRanges implements Closeable {
  private final List<ResultScanner> scanners = new ArrayList<>();
  private final PriorityQueue<Bucket> buckets = new PriorityQueue<>(Bucket::compare);

  /** The bucket of the row last returned. It moves on only when another row is asked for. */
  private @Nullable Bucket spent;

  private static final class Bucket {
    final ResultScanner scanner;
    final int prefixLength;
    Result row = Result.EMPTY_RESULT;
    @Nullable Result peeked;

    Bucket(ResultScanner scanner, int prefixLength) {
      this.scanner = scanner;
      this.prefixLength = prefixLength;
    }

    /** With a batch size, a row comes in pieces, and only the next row shows that it is whole. */
    boolean advance() throws IOException {
      Result piece = peeked == null ? scanner.next() : peeked;
      peeked = null;
      List<Result> pieces = new ArrayList<>();
      while (piece != null) {
        if (!pieces.isEmpty() && !Arrays.equals(piece.getRow(), pieces.get(0).getRow())) {
          peeked = piece;
          break;
        }
        pieces.add(piece);
        piece = piece.mayHaveMoreCellsInRow() ? scanner.next() : null;
      }
      row = Result.create(pieces.stream().flatMap(p -> Arrays.stream(p.rawCells())).toList());
      return !pieces.isEmpty();
    }

    static int compare(Bucket first, Bucket second) {
      byte[] a = first.row.getRow();
      byte[] b = second.row.getRow();
      int order =
          Arrays.compareUnsigned(a, first.prefixLength, a.length, b, second.prefixLength, b.length);
      return order != 0 ? order : Arrays.compareUnsigned(a, b);
    }
  }

  void add(Table table, Scan settings, KeyRange range) throws IOException {
    Scan scan = new Scan(settings).withStartRow(range.start()).withStopRow(range.stop());
    ResultScanner scanner = table.getScanner(scan);
    scanners.add(scanner);
    offer(new Bucket(scanner, range.start().length));
  }

  @Nullable Result next() throws IOException {
    if (spent != null) {
      offer(spent);
    }
    spent = buckets.poll();
    return spent == null ? null : spent.row;
  }

  private void offer(Bucket bucket) throws IOException {
    if (bucket.advance()) {
      buckets.add(bucket);
    }
  }

  @Override
  public void close() {
    scanners.forEach(ResultScanner::close);
  }
}
