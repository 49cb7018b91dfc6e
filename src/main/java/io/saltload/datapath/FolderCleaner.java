package io.saltload.datapath;

import com.fasterxml.jackson.core.JacksonException;
import io.saltload.command.Eraser;
import io.saltload.command.Eraser.Contents;
import io.saltload.exclusion.RowTest;
import io.saltload.merge.ListedEntries;
import io.saltload.merge.PriorKey;
import io.saltload.shuffle.ShuffleSettings;
import io.saltload.staging.DamagedFile;
import io.saltload.staging.KeyListReader;
import io.saltload.staging.KeyListWriter;
import io.saltload.staging.Manifest;
import io.saltload.staging.Manifest.KeyListEntry;
import io.saltload.staging.RunFolder;
import io.saltload.staging.StagingFolder;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * Looks for listed rows in key lists and saved rows, and copies the others. One Spark job serves
 * all folders.
 */
record FolderCleaner(SparkAccess spark, WorkDirFolders folders, Eraser.Tests tests) {
  /** One file. Without a folder {@code to} copy it to, it is read up to its first listed row. */
  private record Piece(
      String folder,
      boolean savedRows,
      KeyListEntry file,
      List<Boolean> dropsSlice,
      ListedEntries entries,
      @Nullable RunFolder to)
      implements Serializable {
    Cleaned clean(Configuration conf) throws IOException {
      String attempt =
          "%s-t%d"
              .formatted(
                  StringUtils.substringBefore(file.name(), "-t").replace(".sz", ""),
                  TaskContext.get().taskAttemptId());
      long listed = 0;
      long unknown = 0;
      try (KeyListReader in =
              new KeyListReader(
                  conf,
                  partOf(RunFolder.at(folder), savedRows),
                  file,
                  IntStream.range(0, dropsSlice.size()).toArray());
          KeyListWriter out =
              to == null ? null : new KeyListWriter(conf, partOf(to, savedRows), attempt)) {
        while (in.hasNext() && (out != null || listed == 0)) {
          PriorKey entry = in.next();
          RowTest.Verdict verdict = savedRows ? entries.ofSavedRow(entry) : entries.ofKey(entry);
          unknown += verdict == RowTest.Verdict.UNKNOWN ? 1 : 0;
          if (verdict == RowTest.Verdict.LISTED || dropsSlice.get(entry.load())) {
            listed++;
          } else if (out != null) {
            out.write(entry.load(), entry.key(), entry.columns());
          }
        }
        return new Cleaned(
            folder,
            savedRows,
            new Contents(listed, unknown, false, ""),
            out == null ? file : out.finish(file.slices()));
      } catch (UncheckedIOException e) {
        if (e.getCause() instanceof DamagedFile damage) {
          return new Cleaned(
              folder, savedRows, Contents.damaged(String.valueOf(damage.getMessage())), file);
        }
        throw e;
      }
    }
  }

  private record Cleaned(String folder, boolean savedRows, Contents contents, KeyListEntry file)
      implements Serializable {}

  private static StagingFolder partOf(RunFolder run, boolean savedRows) {
    return savedRows ? run.savedRows() : run.keyLists();
  }

  Map<String, Contents> run(Collection<String> some, Map<String, String> copies)
      throws IOException {
    Map<String, Contents> found = new TreeMap<>();
    List<Piece> pieces = new ArrayList<>();
    for (String folder : some) {
      try {
        found.put(folder, addPieces(folder, copies.get(folder), pieces));
      } catch (FileNotFoundException | DamagedFile e) {
        found.put(folder, Contents.damaged(String.valueOf(e.getMessage())));
      } catch (JacksonException | ChecksumException e) {
        found.put(folder, Contents.damaged(folder + "/manifest.json is damaged"));
      }
    }
    Broadcast<SerializableConfiguration> conf = spark.taskConf();
    int tasks =
        Math.max(1, Math.min(pieces.size(), ShuffleSettings.expectedCores(spark.context().sc())));
    List<Cleaned> cleaned =
        spark
            .context()
            .parallelize(pieces, tasks)
            .map(piece -> piece.clean(conf.value().value()))
            .collect();
    cleaned.forEach(file -> found.merge(file.folder(), file.contents(), Contents::plus));
    Map<String, List<Cleaned>> byFolder =
        cleaned.stream().collect(Collectors.groupingBy(Cleaned::folder));
    for (Map.Entry<String, String> copy : copies.entrySet()) {
      if (found.getOrDefault(copy.getKey(), Contents.CLEAN).damage().isEmpty()) {
        seal(copy.getKey(), copy.getValue(), byFolder.getOrDefault(copy.getKey(), List.of()));
      }
    }
    return found;
  }

  private Contents addPieces(String folder, @Nullable String copy, List<Piece> pieces)
      throws IOException {
    Configuration conf = spark.conf();
    RunFolder run = RunFolder.at(folder);
    Map<Boolean, Integer> stored =
        Map.of(false, run.keyLists().list(conf).size(), true, run.savedRows().list(conf).size());
    long strays = run.hfiles().list(conf).size();
    if (strays == 0 && stored.values().stream().allMatch(count -> count == 0)) {
      return Contents.CLEAN;
    }
    Manifest manifest = folders.manifest(folder);
    ListedEntries entries = tests.ofFolder(manifest.columns(), manifest.indexes());
    RunFolder to = copy == null ? null : folders.make(copy);
    for (Map.Entry<Boolean, Integer> part : stored.entrySet()) {
      boolean savedRows = part.getKey();
      List<KeyListEntry> files = savedRows ? manifest.savedRows() : manifest.keyLists();
      if (part.getValue() > 0) {
        Manifest.check(conf, partOf(run, savedRows), files);
        // A task that failed leaves a file of its own.
        strays += part.getValue() - files.size();
        if (to != null) {
          partOf(to, savedRows).make(conf);
        }
        files.forEach(
            file ->
                pieces.add(
                    new Piece(
                        folder,
                        savedRows,
                        file,
                        (file.slices().isEmpty() ? manifest.slices() : file.slices())
                            .stream()
                                .map(slice -> !savedRows && tests.dropsKeysOf(folder, slice))
                                .toList(),
                        entries,
                        to)));
      }
    }
    return new Contents(to == null ? strays : 0, 0, !entries.canTell(), "");
  }

  /** A part that was lost stays in the manifest, so that it is still missed. */
  private void seal(String folder, String copy, List<Cleaned> files) throws IOException {
    Manifest was = folders.manifest(folder);
    List<KeyListEntry> keyLists =
        files.stream().filter(file -> !file.savedRows()).map(Cleaned::file).toList();
    List<KeyListEntry> savedRows =
        files.stream().filter(Cleaned::savedRows).map(Cleaned::file).toList();
    new Manifest(
            was.slices(),
            was.firstTimestamp(),
            was.columns(),
            was.mappedColumns(),
            was.indexes(),
            List.of(),
            keyLists.isEmpty() ? was.keyLists() : keyLists,
            savedRows.isEmpty() ? was.savedRows() : savedRows)
        .write(spark.conf(), folders.make(copy));
  }
}
