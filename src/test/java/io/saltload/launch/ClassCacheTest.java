package io.saltload.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With a real Java and a small jar. */
class ClassCacheTest {
  @TempDir private Path folder;
  private Path cache;
  private Path jar;
  private Path settings;

  @BeforeEach
  void install() throws IOException {
    cache = folder.resolve("my cache");
    settings = Files.createDirectory(folder.resolve("conf"));
    jar = folder.resolve("spark.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry("hive-site.xml"));
    }
  }

  private DriverStart start(boolean loads) {
    return DriverStart.of(cache, List.of(settings.toString(), jar.toString()), List.of(), loads);
  }

  private static Path fileOf(DriverStart start, String option) {
    assertThat(start.options().get(0)).startsWith(option);
    return Path.of(start.options().get(0).substring(option.length()));
  }

  private Path archive() throws IOException {
    Files.writeString(
        fileOf(start(true), "-XX:DumpLoadedClassList="),
        "java/lang/Object\norg/apache/spark/sql/execution/ShuffledRowRDD\norg/apache/spark/scheduler/StopCoordinator$\ncut sh");
    assertThat(start(false).options()).as("only a load waits for it").isEmpty();
    return fileOf(start(true), "-XX:SharedArchiveFile=");
  }

  @Test
  void theSecondLoadMakesAnArchiveThatJavaAcceptsWithTheSettingsBehindTheJars() throws Exception {
    Path archive = archive();
    Files.createFile(settings.resolve("core-site.xml"));
    DriverStart start = start(false);

    assertThat(fileOf(start, "-XX:SharedArchiveFile=")).isEqualTo(archive);
    assertThat(start.classPath()).containsExactly(jar.toString(), settings.toString());
    List<String> java =
        new ArrayList<>(List.of(Launcher.javaProgram(), "-Xshare:on", "-cp", start.joined()));
    java.addAll(start.options());
    java.add("-version");
    assertThat(new ProcessBuilder(java).start().waitFor()).isZero();
  }

  @Test
  void aSiteFileThatAJarAlsoHasKeepsItsPlace() throws IOException {
    archive();
    Files.createFile(settings.resolve("hive-site.xml"));
    assertThat(start(true))
        .isEqualTo(new DriverStart(List.of(settings.toString(), jar.toString()), List.of()));
  }

  @Test
  void aDamagedOrStaleArchiveAndTheListOfAKilledRunAreNotUsed() throws IOException {
    Path archive = archive();
    byte[] bytes = Files.readAllBytes(archive);
    bytes[bytes.length / 2]++;
    Files.delete(archive);
    Files.write(archive, bytes);
    Files.writeString(fileOf(start(true), "-XX:DumpLoadedClassList="), "java/lang/Object\n");

    assertThat(archive).doesNotExist();
    assertThat(archive()).exists();
    Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
    assertThat(start(false).options()).isEmpty();
  }

  @Test
  void aCacheThatOthersCouldHaveWrittenOrThatCannotBeMadeIsPassedOver() throws IOException {
    archive();
    for (Path open : List.of(cache, folder)) {
      Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxrwx---"));
      assertThat(start(true).options()).isEmpty();
      Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwx------"));
      assertThat(start(true).options()).isNotEmpty();
    }
    cache = jar.resolve("below a file");
    assertThat(start(true).options()).isEmpty();
  }
}
