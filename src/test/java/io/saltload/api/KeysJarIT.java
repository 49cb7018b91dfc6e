package io.saltload.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeysJarIT {
  private static final String JAR = "target/saltload-keys.jar";

  @Test
  void theDocumentedProgramRunsWithNothingButTheJar(@TempDir Path folder) throws Exception {
    String page = Files.readString(Path.of("docs/java-api.md"));
    Path program = Files.writeString(folder.resolve("TopSellers.java"), block(page, "java"));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

    Process process =
        new ProcessBuilder(java, "-cp", JAR, program.toString()).redirectErrorStream(true).start();

    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
        .isEqualTo(block(page, "text"));
    assertThat(process.waitFor()).isZero();
  }

  @Test
  void noClassCanClashWithAnApplicationsOwnLibraries() throws IOException {
    try (ZipFile jar = new ZipFile(JAR)) {
      assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
          .isNotEmpty()
          .allMatch(
              name -> name.matches("io/saltload/(api|cell|java8|job|problem|rowkey|shaded)/.*"));
    }
  }

  private static String block(String page, String language) {
    return StringUtils.substringBetween(page, "```" + language + "\n", "```");
  }
}
