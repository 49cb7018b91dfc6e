package io.saltload.cluster;

import io.saltload.ledger.Lease;
import io.saltload.model.ModelJob;
import io.saltload.model.World.Outcome;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The tests' side of {@link DriverMain}, which it starts again after each death. */
final class Driver {
  static final Duration LEASE = Duration.ofSeconds(12);

  private final SiteFiles site;
  private final Release release;
  private Server server;

  Driver(SiteFiles site) throws IOException {
    this.site = site;
    release =
        Release.unpack(
            site.root().resolve("driver"), Release.ARCHIVE, Release.sparkClasspath(), 17);
  }

  private Socket connect() throws IOException, InterruptedException {
    if (server == null) {
      String own =
          String.join(
              ":",
              site.hadoopConf() + "",
              site.hbaseConf() + "",
              release.jar() + "",
              Server.testClasses());
      server =
          Server.start(
              site,
              "etl",
              17,
              String.join(
                  ":", release.jar() + "", release.sparkHome() + "/jars/*", Server.testClasses()),
              Map.of(
                  "SPARK_HOME",
                  release.sparkHome() + "",
                  "SPARK_SCALA_VERSION",
                  "any",
                  "SPARK_LOCAL_IP",
                  "127.0.0.1"),
              DriverMain.class.getName(),
              site.port("driver") + "",
              "spark.master=local-cluster[3,1,600]",
              "spark.plugins=" + SkewedExecutors.class.getName(),
              "spark.ui.enabled=false",
              "spark.executor.memory=600m",
              "spark.executor.extraClassPath=" + own,
              "spark.executor.extraJavaOptions=" + Server.LEAN_JVM,
              "spark.deploy.maxExecutorRetries=-1",
              "spark.locality.wait=0",
              "spark.shuffle.io.retryWait=1s",
              "spark.sql.ui.retainedExecutions=10",
              "spark.ui.retainedJobs=10",
              "spark.ui.retainedStages=10",
              "spark.hadoop.hbase.client.keyvalue.maxsize=" + ModelJob.MAX_CELL_BYTES,
              "spark.hadoop." + Lease.SECONDS + "=" + LEASE.toSeconds());
      server.awaitLogLine(DriverMain.READY);
    }
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), site.port("driver"));
    socket.setTcpNoDelay(true);
    return socket;
  }

  void sql(String statement) throws Exception {
    try (Socket socket = connect()) {
      new ObjectOutputStream(socket.getOutputStream()).writeObject(statement);
      new ObjectInputStream(socket.getInputStream()).readObject();
    }
  }

  /** A driver that was killed has no exit code, and a scheduler would retry as after exit 7. */
  Outcome run(String[] arguments, Duration skew, Consumer<String> watcher) throws Exception {
    try (Socket socket = connect()) {
      ObjectOutputStream out = new ObjectOutputStream(socket.getOutputStream());
      out.writeObject(arguments);
      out.writeObject(skew);
      ObjectInputStream in = new ObjectInputStream(socket.getInputStream());
      Object next = in.readObject();
      for (; next instanceof String line; next = in.readObject()) {
        watcher.accept(line);
        out.writeObject("go on");
      }
      return Outcome.of((Integer) next, (String) in.readObject());
    } catch (IOException e) {
      if (server != null) {
        throw e;
      }
      return new Outcome(7, "KILLED", "");
    }
  }

  ProcessHandle jvm() {
    return server.jvm();
  }

  List<ProcessHandle> executors() {
    return jvm().children().toList();
  }

  /** Its executors end by themselves, once they notice. */
  void kill() {
    ProcessHandle jvm = jvm();
    server = null;
    jvm.destroyForcibly();
    jvm.onExit().join();
  }
}
