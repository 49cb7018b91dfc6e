package io.saltload.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.saltload.hbase.Tables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.apache.hbase.thirdparty.com.google.protobuf.CodedInputStream;
import org.xerial.snappy.SnappyFramedInputStream;

/** Decodes all that is stored of a job, with HBase's and Snappy's own readers. */
record StoredBytes(Shop shop) {
  /** By file. */
  Map<String, String> inTables(List<TableName> tables) throws IOException {
    Map<String, String> texts = new TreeMap<>();
    Configuration conf = shop.cluster.configuration();
    for (TableName table : tables) {
      for (Path file : liveFiles(table)) {
        StringBuilder text = new StringBuilder();
        try (HFile.Reader reader =
            HFile.createReader(
                FileSystem.getLocal(conf),
                new org.apache.hadoop.fs.Path(file.toUri()),
                CacheConfig.DISABLED,
                true,
                conf)) {
          HFileScanner cells = reader.getScanner(conf, false, true);
          for (boolean more = cells.seekTo(); more; more = cells.next()) {
            Cell cell = cells.getCell();
            Stream.of(
                    CellUtil.cloneRow(cell),
                    CellUtil.cloneQualifier(cell),
                    CellUtil.cloneValue(cell))
                .forEach(
                    bytes ->
                        text.append(withBase64Decoded(new String(bytes, ISO_8859_1))).append('\n'));
          }
        }
        texts.put(file.toString(), text.toString());
      }
    }
    return texts;
  }

  /** The ledger has keys in Base64. */
  private static String withBase64Decoded(String text) {
    return Pattern.compile("\\[\"((?:[\\w+/]{4})*[\\w+/=]{4})\",")
        .matcher(text)
        .results()
        .map(key -> new String(Base64.getDecoder().decode(key.group(1)), ISO_8859_1))
        .collect(Collectors.joining(" ", text, ""));
  }

  /** Taking a table out of service archives the files that its compactions have replaced. */
  private List<Path> liveFiles(TableName table) throws IOException {
    shop.admin(
        admin -> {
          for (RegionInfo region : admin.getRegions(table)) {
            admin.unassign(region.getRegionName());
            admin.assign(region.getRegionName());
          }
        });
    try (Stream<Path> files = Files.walk(shop.cluster.folder().resolve("hbase"))) {
      return files
          .filter(
              file ->
                  file.toString()
                          .matches(".*/data/default/" + table + "/\\w+/\\w+/[0-9a-f]{32}\\w*")
                      && !file.toString().contains("/archive/"))
          .toList();
    }
  }

  /**
   * Key lists share the start of each key with the one before, so their keys are put together
   * again.
   */
  Map<String, String> inWorkDir() throws IOException {
    Map<String, String> texts = new TreeMap<>();
    for (Path file : shop.workFiles("work")) {
      if (!file.toString().endsWith(".sz")) {
        texts.put(file.toString(), Files.readString(file, ISO_8859_1));
        continue;
      }
      try (InputStream bytes = new SnappyFramedInputStream(Files.newInputStream(file))) {
        CodedInputStream in = CodedInputStream.newInstance(bytes);
        StringBuilder text = new StringBuilder("version " + in.readRawVarint32());
        for (String key = ""; !in.isAtEnd(); ) {
          in.readRawVarint32();
          key = key.substring(0, in.readRawVarint32()) + new String(in.readByteArray(), ISO_8859_1);
          text.append('\n')
              .append(key)
              .append(' ')
              .append(new String(in.readByteArray(), ISO_8859_1));
        }
        texts.put(file.toString(), text.toString());
      }
    }
    return texts;
  }

  /** Runs the lines for the HBase shell that a command has printed, and returns their tables. */
  List<TableName> compactAsAdvised(String output) {
    List<TableName> tables =
        Pattern.compile("flush '(.+)'; major_compact '\\1'")
            .matcher(output)
            .results()
            .map(line -> TableName.valueOf(line.group(1)))
            .toList();
    shop.admin(
        admin -> {
          for (TableName table : tables) {
            admin.flush(table);
            admin.majorCompact(table);
            Tables.await(
                Duration.ofMinutes(1),
                () ->
                    admin.getCompactionState(table) == CompactionState.NONE
                        && admin
                            .getRegionMetrics(admin.getRegionServers().iterator().next(), table)
                            .stream()
                            .allMatch(
                                region -> region.getStoreFileCount() <= region.getStoreCount()));
          }
        });
    return tables;
  }
}
