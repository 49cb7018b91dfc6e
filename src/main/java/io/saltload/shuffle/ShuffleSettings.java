package io.saltload.shuffle;

import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.serializer.KryoSerializer;

/** Fits the shuffle to a site's Spark: its shuffle service, and how it hands out executors. */
public final class ShuffleSettings {
  /** What a load plans for when dynamic allocation has no upper limit. */
  private static final int CORES_WITHOUT_LIMIT = 64;

  private ShuffleSettings() {}

  public static void configure(SparkConf settings) {
    // Rows have a serializer of their own. This one carries only task results and broadcasts.
    if (settings.get("spark.shuffle.manager", "sort").matches("(?i)(tungsten-)?sort")) {
      settings.set("spark.serializer", JavaSerializer.class.getName());
    } else {
      // A remote shuffle service such as Uniffle refuses every shuffle under Java's serializer.
      settings.set("spark.serializer", KryoSerializer.class.getName());
      settings.set("spark.kryo.registrator", JavaSerializationInKryo.class.getName());
      settings.set("spark.kryo.registrationRequired", "false");
      settings.setIfMissing("spark.kryoserializer.buffer.max", "1g");
    }

    // Above 2,000 partitions Spark would report one average size, which hides a hot region.
    settings.setIfMissing("spark.shuffle.accurateBlockSkewedFactor", "2");
    settings.setIfMissing("spark.shuffle.maxAccurateSkewedBlockNumber", "512");
  }

  /** How many cores to divide the work for. At the start, Spark may hold few of them or none. */
  public static int expectedCores(SparkContext spark) {
    int most = mostCores(spark);
    return most < Integer.MAX_VALUE
        ? most
        : Math.max(spark.defaultParallelism(), CORES_WITHOUT_LIMIT);
  }

  /** The most tasks that can come to run at once, or the largest int if there is no limit. */
  public static int mostCores(SparkContext spark) {
    return mostCores(spark.getConf(), spark.defaultParallelism());
  }

  static int mostCores(SparkConf settings, int held) {
    if (settings.get("spark.master").matches("local(\\[.*])?")) {
      return held;
    }
    long executors =
        settings.getBoolean("spark.dynamicAllocation.enabled", false)
            ? settings.getInt("spark.dynamicAllocation.maxExecutors", Integer.MAX_VALUE)
            : settings.getInt("spark.executor.instances", 0);
    long cores = executors * settings.getInt("spark.executor.cores", 1);
    return (int) Math.min(Integer.MAX_VALUE, Math.max(held, cores));
  }
}
