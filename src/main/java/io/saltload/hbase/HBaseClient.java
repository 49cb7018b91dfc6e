package io.saltload.hbase;

import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import javax.security.sasl.SaslException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.zookeeper.ZKConfig;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hbase.thirdparty.com.google.common.base.Throwables;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.ThreadFactoryBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The driver's way to HBase, on which no wait lasts for ever. HBase's own client retries for many
 * minutes without a word, and a bulk load may rightly take long. So each call runs on a thread of
 * its own, and goes on for as long as HBase answers small requests meanwhile.
 */
public final class HBaseClient {
  /** A Hadoop setting: how long HBase may be silent. The default outlasts a server's failover. */
  public static final String WAIT_SECONDS = "saltload.hbase.wait.seconds";

  private static final int DEFAULT_WAIT_SECONDS = 150;
  private static final Duration LONGEST_CONNECT = Duration.ofSeconds(45);
  private static final Duration BEFORE_SAYING = Duration.ofSeconds(8);
  private static final Duration BETWEEN_PINGS = Duration.ofSeconds(5);
  private static final TableName ANY_TABLE = TableName.valueOf("saltload_ledger");

  private final Callable<Connection> connector;
  private final String address;
  private final Duration longestSilence;
  private final Consumer<String> say;
  private final Map<TableName, List<byte[]>> watched = new ConcurrentHashMap<>();
  private final ExecutorService threads;
  private final @Nullable HBaseClient owner;
  private @Nullable Connection connection;
  private volatile @Nullable Failure unreachable;

  /** Work with a connection, a table or nothing. */
  public interface Call<A, T> {
    T with(A argument) throws IOException;
  }

  /** The same, with no result. */
  public interface Action {
    void with(Connection connection) throws IOException;
  }

  /** A call that is under way. */
  public interface Pending<T> {
    T await() throws IOException;
  }

