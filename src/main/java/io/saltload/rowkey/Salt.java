package io.saltload.rowkey;

import io.saltload.cell.ByteSink;
import io.saltload.cell.Encoding;
import java.io.Serializable;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/** A function from some bytes of a row to one of a fixed set of values, which spreads keys. */
public abstract sealed class Salt implements Serializable
    permits DigestSalt, BucketSalt, PhoenixSalt {
  private static final long serialVersionUID = 1L;

  /** Appends the salt of an input. It may reuse buffers, so each thread needs its own. */
  @FunctionalInterface
  interface Hasher {
    void append(ByteSink input, ByteSink out);
  }

  /** How many values it can take, or Long.MAX_VALUE if there are more. */
  public abstract long count();

  /** The value with this number, from 0, for a salt whose count fits a long. */
  abstract byte[] value(long number);

  /** A value as people read it; empty if the salt never gives these bytes. */
  abstract Optional<String> read(byte[] bytes);

  abstract Extent extent();

  /** Split keys for at most this many regions. In a key, {@code closer} follows the salt. */
  abstract List<byte[]> splits(int regions, byte[] closer);

  /** {@code of} is empty if the input is the rest of the key. */
  abstract Hasher hasher(List<KeyField> of);

  /**
   * What fingerprints call it. Ledgers store that, so it must not change.
   *
   * @throws io.saltload.problem.Failure if the salt cannot be computed from these fields
   */
  abstract String name(List<KeyField> of);

  /** Replaces what a sink holds with the hasher's input: the fields, joined with nothing. */
  KeyField.Writer inputWriter(List<KeyField> of, LocalDateTime slice) {
    return new Assembly(of, Bytes.NONE, slice).inputWriter();
  }

  Encoding encoding() {
    return Encoding.TEXT;
  }

  boolean hashesTypes() {
    return false;
  }
}
