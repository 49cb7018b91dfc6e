package org.slf4j.impl;

/**
 * hbase-spark asks this class of SLF4J 1.7 which logger is in use, and dies without it. Spark 3.5
 * ships SLF4J 2, which no longer has it.
 */
public final class StaticLoggerBinder {
  private static final StaticLoggerBinder INSTANCE = new StaticLoggerBinder();

  private StaticLoggerBinder() {}

  public static StaticLoggerBinder getSingleton() {
    return INSTANCE;
  }

  public String getLoggerFactoryClassStr() {
    return "org.apache.logging.slf4j.Log4jLoggerFactory";
  }
}
