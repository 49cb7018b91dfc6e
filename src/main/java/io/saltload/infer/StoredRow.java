package io.saltload.infer;

import java.util.Map;
import java.util.Set;

/** A row of the HBase table. The key, the qualifiers and the values are {@link ByteStrings}. */
public record StoredRow(String key, Map<Address, String> cells, Set<Long> timestamps) {

  /** Where a cell is in a row. */
  public record Address(String family, String qualifier) {
    @Override
    public String toString() {
      return ByteStrings.shown(ByteStrings.ofText(family) + ":" + qualifier);
    }
  }

  /** About how much memory it takes. */
  public long size() {
    return key.length()
        + cells.entrySet().stream()
            .mapToLong(cell -> 100L + cell.getKey().qualifier().length() + cell.getValue().length())
            .sum();
  }
}
