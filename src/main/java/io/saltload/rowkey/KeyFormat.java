package io.saltload.rowkey;

import java.io.Serializable;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/** A layout bound to column types. It is immutable, and no invalid one exists. */
public final class KeyFormat implements Serializable {
  private static final long serialVersionUID = 1L;

  /** An encoder for one thread and the slice that starts at {@code slice}. */
  public KeyEncoder encoder(LocalDateTime slice) {
    throw new UnsupportedOperationException();
  }

  /** A stable text that changes exactly when the same row would get another key. */
  public String fingerprint() {
    throw new UnsupportedOperationException();
  }

  /**
   * Split keys that share the leading salt's alphabet evenly among at most {@code regions} regions,
   * or none if the key has no leading salt or the salt is the same for a whole slice.
   */
  public Optional<List<byte[]>> saltSplits(int regions) {
    throw new UnsupportedOperationException();
  }

  /**
   * How many leading bytes of {@code key} it takes to pass the first {@code parts} parts, with the
   * suffix and separator that end the last of them, or -1 if that cannot be told from the key.
   */
  public int prefixLength(byte[] key, int parts) {
    throw new UnsupportedOperationException();
  }
}
