package io.saltload.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Classpaths for JVMs whose libraries clash with the tests' own, from src/test/classpaths. */
public final class Classpaths {
  private Classpaths() {}

  /** The jars that {@code src/test/classpaths/NAME.xml} depends on, fetched by Maven. */
  public static synchronized String of(String name) {
    Path pom = Path.of("src/test/classpaths", name + ".xml");
    Path list = Path.of("target/classpaths", name + ".txt").toAbsolutePath();
    try {
      if (Files.notExists(list)
          || Files.getLastModifiedTime(list).compareTo(Files.getLastModifiedTime(pom)) < 0) {
        Files.deleteIfExists(list);
        resolve(pom, list);
      }
      return Files.readString(list);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void resolve(Path pom, Path list) throws IOException {
    Process maven =
        new ProcessBuilder(
                "./mvnw",
                "--batch-mode",
                "--quiet",
                "--file=" + pom,
                "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
                "-Dmdep.outputFile=" + list)
            .redirectErrorStream(true)
            .start();
    String output = new String(maven.getInputStream().readAllBytes());
    if (maven.onExit().join().exitValue() != 0) {
      throw new IOException("Maven could not resolve " + pom + ":\n" + output);
    }
  }
}
