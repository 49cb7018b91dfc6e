package io.saltload.cell;

/** Bytes that compare, unsigned, as their values do, for choosing between duplicate rows. */
public final class Ranking {
  private Ranking() {}

  /**
   * A writer whose output delimits itself, so that several can be joined. Unlike other writers it
   * takes NULL, which ranks lowest.
   *
   * @throws io.saltload.problem.Failure UNFIT_TYPE for a nested type
   */
  public static ValueWriter writer(Column column) {
    throw new UnsupportedOperationException();
  }
}
