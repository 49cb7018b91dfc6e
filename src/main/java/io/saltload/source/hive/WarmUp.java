package io.saltload.source.hive;

import io.saltload.job.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.PrivilegedAction;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser$;
import org.apache.spark.sql.internal.SharedState;

/**
 * Most of a small load is Spark loading its classes, which one thread would do between its waits
 * for HBase and the metastore. This lets the two overlap. Scala's objects can deadlock if two
 * threads are the first to use them, so only one thread at a time is in Spark's planner.
 */
public final class WarmUp {
  private static final String QUERY = "SELECT id, 0 FROM range(2) WHERE id > 0";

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

  /** A metastore client that is starting. */
  interface OpeningMetastore {
    /**
     * Plans a query that needs no table, and then waits for the client. It throws what that did.
     */
    void rehearseAndAwait(SparkSession session);
  }

  /** Leaves the metastore alone unless the source is sure to need it. */
  static OpeningMetastore openMetastore(SparkSession spark, Source source) {
    Metastore.trustColumnsOfJsonTables();
    String table = source.table();
    if (table == null
        || table.split("\\.").length > 2
        || spark.sparkContext().conf().contains("spark.sql.defaultCatalog")) {
      return session -> {};
    }
    SharedState shared = spark.sharedState();
    CompletableFuture<Void> opened = inBackground(shared::externalCatalog);
    return session -> {
      if (!opened.isDone()) {
        session.sql(QUERY).queryExecution().executedPlan();
      }
      await(opened);
    };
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
