package io.saltload.job;

import io.saltload.cell.Encoding;
import io.saltload.cell.ValueWriter;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One mapped qualifier, or a family that a map column fills.
 *
 * @param qualifier empty for a map column
 * @param at the position in {@link BoundJob#columns}, or {@link #CONSTANT}
 * @param entryNames for a map column, the writer of its keys; {@code values} then writes its values
 */
public record CellColumn(
    String family,
    String qualifier,
    int at,
    Encoding encoding,
    ValueWriter values,
    @Nullable ValueWriter entryNames)
    implements Serializable {

  /** The position of a cell that every row gets, such as Phoenix's marker. */
  public static final int CONSTANT = -1;
}
