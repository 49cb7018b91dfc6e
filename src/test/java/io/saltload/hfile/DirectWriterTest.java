package io.saltload.hfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.merge.CellRun;
import io.saltload.merge.MergedRow;
import io.saltload.merge.RandomRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DirectWriterTest {

  private final Configuration site = new Configuration(false);
  @TempDir private Path folder;

  @ParameterizedTest
  @EnumSource(names = {"NONE", "FAST_DIFF"})
  void filesAreByteForByteThoseOfHBasesOwnWriter(DataBlockEncoding encoding) throws IOException {
    site.set("hbase.io.compress.zstd.codec", "org.apache.hadoop.hbase.io.compress.zstd.ZstdCodec");
    Set<Integer> indexLevels = new TreeSet<>();
    int seed = 0;
    for (Algorithm codec : new TreeSet<>(DirectWriter.CODECS)) {
      for (BloomType bloom : BloomType.values()) {
        for (int round = codec == Algorithm.NONE ? 0 : 4; round < 6; round++) {
          RandomRows rows = new RandomRows(++seed, codec == Algorithm.NONE ? 150 : 20);
          FamilySettings family =
              new FamilySettings(
                  "cf",
                  codec,
                  encoding,
                  bloom,
                  (codec == Algorithm.NONE ? 256 : 8192) << (seed % 9),
                  smallChunks(seed));
          NewFile ours = file(family, "ours");
          assertThat(DirectWriter.takes(ours)).isTrue();

          write(rows.rows, ours);

          assertThat(folder.resolve("ours"))
              .as("seed %d, %s", seed, family)
              .hasBinaryContent(byHBase(rows.expected, family));
          try (HFile.Reader reader = HFile.createReader(ours.fileSystem(), ours.path(), site)) {
            indexLevels.add(reader.getTrailer().getNumDataIndexLevels());
          }
        }
      }
    }
    assertThat(indexLevels).contains(1, 2, 3);
  }

  /** So that small files have several bloom chunks and index levels. */
  private static Map<String, String> smallChunks(int seed) {
    Map<String, String> settings = new HashMap<>(Map.of("RowPrefixBloomFilter.prefix_length", "2"));
    if (seed % 3 > 0) {
      settings.put("hfile.index.block.max.size", "700");
      settings.put("hfile.index.block.min.entries", "3");
      settings.put("io.storefile.bloom.block.size", "16");
      settings.put("io.storefile.bloom.max.fold", "2");
    }
    return settings;
  }

  @ParameterizedTest
  @EnumSource(names = {"PREFIX", "DIFF", "ROW_INDEX_V1"})
  void otherEncodingsAreLeftToHBase(DataBlockEncoding encoding) throws IOException {
    FamilySettings family = plain(encoding, Map.of());
    RandomRows rows = new RandomRows(1, 50);

    write(rows.rows, file(family, "ours"));

    assertThat(DirectWriter.takes(file(family, "ours"))).isFalse();
    assertThat(folder.resolve("ours")).hasBinaryContent(byHBase(rows.expected, family));
  }

  @Test
  void aFamilysOwnRuleForBlockEndsIsLeftToHBase() {
    Map<String, String> rule = Map.of("hbase.writer.unified.encoded.blocksize.ratio", "1");

    assertThat(DirectWriter.takes(file(plain(DataBlockEncoding.FAST_DIFF, rule), "ours")))
        .isFalse();
  }

  @Test
  void rowsAndCellsOutOfOrderAreRefused() throws IOException {
    NewFile file = file(plain(DataBlockEncoding.FAST_DIFF, Map.of()), "ours");
    List<MergedRow> rows =
        new RandomRows(1, 50).rows.stream().filter(row -> !row.runs().isEmpty()).toList();

    assertThatThrownBy(() -> write(List.of(rows.get(1), rows.get(0)), file))
        .hasMessageContaining("came after");
    assertThatThrownBy(() -> write(List.of(rows.get(0), rows.get(0)), file))
        .hasMessageContaining("came after");
  }

  @Test
  void aFinishedFileMustHaveWhatWentIntoIt() throws IOException {
    NewFile file = file(plain(DataBlockEncoding.FAST_DIFF, Map.of()), "ours");
    RandomRows rows = new RandomRows(1, 50);
    write(rows.rows, file);
    List<KeyValue> cells = rows.expected;
    int count = cells.size();
    KeyValue first = cells.get(0);
    KeyValue last = cells.get(count - 1);

    assertThat(CheckedFile.check(file, count, first, last))
        .isEqualTo(Files.size(folder.resolve("ours")));
    assertThatThrownBy(() -> CheckedFile.check(file, count + 1, first, last))
        .hasMessageContaining("cells, not");
    assertThatThrownBy(() -> CheckedFile.check(file, count, cells.get(1), last))
        .hasMessageContaining("another first key");
    assertThatThrownBy(() -> CheckedFile.check(file, count, first, cells.get(count - 2)))
        .hasMessageContaining("another last key");

    byte[] damaged = Files.readAllBytes(folder.resolve("ours"));
    Files.write(folder.resolve("ours"), Arrays.copyOf(damaged, damaged.length - 1));
    assertThatThrownBy(() -> CheckedFile.check(file, count, first, last))
        .isInstanceOf(IOException.class);
  }

  private static FamilySettings plain(DataBlockEncoding encoding, Map<String, String> settings) {
    return new FamilySettings("cf", Algorithm.NONE, encoding, BloomType.ROW, 4096, settings);
  }

  private NewFile file(FamilySettings family, String name) {
    return family.newFile(
        site, new org.apache.hadoop.fs.Path(folder.resolve(name).toUri()), null, 1);
  }

  private static void write(List<MergedRow> rows, NewFile file) throws IOException {
    try (CellWriter writer = file.open()) {
      List<CellRun> runs = rows.stream().flatMap(row -> row.runs().stream()).toList();
      for (List<CellRun> some : Lists.partition(runs, 37)) {
        writer.append(some);
      }
      writer.finish(Map.of());
    }
  }

  private byte[] byHBase(List<KeyValue> cells, FamilySettings family) throws IOException {
    NewFile file = file(family, "theirs");
    StoreFileWriter writer =
        new StoreFileWriter.Builder(file.conf(), CacheConfig.DISABLED, file.fileSystem())
            .withFilePath(file.path())
            .withBloomType(family.bloomFilter())
            .withFileContext(file.context())
            .build();
    for (KeyValue cell : cells) {
      writer.append(cell);
    }
    writer.appendTrackedTimestampsToMetadata();
    writer.close();
    return Files.readAllBytes(folder.resolve("theirs"));
  }
}
