package io.saltload.model;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a random history takes place: in memory, or on real Spark, Hive and HBase. */
public interface World extends Store {
  List<String> FAMILIES = List.of("d", "e", "t", "u");

  /** A cell as a client sees it. */
  record Stored(String value, long timestamp) {}

  /** {@code code} and {@code advice} are those of the first problem, or empty. */
  record Outcome(int exit, String code, String advice) {
    private static final Pattern FIRST_PROBLEM =
        Pattern.compile("(?s)error \\[(\\w+)]: (.*?)\n(error \\[.*|[^\n]*)\n$");

    /** From what a command printed on standard error. */
    public static Outcome of(int exit, String err) {
      Matcher problem = FIRST_PROBLEM.matcher(err);
      return problem.find()
          ? new Outcome(exit, problem.group(1), problem.group(2))
          : new Outcome(exit, "", err);
    }
  }

  /** How long cells last in every family, or null for ever. */
  Duration ttl();

  /** HBase's time in milliseconds. */
  long now();

  /** The table of the index with this number, from 1. It is named after the main table. */
  Store index(int number);

  /** The {@code source} table and {@code work_dir} for a job's file. */
  String sourceTable(ModelJob job);

  String workDir();

  String tableName();

  /** Makes the source have what the job says of the day, which may be no partition. */
  void publish(ModelJob job, int day);

  /**
   * Runs a command. A {@code fault} decides what goes wrong, and when anything runs {@code
   * meanwhile}.
   */
  Outcome run(
      ModelJob job, Invocation command, Duration driverSkew, Random fault, Runnable meanwhile);

  /** Writes a cell as some other program would. */
  void put(String key, String family, String qualifier, String value);

  void delete(String key, String family, String qualifier);

  /** Writes a cell with a time of its own, or with a null value a marker. */
  void put(String key, String family, String qualifier, String value, long timestamp);

  /** A major compaction, and perhaps more of what HBase does by itself. */
  void compact(Random random);

  void loseWorkDir();

  /** Changes a byte in a key list or in saved rows. */
  void damageAFile(Random random);

  /** Makes the ledger's server fast by this much, as far as it can. */
  void setLedgerClock(Duration ahead);

  /** The key lists and saved rows of all jobs. */
  Set<String> files();

  /** Whether the file is in the folder that the job has under that name. */
  boolean isOwnFile(ModelJob job, String name, String file);

  /** Lets this much time pass if it can, and at least ends the leases of dead runs. */
  void pass(Duration time);

  /** Fails if the work directory has folders that the ledger does not need. */
  default void checkNoLeaks(ModelJob job) {}
}
