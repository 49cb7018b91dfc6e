package io.saltload.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.saltload.cell.ByteSink;
import io.saltload.cell.Column;
import io.saltload.cell.Encoding;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.Values;
import io.saltload.json.Json;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.shuffle.Varint;
import io.saltload.shuffle.VarintReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Rejected rows and counts of rows read. They cross the shuffle like data and come back in task
 * results, so a retried task cannot count twice, as it would with an accumulator.
 */
public final class SideRecords {
  private static final int COUNT = 0;
  private static final int REJECTED = 1;
  private static final int NULLS = 2;
  private static final int EXCLUDED = 3;

  private SideRecords() {}

  static void packCount(int slice, long rows, long checksum, long omitted, ByteSink out) {
    begin(COUNT, slice, out);
    Varint.putField(
        out,
        ByteBuffer.allocate(3 * Long.BYTES)
            .putLong(rows)
            .putLong(checksum)
            .putLong(omitted)
            .array());
  }

  /** For a listed row that has no key. */
  static void packExcluded(int slice, ByteSink out) {
    begin(EXCLUDED, slice, out);
  }

  static void packNulls(int slice, long rows, long[] byColumn, ByteSink out) {
    begin(NULLS, slice, out);
    out.putBits(rows, Long.BYTES);
    Varint.put(out, byColumn.length);
    Arrays.stream(byColumn).forEach(count -> out.putBits(count, Long.BYTES));
  }

  static void packRejected(
      SourceEncoding encoding, int slice, Values row, UnfitValue why, ByteSink out) {
    ObjectNode rejected =
        Json.object()
            .put("slice", encoding.slices().get(slice).toString())
            .put("column", why.column())
            .put("reason", why.reason());
    ObjectNode values = rejected.putObject("row");
    for (int at = 0; at < encoding.job().sourceWidth(); at++) {
      Column column = encoding.job().columns().get(at);
      values.put(column.name(), row.isNull(at) ? null : show(encoding, column, row, at));
    }
    begin(REJECTED, slice, out);
    Varint.putField(out, (why.column() + " " + why.reason()).getBytes(UTF_8));
    Varint.putField(out, Json.write(values));
    Varint.putField(out, Json.write(rejected));
  }

  public static void read(byte[] bytes, Tallies tallies, RejectSink rejects) throws IOException {
    VarintReader record = new VarintReader(bytes, 0);
    int kind = record.varint();
    int slice = record.varint();
    Tally tally = tallies.of(slice);
    if (kind == COUNT) {
      ByteBuffer numbers = ByteBuffer.wrap(record.field());
      tally.read += numbers.getLong();
      tally.checksumRead += numbers.getLong();
      tally.checksumOmitted += numbers.getLong();
    } else if (kind == EXCLUDED) {
      tally.excluded++;
    } else if (kind == NULLS) {
      long rows = record.fixedLong();
      long[] byColumn = new long[record.varint()];
      Arrays.setAll(byColumn, at -> record.fixedLong());
      tally.addNulls(rows, byColumn);
    } else {
      String reason = new String(record.field(), UTF_8);
      tally.reject(reason, new String(record.field(), UTF_8));
      rejects.write(slice, record.field());
    }
  }

  private static String show(SourceEncoding encoding, Column column, Values row, int at) {
    try {
      ByteSink text = new ByteSink();
      Encoding.TEXT.writer(column, encoding.zone()).write(row, at, text);
      return Printable.shortened(new String(text.array(), 0, text.length(), UTF_8));
    } catch (UnfitValue | Failure noText) {
      return "(cannot be shown as text)";
    }
  }

  private static void begin(int kind, int slice, ByteSink out) {
    out.truncate(0);
    Varint.put(out, kind);
    Varint.put(out, slice);
  }
}
