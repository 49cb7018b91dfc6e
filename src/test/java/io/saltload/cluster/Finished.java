package io.saltload.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A program that has run, with its standard output and error in one. */
record Finished(int exitCode, String output) {
  static Finished run(Path folder, Map<String, String> environment, List<String> command) {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    // The developer's own cluster must stay out of reach.
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("(HADOOP|YARN|HBASE|HIVE|KRB5).*"));
    builder.environment().remove("SPARK_CONF_DIR");
    builder.environment().putAll(environment);
    try {
      Process process = builder.start();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      return new Finished(process.onExit().join().exitValue(), output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Finished exitedWith(int expected) {
    assertThat(exitCode).as(output).isEqualTo(expected);
    return this;
  }
}
