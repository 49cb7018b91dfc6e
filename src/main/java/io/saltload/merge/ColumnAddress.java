package io.saltload.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cell.ByteSink;
import io.saltload.shuffle.Varint;
import io.saltload.shuffle.VarintReader;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * A column's name as the bytes that its cells share.
 *
 * @param familyIndex its position in {@link MergeSpec#families}, or -1 if the table has lost it
 * @param ofMap whether each cell brings its own qualifier
 */
record ColumnAddress(int familyIndex, byte[] family, byte[] qualifier, boolean ofMap) {

  static final Comparator<ColumnAddress> ORDER =
      Comparator.comparingInt(ColumnAddress::familyIndex)
          .thenComparing(ColumnAddress::qualifier, Arrays::compareUnsigned);

  static ColumnAddress[] of(List<ColumnName> columns, List<MergeSpec.Family> families) {
    List<String> names = families.stream().map(MergeSpec.Family::name).toList();
    byte[][] familyBytes = names.stream().map(f -> f.getBytes(UTF_8)).toArray(byte[][]::new);
    ColumnAddress[] addresses = new ColumnAddress[columns.size()];
    Arrays.setAll(
        addresses,
        number -> {
          int family = names.indexOf(columns.get(number).family());
          String qualifier = columns.get(number).qualifier();
          return new ColumnAddress(
              family,
              family < 0 ? new byte[0] : familyBytes[family],
              qualifier == null ? new byte[0] : qualifier.getBytes(UTF_8),
              qualifier == null);
        });
    return addresses;
  }

  /** The address of the cell whose column number was just read from {@code cells}. */
  ColumnAddress resolve(VarintReader cells) {
    return ofMap ? new ColumnAddress(familyIndex, family, cells.field(), true) : this;
  }

  /** Writes what {@link #resolve} reads, after the column's number. */
  void writeName(int number, ByteSink out) {
    Varint.put(out, number);
    if (ofMap) {
      Varint.putField(out, qualifier);
    }
  }
}
