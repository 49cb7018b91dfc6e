package io.saltload.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JarContentsIT {
  private static final Path JAR = Release.ARCHIVE.resolveSibling("saltload.jar");

  /** HBase keeps a few classes of its own in Hadoop's packages. */
  private static final List<String> OWN_PACKAGES =
      List.of(
          "io/saltload/",
          "org/apache/hadoop/hbase/",
          "org/apache/hbase/",
          "org/apache/hadoop/metrics2/",
          "org/apache/hadoop/hdfs/DummyDFSOutputStream");

  @Test
  void everyClassBelongsToSaltloadOrHBaseOrIsRelocated() throws IOException {
    assertThat(files(JAR))
        .contains("io/saltload/cli/Main.class")
        .filteredOn(name -> name.endsWith(".class"))
        .filteredOn(name -> OWN_PACKAGES.stream().noneMatch(name::startsWith))
        .isEmpty();
  }

  @Test
  void nothingShadowsAClassOrASettingsFileOfSpark() throws IOException {
    Set<String> ours = files(JAR);
    Set<String> shared = new TreeSet<>();
    for (String jar : Release.sparkClasspath().split(":")) {
      files(Path.of(jar)).stream().filter(ours::contains).forEach(shared::add);
    }
    // Service lists add up. The rest are notices.
    shared.removeIf(
        name -> name.matches("META-INF/(services/.*|[^/.]*(\\.(MF|txt|md|markdown))?)|about.html"));
    assertThat(shared).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"saltload.jar", "saltload-keys.jar"})
  void java8CanLoadEveryClass(String jar) throws IOException {
    try (ZipFile zip = new ZipFile(JAR.resolveSibling(jar).toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entry.getName().endsWith(".class")) {
          try (InputStream in = zip.getInputStream(entry)) {
            int majorVersion = ByteBuffer.wrap(in.readNBytes(8)).getShort(6);
            assertThat(majorVersion).as(entry.getName()).isLessThanOrEqualTo(52);
          }
        }
      }
    }
  }

  @Test
  void everyRewrittenClassPassesTheVerifier() throws Exception {
    List<URL> path = new ArrayList<>(List.of(JAR.toUri().toURL()));
    for (String jar : Release.sparkClasspath().split(":")) {
      path.add(Path.of(jar).toUri().toURL());
    }
    List<String> own =
        files(JAR).stream()
            .filter(name -> name.matches("io/saltload/(?!shaded).*\\.class"))
            .toList();

    assertThat(own).hasSizeGreaterThan(500);
    try (URLClassLoader loader =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      for (String file : own) {
        // Asking for the methods links a class without running any of it.
        loader.loadClass(file.replace(".class", "").replace('/', '.')).getDeclaredMethods();
      }
    }
  }

  @Test
  void sparkKeepsItsLoggingSettings() throws IOException {
    assertThat(files(JAR)).noneMatch(name -> name.matches("(log4j|logback|commons-logging).*"));
  }

  private static Set<String> files(Path jar) throws IOException {
    Set<String> names = new TreeSet<>();
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).forEach(names::add);
    }
    return names;
  }
}
