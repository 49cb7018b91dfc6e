package io.saltload.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.saltload.compat.SupportedVersions;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipFile;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;

/**
 * Java's archive of the classes that a load needs, parsed and verified. One load lists its classes,
 * and the next makes the archive before it starts. So a machine that runs only one load never pays
 * for it.
 */
final class ClassCache {
  private static final int MOST_ARCHIVES = 3;
  private static final Duration LIFE_OF_A_LIST = Duration.ofHours(1);
  private static final Duration PAUSE_AFTER_A_FAILURE = Duration.ofDays(7);
  private static final String FAILURE = "failed.log";

  /** Only a run that has sorted rows and then stopped Spark has loaded both. */
  private static final List<String> OF_A_WHOLE_LOAD =
      List.of(
          "org/apache/spark/sql/execution/ShuffledRowRDD",
          "org/apache/spark/scheduler/StopCoordinator$");

  private final String classPath;
  private final List<File> jars;
  private final Path folder;

  private ClassCache(String classPath, List<File> jars, Path folder) {
    this.classPath = classPath;
    this.jars = jars;
    this.folder = folder;
  }

  /**
   * Java's options for a class path that begins with {@code jars}, and has {@code folders} after
   * them. With none, the class path is to stay as it is.
   *
   * @param loads whether the command may teach the cache, and wait for it to be made
   */
  static List<String> options(Path root, List<String> jars, List<String> folders, boolean loads) {
    if (SupportedVersions.java() < 11
        || !System.getProperty("java.vm.name").contains("Server VM")) {
      return List.of();
    }
    try {
      List<File> files = jars.stream().flatMap(ClassCache::expand).toList();
      String identity =
          files.stream()
              .map(jar -> jar.getAbsolutePath() + " " + jar.length() + " " + jar.lastModified())
              .collect(
                  Collectors.joining(
                      "\n",
                      System.getProperty("java.home") + System.getProperty("java.vm.version"),
                      ""));
      Path folder =
          PrivateFolder.make(root).resolve(DigestUtils.sha256Hex(identity).substring(0, 32));
      return new ClassCache(String.join(File.pathSeparator, jars), files, folder)
          .options(folders, loads);
    } catch (IOException | UncheckedIOException | UnsupportedOperationException startsWithoutIt) {
      return List.of();
    }
  }

  private static Stream<File> expand(String entry) {
    File[] all =
        entry.endsWith("*")
            ? new File(entry).getAbsoluteFile().getParentFile().listFiles()
            : new File[] {new File(entry)};
    return Stream.ofNullable(all).flatMap(Arrays::stream).filter(File::isFile);
  }

  private List<String> options(List<String> folders, boolean loads) throws IOException {
    Optional<Path> archive = soundArchive();
    boolean learns = loads && !isRecent(folder.resolve(FAILURE), PAUSE_AFTER_A_FAILURE);
    if (archive.isEmpty() && learns) {
      Files.createDirectories(folder);
      if (!Files.exists(folder.resolve("names"))) {
        publish(Files.write(Files.createTempFile(folder, "", ".part"), namesInJars()), "names");
        dropOldArchives();
      }
      archive = make();
    }
    if ((archive.isEmpty() && !learns) || hidesFileIn(folders)) {
      return List.of();
    }
    Files.setLastModifiedTime(folder, FileTime.from(Instant.now()));
    // Java checks the jars once more, and would say so on standard output if it did without the
    // archive.
    return archive.isPresent()
        ? List.of(
            "-XX:SharedArchiveFile=" + archive.get(), "-Xlog:cds*=off", "-Xlog:class+path=off")
        : List.of("-XX:DumpLoadedClassList=" + folder.resolve(UUID.randomUUID() + ".list"));
  }

  /** Java would crash on a damaged one. Its name is its checksum. */
  private Optional<Path> soundArchive() throws IOException {
    for (Path archive : filesEnding(".jsa")) {
      if (archive.getFileName().toString().equals(nameFor(archive))
          && Files.exists(folder.resolve("names"))) {
        return Optional.of(archive);
      }
      Files.delete(archive);
    }
    return Optional.empty();
  }

