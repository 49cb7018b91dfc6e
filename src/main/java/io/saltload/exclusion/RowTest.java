package io.saltload.exclusion;

import io.saltload.cell.UnfitValue;
import io.saltload.rowkey.KeyMatcher;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * Tells the listed rows of one table from the others. Each thread needs its own.
 *
 * @param wanted what {@code identity} gives for listed rows
 * @param spared keys that look listed, and belong to a job with another key
 * @param found where a key alone does not tell, the keys of listed rows
 */
public record RowTest(Identity identity, DigestSet wanted, DigestSet spared, List<DigestSet> found)
    implements Serializable {
  /** What a row is. */
  public enum Verdict {
    LISTED,
    NOT_LISTED,
    /** Its key or cell cannot be read. */
    UNKNOWN,
    /** The job could not have made its key. */
    FOREIGN
  }

  public RowTest(Identity identity, DigestSet wanted) {
    this(identity, wanted, DigestSet.EMPTY, List.of());
  }

  public RowTest sparing(DigestSet keys) {
    return new RowTest(identity, wanted, keys, found);
  }

  public RowTest knowing(DigestSet keys) {
    return new RowTest(
        identity, wanted, spared, Stream.concat(found.stream(), Stream.of(keys)).toList());
  }

  public boolean needsCells() {
    return !identity.cells().isEmpty();
  }

  public Verdict judge(byte[] key, Identity.Cells cells) {
    List<KeyMatcher.Reading> readings = identity.readings(key);
    if (readings.isEmpty()) {
      return Verdict.FOREIGN;
    }
    try {
      byte[] spelt = identity.of(key, readings, cells);
      return spelt != null && wanted.has(spelt) ? Verdict.LISTED : Verdict.NOT_LISTED;
    } catch (UnfitValue e) {
      return Verdict.UNKNOWN;
    }
  }

  /** For a key whose cells are not at hand. */
  public boolean isListed(byte[] key) {
    return found.stream().anyMatch(keys -> keys.has(key))
        || judge(key, Identity.Cells.NONE) == Verdict.LISTED;
  }
}
