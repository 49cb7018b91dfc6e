package io.saltload.ddl;

import io.saltload.testing.Classpaths;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A {@link PhoenixServer}. Until it is closed, commands in this JVM load into its HBase. */
final class Phoenix implements AutoCloseable {
  private static final File LOG = new File("target/phoenix.log");

  private final Process process;
  private final ObjectInputStream replies;
  private final ObjectOutputStream requests;
  private final Map<String, String> replacedProperties = new HashMap<>();

  Phoenix(Path folder) throws IOException, ClassNotFoundException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@scripts/jvm.options",
                "-Xmx1g",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Duser.timezone=UTC",
                "-cp",
                Classpaths.of("phoenix") + ":target/classes:target/test-classes",
                PhoenixServer.class.getName(),
                folder.toString())
            .redirectError(LOG)
            .start();
    requests = new ObjectOutputStream(process.getOutputStream());
    replies = new ObjectInputStream(process.getInputStream());
    ((Map<?, ?>) replies.readObject())
        .forEach(
            (key, value) -> {
              String property = "spark.hadoop." + key;
              replacedProperties.put(property, System.setProperty(property, (String) value));
            });
  }

  /** Runs statements that end in a semicolon and a line break, and returns the last one's rows. */
  List<Object> sql(String script) throws IOException, ClassNotFoundException {
    Object reply = List.of();
    for (String statement : script.split(";\n")) {
      requests.writeObject(statement);
      requests.flush();
      reply = replies.readObject();
      if (reply instanceof String error) {
        throw new AssertionError(statement + "\nfailed with " + error + "\nSee " + LOG);
      }
    }
    return List.copyOf((List<?>) reply);
  }

  @Override
  public void close() {
    replacedProperties.forEach(
        (property, value) -> System.getProperties().compute(property, (key, ours) -> value));
    process.destroyForcibly().onExit().join();
  }
}
