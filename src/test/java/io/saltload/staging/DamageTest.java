package io.saltload.staging;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JacksonException;
import io.saltload.merge.ColumnName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No change of one byte in a manifest or a key list is read as if it had been written so. */
class DamageTest {
  private final Configuration conf = new Configuration();
  @TempDir Path folder;

  @Test
  void everyChangedByteIsNoticedOrChangesNothing() throws IOException {
    RunFolder run = RunFolder.at(folder.toString());
    Manifest.KeyListEntry list;
    try (KeyListWriter writer = new KeyListWriter(conf, run.keyLists().make(conf), "r0")) {
      for (int key = 0; key < 20; key++) {
        writer.write(0, Bytes.toBytes("key" + (100 + key)), new byte[] {0});
      }
      list = writer.finish(List.of());
    }
    List<ColumnName> columns = List.of(new ColumnName("d", "a"));
    new Manifest(
            List.of("2026-12-30"), 7, columns, 1, List.of(), List.of(), List.of(list), List.of())
        .write(conf, run);
    String written = read(run);

    for (Path file : List.of(folder.resolve("manifest.json"), folder.resolve("keys/r0.sz"))) {
      Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
      byte[] bytes = Files.readAllBytes(file);
      for (int bit = 0; bit < 8 * bytes.length; bit++) {
        byte[] changed = bytes.clone();
        changed[bit / 8] ^= (byte) (1 << bit % 8);
        Files.write(file, changed);

        assertThat(read(run)).as("bit %d of %s", bit, file).isIn(written, "damaged");
      }
      Files.write(file, bytes);
    }
  }

  private String read(RunFolder run) throws IOException {
    try {
      Manifest manifest = Manifest.read(conf, run);
      StringBuilder text = new StringBuilder(manifest.toString());
      try (KeyListReader keys =
          new KeyListReader(conf, run.keyLists(), manifest.keyLists().get(0), new int[1])) {
        keys.forEachRemaining(key -> text.append(Bytes.toStringBinary(key.key())));
      }
      return text.toString();
    } catch (DamagedFile | JacksonException e) {
      return "damaged";
    } catch (UncheckedIOException e) {
      assertThat(e).hasCauseInstanceOf(DamagedFile.class);
      return "damaged";
    }
  }
}
