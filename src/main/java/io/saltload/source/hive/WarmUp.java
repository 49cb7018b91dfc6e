package io.saltload.source.hive;

import io.saltload.job.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.PrivilegedAction;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser$;
import org.apache.spark.sql.hive.HiveUtils$;
import org.apache.spark.sql.internal.SharedState;

/**
 * Most of a small load is Spark loading its classes, which one thread would do between its waits
 * for HBase and the metastore. This lets the two overlap. Scala's objects can deadlock if two
 * threads are the first to use them, so only one thread at a time is in Spark's planner.
 */
public final class WarmUp {
  private static final String QUERY = "SELECT id, 0 FROM range(2) WHERE id > 0";

  private static final AtomicBoolean PLANNED = new AtomicBoolean();

  private WarmUp() {}

  /** Starts to load the parser and SQL's functions. Run the result before anything uses Spark. */
  public static Runnable startPlanner() {
    CompletableFuture<Void> loaded =
        inBackground(
            () -> {
              FunctionRegistry$.MODULE$.builtin();
              CatalystSqlParser$.MODULE$.parsePlan(QUERY);
            });
    return () -> await(loaded);
  }

  /**
   * Starts the metastore's client while a query that needs no table is planned, and throws what the
   * client did. It leaves the metastore alone unless the source is sure to need it, and acts once
   * in a JVM.
   */
  static void openMetastore(SparkSession session, Source source) {
    String table = source.table();
    if (table == null
        || table.split("\\.").length > 2
        || session.conf().getAll().contains("spark.sql.defaultCatalog")
        || PLANNED.getAndSet(true)) {
      return;
    }
    // Loading this class registers Hive's settings, and no other thread may set one meanwhile.
    Objects.requireNonNull(HiveUtils$.MODULE$);
    SharedState shared = session.sharedState();
    CompletableFuture<Void> opened = inBackground(shared::externalCatalog);
    session.sql(QUERY).queryExecution().executedPlan();
    await(opened);
  }

  /** As the same user, which under --proxy-user is not the process's. */
  private static CompletableFuture<Void> inBackground(Runnable work) {
    UserGroupInformation user;
    try {
      user = UserGroupInformation.getCurrentUser();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    PrivilegedAction<Boolean> action =
        () -> {
          work.run();
          return true;
        };
    return CompletableFuture.runAsync(
        () -> user.doAs(action),
        task -> {
          Thread thread = new Thread(task, "saltload-warm-up");
          thread.setDaemon(true);
          thread.start();
        });
  }

  private static void await(CompletableFuture<Void> work) {
    try {
      work.join();
    } catch (CompletionException e) {
      ExceptionUtils.rethrow(e.getCause());
    }
  }
}
