package io.saltload.ledger;

/** A key list that belongs to the job and not to one of its entries. */
public record JobList(Kind kind, RunFiles files) {

  /** Why it is kept. */
  public enum Kind {
    /** It has the cells that an undo of changes put back, which later markers must reach. */
    PUT_BACK,
    /** Its write by Puts did not finish, so some of them may still be on their way. */
    UNFINISHED_PUTS,
    /** It has rows that an erase is removing, and that may be in other key lists still. */
    BEING_ERASED
  }
}
