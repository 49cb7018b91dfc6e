package io.saltload.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Classpaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The release archive, a Spark and a Java, side by side as on a cluster's edge node. */
record Release(Path home, Path sparkHome, Path javaHome) {
  static final Path ARCHIVE = Path.of(System.getProperty("release.archive"));

  // Spark's jars on Maven Central hold its launcher, but not the script around it.
  private static final String SPARK_SUBMIT =
      """
      #!/usr/bin/env bash
      export SPARK_SCALA_VERSION=any
      words=()
      while IFS= read -r -d '' word; do words+=("${word#$'\\n'}"); done < <(
        "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -cp "$SPARK_HOME/jars/*" \\
          org.apache.spark.launcher.Main org.apache.spark.deploy.SparkSubmit "$@")
      exec "${words[@]:1}"
      """;

  /** The jars of the Spark that the archive was built for, without YARN support. */
  static String sparkClasspath() throws IOException {
    return Files.readString(ARCHIVE.resolveSibling("spark.classpath"));
  }

  /** With the Spark that the archive was built for, on the Java that {@code test.java} names. */
  static Release unpackForYarn(Path folder) throws IOException {
    String jars = Classpaths.sparkWithYarn(System.getProperty("release.sparkVersion"));
    return unpack(folder, ARCHIVE, jars, Integer.getInteger("test.java"));
  }

  static Release unpack(Path folder, Path archive, String sparkClasspath, int java)
      throws IOException {
    Path into = Files.createDirectories(folder.resolve("my tools"));
    Finished.run(into, Map.of(), List.of("tar", "xzf", archive.toString())).exitedWith(0);

    Path javaHome = Classpaths.javaHome(java);
    Path sparkHome = folder.resolve("spark");
    Path jars = Files.createDirectories(sparkHome.resolve("jars"));
    for (String entry : sparkClasspath.split(":")) {
      Path jar = Path.of(entry);
      Path link = jars.resolve(jar.getFileName());
      if (Files.notExists(link)) {
        Files.createSymbolicLink(link, jar);
      }
    }
    Path script = Files.createDirectories(sparkHome.resolve("bin")).resolve("spark-submit");
    assertThat(Files.writeString(script, SPARK_SUBMIT).toFile().setExecutable(true)).isTrue();
    Path conf = Files.createDirectories(sparkHome.resolve("conf"));
    Files.copy(
        Path.of("src/test/resources/cluster/spark-log4j2.properties"),
        conf.resolve("log4j2.properties"));
    Files.writeString(
        conf.resolve("spark-defaults.conf"),
        Files.readString(Path.of("src/test/resources/cluster/spark-defaults.conf"))
            .replace("{jars}", jars.toString())
            .replace("{java}", javaHome.toString()));
    try (Stream<Path> unpacked = Files.list(into)) {
      return new Release(unpacked.findFirst().orElseThrow(), sparkHome, javaHome);
    }
  }

  Path jar() {
    return home.resolve("lib/saltload.jar");
  }

  Path script() {
    return home.resolve("scripts/saltload");
  }

  /** Where the script has Spark and HBase log. */
  Path log() {
    return sparkHome.resolveSibling("saltload.log");
  }

  Finished saltload(Path folder, Map<String, String> environment, List<String> arguments) {
    return run(script(), folder, environment, arguments);
  }

  Finished sparkSubmit(Path folder, Map<String, String> environment, List<String> arguments) {
    return run(sparkHome.resolve("bin/spark-submit"), folder, environment, arguments);
  }

  private Finished run(
      Path program, Path folder, Map<String, String> environment, List<String> arguments) {
    List<String> command = new ArrayList<>(arguments);
    command.add(0, program.toString());
    Map<String, String> all = new HashMap<>();
    all.put("SPARK_HOME", sparkHome.toString());
    all.put("JAVA_HOME", javaHome.toString());
    all.put("SALTLOAD_LOG", log().toString());
    all.put("XDG_CACHE_HOME", sparkHome.resolveSibling("my cache").toString());
    all.putAll(environment);
    return Finished.run(folder, all, command);
  }
}
