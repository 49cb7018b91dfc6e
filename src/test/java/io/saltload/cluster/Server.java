package io.saltload.cluster;

import io.saltload.testing.Classpaths;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** A server's JVM. It lives for as long as the test JVM holds its standard input open. */
record Server(Process process, Path log) {
  private static final Duration PATIENCE = Duration.ofMinutes(8);

  /** Tests are short, so start-up time counts for more than peak speed. */
  static final String LEAN_JVM =
      "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Djava.net.preferIPv4Stack=true";

  static Server start(
      SiteFiles site,
      String user,
      int java,
      String classpath,
      String mainClass,
      String... arguments)
      throws IOException {
    return start(site, user, java, classpath, Map.of(), mainClass, arguments);
  }

  static Server start(
      SiteFiles site,
      String user,
      int java,
      String classpath,
      Map<String, String> environment,
      String mainClass,
      String... arguments)
      throws IOException {
    Path javaHome = Classpaths.javaHome(java);
    List<String> command = new ArrayList<>();
    command.add(Classpaths.javaHome(17).resolve("bin/java").toString());
    command.addAll(List.of("-Xmx16m", "-XX:+UseSerialGC", "-cp", testClasses()));
    command.addAll(List.of(Tethered.class.getName(), javaHome.resolve("bin/java").toString()));
    if (java > 8) {
      command.add("@" + Path.of("scripts/jvm.options").toAbsolutePath());
    }
    command.addAll(List.of(LEAN_JVM.split(" ")));
    command.add("-Xmx768m");
    command.add("-Djava.security.krb5.conf=" + site.krb5Conf());
    command.add("-Djava.io.tmpdir=" + Files.createDirectories(site.root().resolve("tmp")));
    command.add(
        "-Dlog4j.configuration="
            + Path.of("src/test/resources/cluster/server-log4j.properties").toUri());
    command.add(mainClass);
    command.addAll(List.of(arguments));

    String name = mainClass.substring(mainClass.lastIndexOf('.') + 1);
    Path log = site.root().resolve(name + ".log");
    for (int copy = 2; Files.exists(log); copy++) {
      log = site.root().resolve(name + "-" + copy + ".log");
    }
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(site.root().toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder
        .environment()
        .put(
            "CLASSPATH",
            String.join(":", site.hadoopConf() + "", site.hbaseConf() + "", classpath));
    builder.environment().putAll(environment);
    builder.environment().put("JAVA_HOME", javaHome.toString());
    if (!site.kerberos()) {
      builder.environment().put("HADOOP_USER_NAME", user);
    }
    return new Server(builder.start(), log);
  }

  static String testClasses() {
    return FileUtils.toFile(Tethered.class.getProtectionDomain().getCodeSource().getLocation())
        .getPath();
  }

  void stop() throws IOException, InterruptedException {
    process.getOutputStream().close();
    process.waitFor();
  }

  /** The server itself, below the process that tethers it. */
  ProcessHandle jvm() {
    return process.children().findAny().orElseThrow();
  }

  void awaitSuccess() throws InterruptedException {
    if (process.waitFor() != 0) {
      throw new IllegalStateException("Failed: see " + log);
    }
  }

  void awaitPort(int port) throws IOException, InterruptedException {
    await(() -> accepts(port));
  }

  void awaitLogLine(String text) throws IOException, InterruptedException {
    await(() -> Files.readString(log).contains(text));
  }

  private interface Condition {
    boolean holds() throws IOException;
  }

  private void await(Condition ready) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!ready.holds()) {
      if (!process.isAlive() || Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("The server did not start: see " + log);
      }
      Thread.sleep(500);
    }
  }

  private static boolean accepts(int port) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (ConnectException notYet) {
      return false;
    }
  }
}
