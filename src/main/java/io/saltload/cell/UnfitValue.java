package io.saltload.cell;

/** A value that rejects its row. It has no stack trace, since millions may be thrown. */
public final class UnfitValue extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String column;
  private final String reason;

  /** {@code reason} follows the column's name, as in "is NULL", and never holds the value. */
  public UnfitValue(String column, String reason) {
    super(column + " " + reason, null, false, false);
    this.column = column;
    this.reason = reason;
  }

  /** For a writer that does not know its column. The caller adds it with {@link #in}. */
  public UnfitValue(String reason) {
    this("", reason);
  }

  public UnfitValue in(String columnName) {
    return new UnfitValue(columnName, reason);
  }

  public String column() {
    return column;
  }

  public String reason() {
    return reason;
  }
}
