package io.saltload.ledger;

/**
 * A {@code backfill --reload} that has not finished. Slices loaded after {@code since} are done.
 */
public record Reload(int version, String from, String to, long since) {}
