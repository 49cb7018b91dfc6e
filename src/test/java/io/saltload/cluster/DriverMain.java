package io.saltload.cluster;

import io.saltload.cli.Main;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/**
 * A driver with three executors, which runs one statement or command for each connection. It shows
 * each line of progress to its caller, and goes on when that has answered.
 */
public final class DriverMain {
  static final String READY = "The executors are up";

  private DriverMain() {}

  public static void main(String[] portAndSettings) throws IOException {
    for (String setting : List.of(portAndSettings).subList(1, portAndSettings.length)) {
      System.setProperty(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }
    SparkSession spark = SparkSession.builder().enableHiveSupport().getOrCreate();
    int port = Integer.parseInt(portAndSettings[0]);
    try (ServerSocket server = new ServerSocket(port, 9, InetAddress.getLoopbackAddress())) {
      System.out.println(READY);
      while (true) {
        Socket caller = server.accept();
        new Thread(() -> serve(caller, spark)).start();
      }
    }
  }

  private static void serve(Socket caller, SparkSession spark) {
    try (caller) {
      caller.setTcpNoDelay(true);
      ObjectInputStream in = new ObjectInputStream(caller.getInputStream());
      ObjectOutputStream answers = new ObjectOutputStream(caller.getOutputStream());
      Object request = in.readObject();
      if (request instanceof String statement) {
        spark.sql(statement);
        answers.writeObject(0);
        return;
      }
      Clock clock = Clock.offset(Clock.systemUTC(), (Duration) in.readObject());
      StringWriter err = new StringWriter();
      PrintWriter watched =
          new PrintWriter(err) {
            @Override
            public synchronized void println(String line) {
              super.println(line);
              System.out.println("saltload: " + line);
              try {
                answers.writeObject(line);
                in.readObject();
              } catch (IOException | ClassNotFoundException e) {
                throw new IllegalStateException(e);
              }
            }
          };
      System.out.println("saltload " + String.join(" ", (String[]) request));
      answers.writeObject(
          Main.execute((String[]) request, new PrintWriter(System.out), watched, clock));
      answers.writeObject(err.toString());
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
