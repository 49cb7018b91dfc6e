package io.saltload.sandbox;

import io.saltload.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A user's shell with no Spark installed, a plain ASCII locale and a home of its own. */
record Shell(Path folder, Map<String, String> variables) {
  static final Path SCRIPT = Path.of("scripts/saltload").toAbsolutePath();
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin/java").toString();

  Cli saltload(String... args) throws IOException {
    List<String> command = new ArrayList<>(List.of(SCRIPT.toString()));
    command.addAll(List.of(args));
    return run(command);
  }

  Cli run(List<String> command) throws IOException {
    Path out = Files.createTempFile(folder, "out", ".txt");
    Path err = Files.createTempFile(folder, "err", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().clear();
    builder.environment().put("PATH", "/usr/bin:/bin");
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("HOME", folder.toString());
    builder.environment().put("LC_ALL", "C");
    builder.environment().put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    builder.environment().putAll(variables);
    int exit = builder.start().onExit().join().exitValue();
    return new Cli(exit, Files.readString(out), Files.readString(err));
  }
}
