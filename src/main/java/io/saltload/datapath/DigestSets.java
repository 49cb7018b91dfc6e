package io.saltload.datapath;

import io.saltload.exclusion.DigestSet;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import scala.Tuple2;

/** Makes sets on the executors, so that the driver gets each digest once and no member. */
final class DigestSets {
  private static final int JOINING_TASKS = 8;

  private DigestSets() {}

  static DigestSet of(JavaRDD<byte[]> members) {
    List<DigestSet.Shard> shards =
        members
            .mapPartitions(DigestSet::partsOf)
            .mapToPair(part -> new Tuple2<>(part.number(), part))
            .groupByKey(JOINING_TASKS)
            .map(parts -> DigestSet.Shard.joining(parts._1(), parts._2()))
            .collect();
    return new DigestSet(
        shards,
        all -> {
          Broadcast<DigestSet.Shard[]> shared =
              JavaSparkContext.fromSparkContext(members.context()).broadcast(all);
          return () -> shared.value();
        });
  }
}
