package io.saltload.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Classpaths;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One jar serves several Spark releases, each with its own Hadoop, Jackson and other libraries. */
class SparkLinkageTest {
  /** What saltload.jar brings along, and so does not take from Spark. */
  private static final Pattern OWN =
      Pattern.compile(
          "(io/saltload|org/apache/(hadoop/)?hbase|io/opentelemetry|picocli|org/yaml|me/tongfei"
              + "|com/samskivert|org/apache/commons/(codec|csv))/.*");

  static Stream<String> otherReleases() {
    return Stream.of(System.getProperty("release.otherSparks").split(","));
  }

  @ParameterizedTest
  @MethodSource("otherReleases")
  void everyClassAndMemberThatTheCodeUsesIsThere(String release) throws Exception {
    URL[] jars =
        FileUtils.toURLs(
            Stream.of(Classpaths.spark(release).split(":")).map(File::new).toArray(File[]::new));
    try (URLClassLoader spark = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
      assertThat(String.join("\n", brokenLinks(spark))).isEmpty();
    }
  }

  @Test
  void whatIsMissingIsNamed() throws Exception {
    assertThat(brokenLinks(ClassLoader.getPlatformClassLoader()))
        .contains("io/saltload/shuffle/SpilledRun needs org/apache/spark/SparkEnv");
  }

  private static Set<String> brokenLinks(ClassLoader spark) throws Exception {
    ClassLoader tests = SparkLinkageTest.class.getClassLoader();
    URL classes = Version.class.getProtectionDomain().getCodeSource().getLocation();
    return Linker.brokenLinks(
        Path.of(classes.toURI()),
        file -> (OWN.matcher(file).matches() ? tests : spark).getResource(file));
  }
}
