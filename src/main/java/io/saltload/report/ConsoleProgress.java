package io.saltload.report;

import io.saltload.problem.Printable;
import io.saltload.result.Progress;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** A bar on a terminal. In a scheduler's log, a plain line now and then. */
public final class ConsoleProgress implements Progress {
  private static final Duration BETWEEN_LOG_LINES = Duration.ofSeconds(60);
  private static final int BAR_WIDTH = 30;
  private static final String CLEAR_LINE = "\r\033[K";

  private final PrintWriter err;
  private final boolean terminal;
  private final InstantSource clock;
  private Instant lastLine;
  private boolean barShowing;

  public ConsoleProgress(PrintWriter err, boolean terminal, InstantSource clock) {
    this.err = err;
    this.terminal = terminal;
    this.clock = clock;
    lastLine = clock.instant();
  }

  @Override
  public synchronized void say(String line) {
    clearBar();
    err.println(Printable.text(line));
    err.flush();
    lastLine = clock.instant();
  }

  @Override
  public synchronized void advance(int done, int total) {
    if (done >= total) {
      clearBar();
    } else if (terminal) {
      String filled = "#".repeat(BAR_WIDTH * done / total);
      err.printf("%s  [%-" + BAR_WIDTH + "s] %d/%d tasks", CLEAR_LINE, filled, done, total).flush();
      barShowing = true;
    } else if (clock.instant().isAfter(lastLine.plus(BETWEEN_LOG_LINES))) {
      say("  %d of %d tasks".formatted(done, total));
    }
  }

  public synchronized void clearBar() {
    if (barShowing) {
      err.print(CLEAR_LINE);
      err.flush();
      barShowing = false;
    }
  }
}
