package io.saltload.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ConsoleProgressTest {
  private final StringWriter shown = new StringWriter();
  private Instant now = Instant.EPOCH;

  @Test
  void aLogGetsALineAMinute() {
    ConsoleProgress progress = new ConsoleProgress(new PrintWriter(shown), false, () -> now);

    for (int done = 0; done <= 150; done++) {
      progress.advance(done, 150);
      now = now.plusSeconds(1);
    }

    assertThat(shown.toString().lines()).containsExactly("  61 of 150 tasks", "  122 of 150 tasks");
  }

  @Test
  void aTerminalGetsABarThatTheNextLineReplaces() {
    ConsoleProgress progress = new ConsoleProgress(new PrintWriter(shown), true, () -> now);

    progress.advance(3, 4);
    progress.say("next");

    assertThat(shown.toString()).contains("75%", "3/4").endsWith(" \rnext\n");
  }
}
