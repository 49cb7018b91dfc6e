package io.saltload.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.saltload.job.Slice;
import io.saltload.json.Json;
import io.saltload.merge.RejectSink;
import io.saltload.shuffle.TaskRange;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hbase.thirdparty.com.google.common.io.ByteStreams;
import org.jspecify.annotations.Nullable;

/** Saves rejected rows as JSON lines, in a folder for each slice that Spark SQL can query. */
public final class RejectedRowFiles implements RejectSink {
  private final Configuration conf;
  private final StagingFolder rejected;
  private final List<Slice> slices;
  private final String finalName;
  private final Map<Integer, OutputStream> open = new HashMap<>();

  /** Spark and Hive pass over names like this, so a failed attempt's rows are not seen twice. */
  private final String attemptName;

  public RejectedRowFiles(
      Configuration conf,
      StagingFolder rejected,
      ClusterMark cluster,
      List<Slice> slices,
      TaskRange range) {
    this.conf = conf;
    this.rejected = rejected;
    this.slices = slices;
    finalName = cluster.on("part-" + range.firstPartition()) + ".json";
    attemptName = cluster.on("_" + UUID.randomUUID());
  }

  /** Hadoop takes a colon in a name for the end of a scheme. */
  private static String folderName(Slice slice) {
    return slice.toString().replace(":", "");
  }

  /** The Spark SQL query that shows a slice's rejected rows. */
  public static String query(StagingFolder rejected, Slice slice) {
    // Spark reads the path as a glob.
    String path =
        rejected.file(folderName(slice)).toString().replaceAll("[\\\\{}\\[\\]*?]", "\\\\$0");
    return "SELECT * FROM json.`%s`".formatted(path.replace("`", "``"));
  }

  /** Removes what earlier runs on the cluster rejected of the slices, or with null of all. */
  public static void clear(
      Configuration conf, StagingFolder rejected, ClusterMark cluster, @Nullable List<Slice> slices)
      throws IOException {
    List<String> names =
        slices == null ? null : slices.stream().map(RejectedRowFiles::folderName).toList();
    for (FileStatus found : rejected.list(conf)) {
      StagingFolder folder = rejected.child(found.getPath().getName());
      if (names == null || names.contains(found.getPath().getName())) {
        for (FileStatus file : folder.list(conf)) {
          if (!cluster.isOfAnotherCluster(file.getPath())) {
            folder.child(file.getPath().getName()).delete(conf);
          }
        }
        folder.deleteIfEmpty(conf);
      }
    }
    if (slices == null) {
      rejected.deleteIfEmpty(conf);
    }
  }

  /**
   * Drops the rows with such values, and lines that are cut short. It returns how many those are.
   */
  public static long drop(
      Configuration conf,
      StagingFolder rejected,
      ClusterMark cluster,
      Predicate<JsonNode> isListed,
      boolean dryRun)
      throws IOException {
    long dropped = 0;
    for (FileStatus slice : rejected.list(conf)) {
      StagingFolder folder = rejected.child(slice.getPath().getName());
      for (FileStatus found : folder.list(conf)) {
        Path file = found.getPath();
        if (cluster.isOfAnotherCluster(file)) {
          continue;
        }
        FileSystem fs = file.getFileSystem(conf);
        long listed = copyOthers(fs, file, isListed, ByteStreams.nullOutputStream());
        dropped += listed;
        if (listed > 0 && !dryRun) {
          String copy = cluster.on("_" + UUID.randomUUID());
          copyOthers(fs, file, isListed, folder.create(conf, copy));
          folder.child(file.getName()).delete(conf);
          if (!fs.rename(folder.file(copy), file)) {
            throw new IOException("Could not save the rejected rows as " + file);
          }
        }
      }
    }
    return dropped;
  }

  private static long copyOthers(
      FileSystem fs, Path file, Predicate<JsonNode> isListed, OutputStream out) throws IOException {
    long dropped = 0;
    try (out;
        BufferedReader lines = new BufferedReader(new InputStreamReader(fs.open(file), UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (mayBeListed(line, isListed)) {
          dropped++;
        } else {
          out.write((line + "\n").getBytes(UTF_8));
        }
      }
    } catch (ChecksumException damagedRest) {
      dropped++;
    }
    return dropped;
  }

  private static boolean mayBeListed(String line, Predicate<JsonNode> isListed) {
    try {
      return isListed.test(Json.read(line).path("row"));
    } catch (IOException cutShort) {
      return true;
    }
  }

  @Override
  public void write(int slice, byte[] json) throws IOException {
    OutputStream out = open.get(slice);
    if (out == null) {
      rejected.make(conf);
      out = folderOf(slice).make(conf).create(conf, attemptName);
      open.put(slice, out);
    }
    out.write(json);
    out.write('\n');
  }

  @Override
  public void finish() throws IOException {
    FileSystem fs = rejected.path().getFileSystem(conf);
    for (Map.Entry<Integer, OutputStream> slice : open.entrySet()) {
      slice.getValue().close();
      Path file = folderOf(slice.getKey()).file(finalName);
      if (!fs.rename(folderOf(slice.getKey()).file(attemptName), file) && !fs.exists(file)) {
        throw new IOException("Could not save the rejected rows as " + file);
      }
    }
  }

  @Override
  public void close() {
    open.values().forEach(IOUtils::closeStream);
  }

  private StagingFolder folderOf(int slice) {
    return rejected.child(folderName(slices.get(slice)));
  }
}
