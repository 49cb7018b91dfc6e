package io.saltload.rowkey;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cell.JavaValues;
import io.saltload.job.Job;
import io.saltload.job.JobFile;
import java.io.ByteArrayInputStream;
import java.time.LocalDateTime;

/** Layouts as a job file spells them. */
public final class Keys {
  public static final LocalDateTime SLICE = LocalDateTime.of(2026, 12, 30, 7, 0);

  private Keys() {}

  /** An hourly job in Shanghai. A {@code rowkey} that starts with "phoenix " is for Phoenix. */
  public static String yaml(String types, String rowkey) {
    return """
        name: keys
        zone: Asia/Shanghai
        source: {table: t, slice: {dt: yyyyMMdd, hr: HH}, types: {%s}}
        rowkey: {%s}
        target: {table: t, encoding: %s, families: {d: [v]}, slices_are: %s}
        """
        .formatted(
            types,
            rowkey.replaceFirst("^phoenix ", ""),
            rowkey.startsWith("phoenix ") ? "phoenix" : "text",
            rowkey.contains("yyyyMMddHH") && rowkey.contains("slice:") || rowkey.contains("hr")
                ? "separate"
                : "changes");
  }

  public static Job job(String types, String rowkey) {
    return JobFile.read("job.yaml", new ByteArrayInputStream(yaml(types, rowkey).getBytes(UTF_8)));
  }

  static KeyFormat format(String types, String rowkey) {
    Job job = job(types, rowkey);
    return job.rowkey().bind(job.source().types(), job.zone());
  }

  static byte[] key(KeyFormat format, Object... row) {
    return format.encoder(SLICE).encode(JavaValues.of(row));
  }
}