  private static String nameFor(Path archive) throws IOException {
    CRC32 checksum = new CRC32();
    try (FileChannel file = FileChannel.open(archive)) {
      checksum.update(file.map(FileChannel.MapMode.READ_ONLY, 0, file.size()));
    }
    return checksum.getValue() + ".jsa";
  }

  /** Nothing if no load has been listed yet, or if another command is making it. */
  private Optional<Path> make() throws IOException {
    try (FileChannel lockFile =
            FileChannel.open(
                folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock lock = lockFile.tryLock()) {
      if (lock == null) {
        return Optional.empty();
      }
      for (Path list : filesEnding(".list")) {
        String classes = Files.readString(list, ISO_8859_1);
        if (OF_A_WHOLE_LOAD.stream().allMatch(classes::contains)) {
          return dump(classes.substring(0, classes.lastIndexOf('\n') + 1));
        } else if (!isRecent(list, LIFE_OF_A_LIST)) {
          Files.delete(list);
        }
      }
      return Optional.empty();
    }
  }

  private Optional<Path> dump(String classes) throws IOException {
    Path log = folder.resolve("log.part");
    System.err.println(
        "saltload: Preparing a faster start for later commands. This takes about half a minute, once.");
    Path list = Files.writeString(folder.resolve("classes.part"), classes, ISO_8859_1);
    Path made = folder.resolve(UUID.randomUUID() + ".part");
    ProcessBuilder java =
        new ProcessBuilder(
                Launcher.javaProgram(),
                "-Xshare:dump",
                "-XX:SharedClassListFile=" + list,
                "-XX:SharedArchiveFile=" + made,
                "-cp",
                classPath)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    java.environment().remove("JAVA_TOOL_OPTIONS");
    Optional<Path> archive = Optional.empty();
    try {
      if (java.start().waitFor() == 0) {
        archive = Optional.of(publish(made, nameFor(made)));
      } else {
        publish(log, FAILURE);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    for (Path used : Iterables.concat(filesEnding(".list"), filesEnding(".part"))) {
      Files.deleteIfExists(used);
    }
    return archive;
  }

  private Path publish(Path file, String name) throws IOException {
    return Files.move(file, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  /**
   * Java shares classes only from jars that come before every folder, where a jar's copy of a site
   * file would win.
   */
  private boolean hidesFileIn(List<String> folders) throws IOException {
    Set<String> names = new HashSet<>(Files.readAllLines(folder.resolve("names")));
    return folders.stream()
        .flatMap(one -> Stream.ofNullable(new File(one).list()))
        .flatMap(Arrays::stream)
        .anyMatch(names::contains);
  }

  private Set<String> namesInJars() throws IOException {
    Set<String> names = new TreeSet<>();
    for (File jar : jars) {
      if (jar.getName().toLowerCase(Locale.ROOT).endsWith(".jar")) {
        try (ZipFile zip = new ZipFile(jar)) {
          zip.stream()
              .forEach(entry -> names.add(StringUtils.substringBefore(entry.getName(), "/")));
        }
      }
    }
    return names;
  }

  private void dropOldArchives() {
    Stream.ofNullable(folder.toFile().getParentFile().listFiles())
        .flatMap(Arrays::stream)
        .map(other -> Map.entry(other, other.lastModified()))
        .sorted(Map.Entry.<File, Long>comparingByValue().reversed())
        .skip(MOST_ARCHIVES)
        .forEach(old -> FileUtils.deleteQuietly(old.getKey()));
  }

  private List<Path> filesEnding(String suffix) {
    return Stream.ofNullable(folder.toFile().listFiles())
        .flatMap(Arrays::stream)
        .filter(file -> file.getName().endsWith(suffix))
        .map(File::toPath)
        .toList();
  }

  private static boolean isRecent(Path file, Duration age) {
    return file.toFile().lastModified() > System.currentTimeMillis() - age.toMillis();
  }
}
