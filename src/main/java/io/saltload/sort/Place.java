package io.saltload.sort;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/**
 * A column's name as the bytes that its cells share.
 *
 * @param familyIndex its position in {@link Batch#families}, or -1 if the table has lost it
 * @param ofMap whether each cell brings its own qualifier
 */
record Place(int familyIndex, byte[] family, byte[] qualifier, boolean ofMap) {

  static Place[] of(List<ColumnName> columns, List<String> families) {
    byte[][] familyBytes = families.stream().map(f -> f.getBytes(UTF_8)).toArray(byte[][]::new);
    Place[] places = new Place[columns.size()];
    Arrays.setAll(
        places,
        number -> {
          int family = families.indexOf(columns.get(number).family());
          String qualifier = columns.get(number).qualifier();
          return new Place(
              family,
              family < 0 ? new byte[0] : familyBytes[family],
              qualifier == null ? new byte[0] : qualifier.getBytes(UTF_8),
              qualifier == null);
        });
    return places;
  }

  /** The place of the cell whose column number was just read from {@code cells}. */
  Place resolve(Cursor cells) {
    return ofMap ? new Place(familyIndex, family, cells.field(), true) : this;
  }
}
