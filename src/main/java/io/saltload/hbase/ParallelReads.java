package io.saltload.hbase;

import io.saltload.merge.Probe;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hbase.thirdparty.com.google.common.base.Throwables;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.ThreadFactoryBuilder;

/** The driver's reads that grow with a table. One scan would visit its regions one by one. */
public record ParallelReads(Connection connection, TableName name) implements ColumnReads.Finder {
  private static final int AT_ONCE = 16;

  /** A read of one part of the table. */
  interface Read<P, T> {
    List<T> of(Table table, P part) throws IOException;
  }

  /** The first region nearly always has it. */
  @Override
  public Optional<Probe> first(Scan scan) throws IOException {
    Read<Scan, Probe> read = (table, part) -> ColumnReads.in(table).first(part).stream().toList();
    List<Scan> scans = new ArrayList<>();
    for (Regions.Region region : Regions.of(connection, name).withoutGaps().all()) {
      scans.add(new Scan(scan).withStartRow(region.start()).withStopRow(region.end()));
    }
    List<Probe> found = read(read, scans.get(0));
    return (found.isEmpty() ? upTo(1, scans.subList(1, scans.size()), read) : found)
        .stream().findFirst();
  }

  /** The results in the order of the parts, as far as they are needed to have {@code enough}. */
  <P, T> List<T> upTo(int enough, List<P> parts, Read<P, T> read) throws IOException {
    ExecutorService threads =
        Executors.newFixedThreadPool(
            AT_ONCE,
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("saltload-read-%d").build());
    List<Future<List<T>>> reads = new ArrayList<>();
    try {
      parts.forEach(part -> reads.add(threads.submit(() -> read(read, part))));
      List<T> results = new ArrayList<>();
      for (int at = 0; at < reads.size() && results.size() < enough; at++) {
        results.addAll(reads.get(at).get());
      }
      return results;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while reading " + name);
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNull(e.getCause());
      Throwables.throwIfUnchecked(cause);
      throw cause instanceof IOException io ? io : new IOException(cause);
    } finally {
      // An interrupt could break a lookup that other users of the connection wait for.
      reads.forEach(unwanted -> unwanted.cancel(false));
      threads.shutdown();
    }
  }

  private <P, T> List<T> read(Read<P, T> read, P part) throws IOException {
    try (Table table = connection.getTable(name)) {
      return read.of(table, part);
    }
  }
}
