package io.saltload.problem;

/** How a command ended. The numbers are a contract with schedulers. */
public enum ExitStatus {
  DONE(0, false),
  BUG(1, false),
  INVALID(2, false),
  REFUSED(3, false),
  NOT_READY(4, true),
  BUSY(5, true),
  FAILED(6, true),
  PARTLY_LOADED(7, true);

  private final int code;
  private final boolean retryable;

  ExitStatus(int code, boolean retryable) {
    this.code = code;
    this.retryable = retryable;
  }

  public int code() {
    return code;
  }

  /** Whether the same command can succeed later with nothing changed by hand. */
  public boolean retryable() {
    return retryable;
  }
}
