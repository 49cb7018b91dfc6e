package io.saltload.cluster;

import java.time.Duration;
import java.util.Map;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;

/** Of three executors, one has a clock that is an hour slow, and one an hour fast. */
public final class SkewedExecutors implements SparkPlugin {
  @Override
  public DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new ExecutorPlugin() {
      @Override
      public void init(PluginContext context, Map<String, String> settings) {
        long skew = Duration.ofHours(Integer.parseInt(context.executorID()) % 3 - 1).toMillis();
        EnvironmentEdgeManager.injectEdge(() -> System.currentTimeMillis() + skew);
      }
    };
  }
}
