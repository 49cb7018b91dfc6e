package io.saltload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ExitTest {
  /** Stands for a library that leaves a thread which is not a daemon. */
  static final class Lingering {
    public static void main(String[] args) {
      new Thread(() -> Uninterruptibles.awaitUninterruptibly(new CountDownLatch(1))).start();
      Main.main(args);
      System.out.println("its caller went on");
    }
  }

  @Test
  void theProcessEndsThoughAThreadIsLeftAndOnlyOnceItsCallerHas() throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Lingering.class.getName(),
                "--version")
            .start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
      assertThat(process.exitValue()).isZero();
      assertThat(process.inputReader().lines()).endsWith("its caller went on");
    } finally {
      process.destroyForcibly();
    }
  }
}
