package io.saltload.source.hive;

import java.time.ZoneId;
import java.util.TimeZone;
import org.apache.spark.SparkConf;

/**
 * Puts every JVM that reads Hive into the job's zone. ORC and text files hold wall-clock times,
 * which their readers turn into instants by the JVM's zone, whatever Spark's session says.
 */
public final class JobZone {
  /** A property of Spark's jobs. */
  static final String OF_TASKS = "saltload.zone";

  private static final String EXECUTOR_OPTIONS = "spark.executor.extraJavaOptions";

  private JobZone() {}

  /** Call it before the session starts: executors take their options as they are launched. */
  public static void configure(SparkConf conf, ZoneId zone) {
    String id = enter(zone);
    conf.set("spark.sql.session.timeZone", id);
    conf.set(EXECUTOR_OPTIONS, (conf.get(EXECUTOR_OPTIONS, "") + " -Duser.timezone=" + id).strip());
  }

  /** Moves this JVM, which in local mode runs the tasks too, and returns the zone's name. */
  static String enter(ZoneId zone) {
    // TimeZone would take an id such as UTC+08:00 for GMT. It does know the bare offset.
    TimeZone timeZone = TimeZone.getTimeZone(zone.normalized());
    TimeZone.setDefault(timeZone);
    return timeZone.getID();
  }
}
