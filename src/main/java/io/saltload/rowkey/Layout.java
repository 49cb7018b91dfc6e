package io.saltload.rowkey;

import io.saltload.cell.Column;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;

/**
 * The parts of the row key, before the column types are known.
 *
 * @param phoenix whether the parts are joined by Phoenix's rules and default to its encoding
 */
public record Layout(byte[] separator, List<KeyPart> parts, boolean phoenix)
    implements Serializable {

  /** The source columns that the key reads, salts included, as the job spells them. */
  public List<String> columns() {
    throw new UnsupportedOperationException();
  }

  /**
   * Checks the layout against the columns of the rows that it will be given, in their order.
   *
   * @throws io.saltload.problem.Failure with every unfit column
   */
  public KeyFormat bind(List<Column> row, ZoneId zone) {
    throw new UnsupportedOperationException();
  }
}
