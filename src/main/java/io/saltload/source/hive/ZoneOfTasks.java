package io.saltload.source.hive;

import java.util.TimeZone;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;

/**
 * Moves an executor into the zone of each task's job, for an application that serves jobs of
 * several zones. Those of different zones never run at the same time.
 */
public final class ZoneOfTasks implements SparkPlugin {
  private static final String PLUGINS = "spark.plugins";

  public static void register(SparkConf settings) {
    settings.set(
        PLUGINS,
        StringUtils.stripStart(
            settings.get(PLUGINS, "") + "," + ZoneOfTasks.class.getName(), ", "));
  }

  @Override
  public @Nullable DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new ExecutorPlugin() {
      @Override
      public void onTaskStart() {
        String zone = TaskContext.get().getLocalProperty(JobZone.OF_TASKS);
        if (zone != null) {
          TimeZone.setDefault(TimeZone.getTimeZone(zone));
        }
      }
    };
  }
}
