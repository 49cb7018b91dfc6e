package io.saltload.cli;

import java.io.IOException;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.ThreadFactoryBuilder;

/**
 * Runs work on several threads, as the user who called. Under --proxy-user that is not the
 * process's.
 */
final class Lanes {
  private Lanes() {}

  static void run(List<Runnable> lanes, int atOnce) throws IOException {
    UserGroupInformation user = UserGroupInformation.getCurrentUser();
    ExecutorService threads =
        Executors.newFixedThreadPool(
            atOnce,
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("saltload-job-%d").build());
    try {
      CompletableFuture.allOf(
              lanes.stream()
                  .map(
                      lane ->
                          CompletableFuture.runAsync(
                              () ->
                                  user.doAs(
                                      (PrivilegedAction<Boolean>)
                                          () -> {
                                            lane.run();
                                            return true;
                                          }),
                              threads))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } finally {
      threads.shutdown();
    }
  }
}
