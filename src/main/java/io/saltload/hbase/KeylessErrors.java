package io.saltload.hbase;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.security.AccessDeniedException;

/**
 * HBase's client puts row keys into its errors, which would bring a listed value into logs and
 * reports.
 */
public final class KeylessErrors {
  private KeylessErrors() {}

  /** An error that tells only the kinds of the causes. */
  public static IOException of(IOException thrown) {
    List<Throwable> chain = ExceptionUtils.getThrowableList(thrown);
    if (chain.stream()
        .noneMatch(
            cause ->
                cause.getClass().getName().contains(".hbase.")
                    || cause instanceof InterruptedIOException)) {
      return thrown;
    }
    if (chain.get(chain.size() - 1) instanceof RetriesExhaustedWithDetailsException batch) {
      chain.addAll(batch.getCauses());
    }
    String kinds =
        chain.stream()
            .map(cause -> cause.getClass().getSimpleName())
            .distinct()
            .collect(Collectors.joining(", "));
    String message =
        "HBase failed with " + kinds + ". Its message is left out, since it may have a listed key";
    return kinds.contains(AccessDeniedException.class.getSimpleName())
        ? new AccessDeniedException(message)
        : new IOException(message);
  }
}
