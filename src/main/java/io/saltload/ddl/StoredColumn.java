package io.saltload.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.cell.ColumnType.Kind;
import io.saltload.cell.Encoding;
import io.saltload.job.BoundJob;
import io.saltload.job.CellColumn;
import io.saltload.job.Job;
import io.saltload.job.NullText;
import io.saltload.problem.Printable;
import io.saltload.rowkey.BoundPart;
import io.saltload.rowkey.BoundPart.Role;
import io.saltload.rowkey.KeyPart;
import io.saltload.rowkey.Layout;
import io.saltload.rowkey.Modifiers;
import io.saltload.rowkey.TextPart;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A value that a reader can show as a column.
 *
 * @param name letters, digits and underscores, and no other value's name in any letter case
 * @param cell null for the row key
 */
record StoredColumn(String name, ColumnType type, Encoding encoding, @Nullable CellColumn cell) {

  /** The row key as one value, and then the cells in the order of the source's columns. */
  static List<StoredColumn> all(Job job, BoundJob bound) {
    Names names = new Names();
    List<StoredColumn> values = new ArrayList<>();
    for (CellColumn cell : inSourceOrder(bound)) {
      Column column = bound.columns().get(cell.at());
      values.add(
          new StoredColumn(
              names.unique(word(column.name())), column.type(), cell.encoding(), cell));
    }
    values.add(0, key(job.rowkey(), bound, names));
    return values;
  }

  private static List<CellColumn> inSourceOrder(BoundJob bound) {
    return bound.cells().stream()
        .filter(cell -> !cell.isConstant())
        .sorted(Comparator.comparingInt(CellColumn::at))
        .toList();
  }

  static String word(String name) {
    return name.replaceAll("[^\\p{L}\\p{N}_]", "_");
  }

  private static StoredColumn key(Layout layout, BoundJob bound, Names names) {
    BoundPart first = bound.key().parts().get(0);
    Optional<Column> only =
        column(first, bound)
            .filter(column -> layout.parts().size() == 1 && isPlain(layout.parts().get(0)));
    String name =
        names.unique(
            only.map(column -> word(column.name()))
                .filter(own -> !names.isTaken(own))
                .orElse("rowkey"));
    if (only.isPresent() && only.get().type().kind() != Kind.BINARY) {
      return new StoredColumn(name, only.get().type(), first.encoding(), null);
    }
    return isText(layout, bound)
        ? new StoredColumn(name, ColumnType.of(Kind.STRING), Encoding.TEXT, null)
        : new StoredColumn(name, ColumnType.of(Kind.BINARY), Encoding.HIVE_BINARY, null);
  }

  private static boolean isPlain(KeyPart part) {
    return !part.modifiers().reshapes() && part.modifiers().ifNull() == null;
  }

  /** The source column that the part spells, if any. */
  static Optional<Column> column(BoundPart part, BoundJob bound) {
    return bound.columns().stream()
        .filter(column -> part.role() == Role.COLUMN && column.name().equals(part.label()))
        .findFirst();
  }

  private static boolean isText(Layout layout, BoundJob bound) {
    return !layout.phoenix()
        && isText(layout.separator())
        && layout.parts().stream().allMatch(StoredColumn::hasTextConstants)
        && bound.key().parts().stream().allMatch(part -> isText(part, bound));
  }

  private static boolean isText(BoundPart part, BoundJob bound) {
    Optional<ColumnType> type = column(part, bound).map(Column::type);
    // Descending strings have their bytes inverted; numbers and times stay digits.
    return part.encoding() == Encoding.TEXT
        && type.filter(t -> t.kind() == Kind.BINARY).isEmpty()
        && type.filter(t -> part.descending() && !t.isInteger() && !t.isTime()).isEmpty();
  }

  private static boolean hasTextConstants(KeyPart part) {
    Modifiers modifiers = part.modifiers();
    return isText(modifiers.prefix())
        && isText(modifiers.suffix())
        && (modifiers.ifNull() == null || isText(modifiers.ifNull()))
        && !(part instanceof TextPart text && !isText(text.bytes()));
  }

  /** hbase-spark and Phoenix end a string key at its first zero byte. */
  private static boolean isText(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    return text.indexOf(0) < 0 && Arrays.equals(text.getBytes(UTF_8), bytes);
  }

  boolean fillsFamily() {
    return cell != null && cell.entryNames() != null;
  }

  /** The type of what one cell holds. */
  ColumnType cellType() {
    return fillsFamily() ? type.child(1) : type;
  }

  /** Whether the bytes are UTF-8 text, as strings are in every encoding. */
  boolean isText() {
    return encoding == Encoding.TEXT || cellType().isString() || cellType().isNested();
  }

  /** Whether the bytes are as HBase's Bytes class writes the type. */
  boolean isPlainBinary() {
    return cellType().kind() == Kind.BINARY
        ? !isText()
        : !isText() && !cellType().isTime() && encoding != Encoding.PHOENIX && !isOnlyInBytes();
  }

  /** Whether no reader with a schema knows this form of the type. */
  private boolean isOnlyInBytes() {
    return encoding == Encoding.BYTES
        && Set.of(Kind.TINYINT, Kind.DECIMAL, Kind.TIMESTAMP_NTZ).contains(cellType().kind());
  }

  /** Whether the bytes are as hbase-spark writes the type. */
  boolean isAsInSpark() {
    return encoding == Encoding.HBASE_SPARK || (encoding == Encoding.BYTES && !isOnlyInBytes());
  }

  boolean hasEmptyQualifier() {
    return cell != null && !fillsFamily() && cell.qualifier().isEmpty();
  }

  String shownAsBytes(String reader) {
    return Printable.text(
        "%s shows %s as raw bytes: it cannot read a %s in the %s encoding."
            .formatted(reader, name, cellType(), encoding));
  }

  /** What the cell gets for NULL, unless that is a value of the column. */
  Optional<NullText> ifNull() {
    return Optional.ofNullable(cell).map(CellColumn::ifNull).filter(text -> !text.isValue());
  }

  /** A note on the columns among these whose if_null text the reader does not take for NULL. */
  static Optional<String> ifNullNote(String reader, List<StoredColumn> columns) {
    String names = columns.stream().map(StoredColumn::name).collect(Collectors.joining(", "));
    return columns.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "%s is not told that the if_null text means NULL in %s. It reads those bytes as a value of the column."
                .formatted(reader, Printable.shortened(names)));
  }

  /** Phoenix and hbase-spark take an empty cell for NULL, and no other. */
  boolean storesTextForNull() {
    return !fillsFamily() && ifNull().filter(text -> text.bytes().length > 0).isPresent();
  }

  String leftOut(String reader) {
    return "%s is left out: %s cannot read a family as a map.".formatted(name, reader);
  }
}
