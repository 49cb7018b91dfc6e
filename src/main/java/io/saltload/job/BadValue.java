package io.saltload.job;

/** Refuses a scalar. {@link Setting} adds where it stands and what it is. */
final class BadValue extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String reason;
  private final String advice;

  /** {@code reason} follows the value, as in "which has no day", or is empty. */
  BadValue(String reason, String advice) {
    super(reason, null, false, false);
    this.reason = reason;
    this.advice = advice;
  }

  String reason() {
    return reason;
  }

  String advice() {
    return advice;
  }
}
