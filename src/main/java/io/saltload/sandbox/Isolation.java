package io.saltload.sandbox;

import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Keeps the demo and the sandbox away from real clusters. */
public final class Isolation {
  private Isolation() {}

  /** Refuses to go on in a JVM that has been told of a cluster. scripts/saltload never tells it. */
  public static void require() {
    Stream<String> files =
        Stream.of("core-site.xml", "hive-site.xml", "hbase-site.xml")
            .filter(name -> Isolation.class.getClassLoader().getResource(name) != null);
    Stream<String> variables =
        Stream.of("HBASE_CONF_DIR").filter(name -> System.getenv(name) != null);
    Stream<String> properties =
        System.getProperties().stringPropertyNames().stream()
            .filter(name -> name.matches("spark\\.(hadoop|hive)\\..*"));
    Optional<String> sign = Stream.of(files, variables, properties).flatMap(s -> s).findFirst();
    if (sign.isPresent()) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "This command starts a Hive and an HBase of its own, but "
              + sign.get()
              + " may point to real ones.",
          "Run it through scripts/saltload, which hides such settings from it.");
    }
  }

  /** A session on this machine's cores, with the given metastore. */
  public static SparkSession localSpark(Map<String, String> hiveSettings) {
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", EmbeddedHBase.LOOPBACK)
            .config("spark.sql.shuffle.partitions", "4")
            .enableHiveSupport();
    hiveSettings.forEach(builder::config);
    return builder.getOrCreate();
  }
}
