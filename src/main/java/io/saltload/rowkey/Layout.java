package io.saltload.rowkey;

import io.saltload.cell.Column;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The parts of the row key, before the column types are known.
 *
 * @param phoenix whether the parts are joined by Phoenix's rules and default to its encoding
 */
public record Layout(byte[] separator, List<KeyPart> parts, boolean phoenix)
    implements Serializable {

  /** The source columns that the key reads, salts included, as the job spells them. */
  public List<String> columns() {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<String> columns = new ArrayList<>();
    for (KeyPart part : columnParts()) {
      if (part.origin() instanceof KeyPart.FromColumn from && seen.add(from.column())) {
        columns.add(from.column());
      }
    }
    return columns;
  }

  /** Every part that reads a column, those inside salts included. */
  public List<KeyPart> columnParts() {
    return parts.stream().flatMap(Layout::columnParts).toList();
  }

  private static Stream<KeyPart> columnParts(KeyPart part) {
    if (part.origin() instanceof KeyPart.Md5Salt md5) {
      return md5.of().stream().flatMap(Layout::columnParts);
    }
    if (part.origin() instanceof KeyPart.BucketSalt bucket) {
      return bucket.of().stream().flatMap(Layout::columnParts);
    }
    return part.origin() instanceof KeyPart.FromColumn ? Stream.of(part) : Stream.empty();
  }

  /**
   * Checks the layout against the columns of the rows that it will be given, in their order.
   *
   * @throws io.saltload.problem.Failure with every unfit column
   */
  public KeyFormat bind(List<Column> row, ZoneId zone) {
    return new KeyFormat(this, row, zone);
  }
}
