package io.saltload.launch;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What each command needs around it. */
public enum Needs {
  /** Runs Spark jobs wherever the user's Spark options say. */
  SPARK_CLUSTER("run", "backfill", "plan", "verify", "adopt", "unload", "undo", "erase", "sync"),

  /** Runs Spark jobs too, but its output is of no use unless the driver is on this machine. */
  SPARK_CLIENT("init"),

  /** Asks for no executors. spark-submit still reads Spark's settings and keytabs for it. */
  SPARK_SETTINGS("status", "forget", "key", "scan", "ddl", "check-login"),

  /** Starts a Hive and an HBase of its own, and must not see those of a real cluster. */
  OWN_SERVERS("demo", "sandbox"),

  /** Needs only Spark's jars, and leaves no log. So does help, and a command that is unknown. */
  NOTHING("completion", "validate");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> commands;

  Needs(String... commands) {
    this.commands = List.of(commands);
  }

  public static Optional<Needs> of(String command) {
    return Stream.of(values()).filter(needs -> needs.commands.contains(command)).findFirst();
  }
}
