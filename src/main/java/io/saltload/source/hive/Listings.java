package io.saltload.source.hive;

import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.source.acid.FileTree;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/** The files in tables' folders at the time of one survey or one read. */
final class Listings implements FileTree {
  static final Pattern TRANSACTION_FOLDER =
      Pattern.compile("(base|delta|delete_delta)_\\d+(_v?\\d+)*");

  /** The name that {@code hadoop fs -put} and {@code -cp} write to first. */
  private static final String BEING_COPIED = "._COPYING_";

  /**
   * @param digest format 1 ledgers depend on how it is computed
   * @param nested the name of a sub-folder that has data, or empty
   * @param unfinished the files that are still being written
   */
  record Listing(String digest, long bytes, String nested, List<Path> unfinished) {}

  private final Configuration conf;
  private final Map<Path, Listing> listings = new HashMap<>();

  Listings(Configuration conf) {
    this.conf = conf;
  }

  /** Each folder is listed once. */
  Listing of(Path folder) {
    return listings.computeIfAbsent(folder, this::list);
  }

  /** The files to read, with their hosts where the file system has any. */
  List<FileStatus> dataFiles(Path folder) {
    return entries(folder).stream()
        .flatMap(child -> filesOf(child).stream())
        .filter(file -> file.getLen() > 0 && !isUnfinished(file))
        .toList();
  }

  @Override
  public List<FileStatus> entries(Path folder) {
    return children(folder, true);
  }

  @Override
  public List<FileStatus> filesOf(FileStatus entry) {
    return filesUnder(entry, true);
  }

  @Override
  public String textOf(Path file) {
    try (InputStream in = file.getFileSystem(conf).open(file)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (FileNotFoundException e) {
      return "";
    } catch (IOException e) {
      throw unlisted(file, e);
    }
  }

  boolean exists(Path path) {
    try {
      return path.getFileSystem(conf).exists(path);
    } catch (IOException e) {
      throw unlisted(path, e);
    }
  }

  private Listing list(Path folder) {
    List<FileStatus> files = new ArrayList<>();
    long bytes = 0;
    String nested = "";
    List<Path> unfinished = new ArrayList<>();
    for (FileStatus child : children(folder, false)) {
      for (FileStatus file : filesUnder(child, false)) {
        files.add(file);
        bytes += file.getLen();
        if (child.isDirectory() && !TRANSACTION_FOLDER.matcher(nested).matches()) {
          nested = child.getPath().getName();
        }
        if (isUnfinished(file)) {
          unfinished.add(file.getPath());
        }
      }
    }
    return new Listing(digestOf(files), bytes, nested, unfinished);
  }

  private List<FileStatus> filesUnder(FileStatus entry, boolean withHosts) {
    if (!entry.isDirectory()) {
      return List.of(entry);
    }
    List<FileStatus> files = new ArrayList<>();
    children(entry.getPath(), withHosts).forEach(c -> files.addAll(filesUnder(c, withHosts)));
    return files;
  }

  private List<FileStatus> children(Path folder, boolean withHosts) {
    try {
      FileSystem files = folder.getFileSystem(conf);
      // Other file systems would make a call for each file, to learn nothing.
      if (!withHosts || !files.getUri().getScheme().matches("hdfs|viewfs")) {
        return List.of(files.listStatus(folder, Listings::holdsData));
      }
      List<FileStatus> located = new ArrayList<>();
      for (var entries = files.listLocatedStatus(folder); entries.hasNext(); ) {
        located.add(entries.next());
      }
      located.removeIf(entry -> !holdsData(entry.getPath()));
      return located;
    } catch (FileNotFoundException e) {
      // As in Hive, a partition whose folder is gone has no rows.
      return List.of();
    } catch (IOException e) {
      throw unlisted(folder, e);
    }
  }

  private static boolean holdsData(Path path) {
    return !path.getName().startsWith("_") && !path.getName().startsWith(".");
  }

  private static boolean isUnfinished(FileStatus file) {
    return file.getPath().getName().endsWith(BEING_COPIED);
  }

  static String digestOf(List<FileStatus> files) {
    return digest(
        files.stream()
            .map(
                file ->
                    file.getPath().toUri().getPath()
                        + " "
                        + file.getLen()
                        + " "
                        + file.getModificationTime())
            .collect(Collectors.toCollection(TreeSet::new)));
  }

  static String digest(SortedSet<String> lines) {
    return DigestUtils.sha256Hex(String.join("\n", lines)).substring(0, 32);
  }

  private static Failure unlisted(Path path, IOException e) {
    boolean denied = e instanceof AccessControlException;
    return new Failure(
        denied ? ErrorCode.ACCESS_DENIED : ErrorCode.CLUSTER_FAILED,
        Printable.text("Cannot list " + path + ": " + Printable.shortened(e.toString())),
        denied
            ? "Run as a user who may read it."
            : "Check the file system, then run the command again.",
        e);
  }
}
