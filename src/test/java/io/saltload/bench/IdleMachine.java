package io.saltload.bench;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Keeps what one run left behind, for HBase or for the disk to do, out of the next run's time. */
final class IdleMachine {
  private static final Duration LOOK = Duration.ofMillis(250);
  private static final int MOST_LOOKS = 40;

  private IdleMachine() {}

  /** HBase runs in this process, and counts as idle below a tenth of a core. */
  static void await() throws IOException {
    new ProcessBuilder("sync").start().onExit().join();
    for (int look = 0; look < MOST_LOOKS; look++) {
      Duration before = cpuTime();
      Uninterruptibles.sleepUninterruptibly(LOOK.toMillis(), TimeUnit.MILLISECONDS);
      if (cpuTime().minus(before).compareTo(LOOK.dividedBy(10)) < 0) {
        return;
      }
    }
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
