package io.saltload.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Runs the main class named first until standard input closes, as it does when the tests end. */
public final class Tethered {
  private Tethered() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    Thread tether = new Thread(Tethered::haltAtEndOfInput, "tether");
    tether.setDaemon(true);
    tether.start();
    Class.forName(arguments[0])
        .getMethod("main", String[].class)
        .invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
  }

  private static void haltAtEndOfInput() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      e.printStackTrace();
    }
    // A node manager's containers would outlive it.
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    Runtime.getRuntime().halt(0);
  }
}
