package io.saltload.infer;

import io.saltload.cell.Column;
import io.saltload.job.Grain;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;

/**
 * What is known of the source before the search.
 *
 * @param settings the lines of the job file's {@code source}, without their indentation
 * @param sliceColumns the names of the columns that {@code source.slice} has
 */
public record SourceTable(
    List<String> settings,
    ZoneId zone,
    Grain grain,
    List<String> sliceColumns,
    List<Column> columns)
    implements Serializable {

  public SourceTable withTimestampDigits(int digits) {
    List<String> more =
        Stream.concat(settings.stream(), Stream.of("timestamp_digits: " + digits)).toList();
    return new SourceTable(more, zone, grain, sliceColumns, columns);
  }

  boolean isSliceColumn(Column column) {
    return sliceColumns.stream().anyMatch(column.name()::equalsIgnoreCase);
  }
}