  public HBaseClient(Configuration conf, Callable<Connection> connector, Consumer<String> say) {
    this.connector = connector;
    this.address = addressIn(conf);
    this.longestSilence = Duration.ofSeconds(conf.getInt(WAIT_SECONDS, DEFAULT_WAIT_SECONDS));
    this.say = say;
    threads =
        Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("saltload-hbase-%d").build());
    owner = null;
  }

  private HBaseClient(HBaseClient owner, Consumer<String> say) {
    this.owner = owner;
    this.say = say;
    connector = owner.connector;
    address = owner.address;
    longestSilence = owner.longestSilence;
    threads = owner.threads;
  }

  /** A client on the same connection, which watches its own tables and gives up by itself. */
  public HBaseClient withOwnWaits(Consumer<String> ownSay) {
    return new HBaseClient(this, ownSay);
  }

  private static String addressIn(Configuration conf) {
    if (conf.get("hbase.client.registry.impl", "ZK").contains("ZK")) {
      return "ZooKeeper " + ZKConfig.getZKQuorumServersString(conf);
    }
    return conf.get("hbase.client.bootstrap.servers", conf.get(HConstants.MASTER_ADDRS_KEY, ""));
  }

  /** Connects if need be, and fails soon if nothing answers. */
  public synchronized Connection connection() throws IOException {
    if (owner != null) {
      return owner.connection();
    }
    if (connection == null) {
      Future<Connection> connecting =
          submit(
              () -> {
                Connection opened = connector.call();
                ping(opened);
                return opened;
              });
      Duration limit = Collections.min(List.of(LONGEST_CONNECT, longestSilence));
      try {
        connection = await("a first answer", connecting, () -> connecting, limit);
      } catch (IOException e) {
        if (isAnswer(e)) {
          throw e;
        }
        throw giveUp("a first answer", e);
      }
    }
    return connection;
  }

  /** Has the servers of these rows asked too, whenever a call is slow. */
  public void watch(TableName table, byte[]... rows) {
    watched.put(table, List.of(rows));
  }

  public <T> T call(String what, Call<Connection, T> call) throws IOException {
    return start(what, call).await();
  }

  public void run(String what, Action action) throws IOException {
    call(
        what,
        open -> {
          action.with(open);
          return open;
        });
  }

  public <T> T onTable(TableName name, Call<Table, T> call) throws IOException {
    return call(
        "the table " + name,
        open -> {
          try (Table table = open.getTable(name)) {
            return call.with(table);
          }
        });
  }

  public <T> Pending<T> start(String what, Call<Connection, T> call) throws IOException {
    Connection open = connection();
    Future<T> work = submit(() -> call.with(open));
    return () -> await(what, work, () -> submit(() -> ping(open)), longestSilence);
  }

  private <T> Future<T> submit(Callable<T> work) throws IOException {
    Failure earlier = unreachable;
    if (earlier != null) {
      throw new Failure(
          earlier.code(), earlier.problems().get(0).message(), earlier.problems().get(0).advice());
    }
    UserGroupInformation user = UserGroupInformation.getCurrentUser();
    return threads.submit(() -> user.doAs((PrivilegedExceptionAction<T>) work::call));
  }

  private interface Pinger {
    Future<?> ping() throws IOException;
  }

  private <T> T await(String what, Future<T> work, Pinger pinger, Duration limit)
      throws IOException {
    long answered = System.nanoTime();
    Future<?> ping = null;
    boolean said = false;
    Duration tick = Collections.min(List.of(BETWEEN_PINGS, limit)).dividedBy(2);
    try {
      while (true) {
        try {
          return work.get(tick.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException slow) {
          if (ping != null && ping.isDone() && wasAnswered(ping)) {
            answered = System.nanoTime();
            said = false;
          }
          ping = ping == null || ping.isDone() ? pinger.ping() : ping;
        }
        Duration silence = Duration.ofNanos(System.nanoTime() - answered);
        if (!said && silence.compareTo(Collections.min(List.of(BEFORE_SAYING, limit))) >= 0) {
          say.accept(
              "Waiting for HBase (%s) for %s. It has %d seconds to answer."
                  .formatted(address, what, limit.toSeconds()));
          said = true;
        }
        if (silence.compareTo(limit) >= 0) {
          work.cancel(true);
          ping.cancel(true);
          throw giveUp(what, null);
        }
      }
    } catch (InterruptedException e) {
      work.cancel(true);
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for " + what);
    } catch (ExecutionException e) {
      Throwable thrown = Objects.requireNonNull(e.getCause());
      Throwable cause =
          thrown instanceof UndeclaredThrowableException wrapped
              ? wrapped.getUndeclaredThrowable()
              : thrown;
      Throwables.throwIfUnchecked(cause);
      throw cause instanceof IOException io ? io : new IOException(cause);
    }
  }

  private static boolean wasAnswered(Future<?> ping) throws InterruptedException {
    try {
      ping.get();
      return true;
    } catch (ExecutionException e) {
      return isAnswer(e);
    }
  }

  /** A refusal is an answer too. */
  private static boolean isAnswer(Exception e) {
    return ExceptionUtils.getThrowableList(e).stream()
        .anyMatch(
            cause ->
                cause instanceof AccessDeniedException
                    || cause instanceof TableNotFoundException
                    || cause instanceof TableNotEnabledException
                    || cause instanceof SaslException);
  }

  private Failure giveUp(String what, @Nullable Exception cause) {
    Failure failure =
        new Failure(
            ErrorCode.HBASE_UNREACHABLE,
            "HBase (%s) did not answer while saltload waited for %s%s."
                .formatted(
                    address,
                    what,
                    cause == null ? "" : ": " + ExceptionUtils.getRootCauseMessage(cause)),
            "Check that address and that HBase is up, then run the same command again.",
            cause);
    unreachable = failure;
    return failure;
  }

  private boolean ping(Connection open) throws IOException {
    try (Admin admin = open.getAdmin()) {
      admin.tableExists(ANY_TABLE);
    }
    for (Map.Entry<TableName, List<byte[]>> rows : watched.entrySet()) {
      try (Table table = open.getTable(rows.getKey())) {
        for (byte[] row : rows.getValue()) {
          table.exists(new Get(row).setFilter(new FirstKeyOnlyFilter()));
        }
      }
    }
    return true;
  }

  /** Whether HBase has stopped answering, so that even closing the connection could hang. */
  public boolean isUnreachable() {
    return unreachable != null;
  }

  public void shutDown() {
    threads.shutdownNow();
  }
}
