package io.saltload.rowkey;

import io.saltload.cell.Column;
import io.saltload.cell.UnfitValue;
import java.io.Serializable;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.codec.binary.Hex;
import org.jspecify.annotations.Nullable;

/** A layout bound to column types. It is immutable, and no invalid one exists. */
public final class KeyFormat implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The version of the bytes that parts give. Tables outlive programs, so it should stay 1. */
  public static final int VERSION = 1;

  private final Layout layout;
  private final List<Column> row;
  private final ZoneId zone;
  private final transient List<KeyField> fields;

  /**
   * The salt that decides a key's region.
   *
   * @param columns those that it is taken from; with none, a whole slice shares one salt
   * @param values how many it can take, or Long.MAX_VALUE if there are more
   */
  public record LeadingSalt(List<String> columns, long values) {}

  KeyFormat(Layout layout, List<Column> row, ZoneId zone) {
    this.layout = layout;
    this.row = List.copyOf(row);
    this.zone = zone;
    this.fields = layout.fields(this.row, zone);
  }

  /** An encoder for one thread and the slice that starts at {@code slice}. */
  public KeyEncoder encoder(LocalDateTime slice) {
    return new KeyEncoder(fields, layout.separator(), slice);
  }

  /** A matcher of stored keys, for one thread. */
  public KeyMatcher matcher() {
    return new KeyMatcher(fields, row.size());
  }

  /** One for each part of the layout. */
  public List<BoundPart> parts() {
    return fields.stream().map(KeyField::part).toList();
  }

  /** A stable text that changes exactly when the same row would get another key. */
  public String fingerprint() {
    return "v" + VERSION + ":" + fingerprint(fields);
  }

  /**
   * Split keys that share the leading salt's alphabet evenly among at most {@code regions} regions,
   * or none if the key has no leading salt or the salt is the same for a whole slice. Phoenix's
   * salt always gets a region for each bucket.
   */
  public Optional<List<byte[]>> saltSplits(int regions) {
    KeyField leading = leading();
    byte[] before = constantStart();
    byte[] closer = KeyCursor.closer(fields, fields.indexOf(leading));
    return leading
        .salt()
        .filter(salt -> !columnsOf(leading).isEmpty())
        .map(salt -> salt.splits(regions, closer))
        .map(splits -> splits.stream().map(split -> Bytes.join(before, split)).toList());
  }

  /** The salt that the key starts with, constants aside. */
  public Optional<LeadingSalt> leadingSalt() {
    return leading().salt().map(salt -> new LeadingSalt(columnsOf(leading()), salt.count()));
  }

  /** The column that the key starts with, constants aside, unless it is reversed. */
  public Optional<Column> leadingColumn() {
    return leading().column().filter(column -> !leadsReversed());
  }

  /**
   * Whether the slice, a DATE or a timestamp leads, which sends each load to one end of the table.
   */
  public boolean startsWithTime() {
    return (leading().part().role() == BoundPart.Role.SLICE && !leadsReversed())
        || leadingColumn().filter(column -> column.type().isTime()).isPresent();
  }

  public KeyShape shape() {
    return KeyShape.of(fields);
  }

  /** The longest value that every key with these values and of this slice has somewhere in it. */
  public byte[] longestKnownPart(Map<String, ?> values, LocalDateTime slice) {
    KnownValues known = new KnownValues(row, values, slice);
    return fields.stream()
        .filter(field -> field.isValue() && known.has(field))
        .map(known::bytesOf)
        .max(Comparator.comparingInt(bytes -> bytes.length))
        .orElse(Bytes.NONE);
  }

  /**
   * The key's parts with their values.
   *
   * @throws io.saltload.problem.Failure if the layout did not make it, or leaves a boundary unclear
   */
  public List<Segment> decode(byte[] key) {
    return new KeyDecoder(fields, row.size(), key).decode();
  }

  /** Like {@link #decode} for any key: what cannot be taken apart is one segment with no value. */
  public List<Segment> anatomy(byte[] key) {
    return new KeyDecoder(fields, row.size(), key).anatomy();
  }

  /**
   * The value of a key column as someone typed it, in SQL's spelling or in its part's format.
   *
   * @throws UnfitValue if it is no value of the column's type
   */
  public Object parse(String column, String text) {
    UnfitValue refusal = new UnfitValue("is not in the key");
    for (KeyField input : fields.stream().flatMap(field -> field.inputs(fields)).toList()) {
      if (input instanceof ColumnPart.Field value
          && value.part().label().equalsIgnoreCase(column)) {
        try {
          return value.parse(text);
        } catch (UnfitValue e) {
          refusal = e;
        }
      }
    }
    throw refusal.in(column);
  }

  /**
   * The keys of all rows that have these values, which are objects as {@link
   * io.saltload.cell.JavaValues} holds them, and that are in this slice if one is given.
   *
   * @throws io.saltload.problem.Failure naming the value that it takes to find them
   * @throws UnfitValue if no key can hold a value
   */
  public KeySelection select(Map<String, ?> values, @Nullable LocalDateTime slice) {
    return new KeySelection(fields, layout.separator(), new KnownValues(row, values, slice));
  }

  private KeyField leading() {
    return fields.stream()
        .filter(field -> field.constant().isEmpty())
        .findFirst()
        .orElse(fields.get(0));
  }

  private boolean leadsReversed() {
    return layout.parts().get(fields.indexOf(leading())).modifiers().reverse();
  }

  private byte[] constantStart() {
    KeyField first = fields.get(0);
    return first
        .constant()
        .map(text -> Bytes.join(first.prefix(), text, KeyCursor.closer(fields, 0)))
        .orElse(first.prefix());
  }

  private List<String> columnsOf(KeyField field) {
    return field.columnsRead(fields).stream().map(Column::name).toList();
  }

  static String fingerprint(List<KeyField> fields) {
    StringBuilder out = new StringBuilder();
    for (KeyField field : fields) {
      out.append(Hex.encodeHexString(field.prefix()));
      out.append(field.fingerprint());
      out.append(Hex.encodeHexString(field.suffixAndSeparator()));
    }
    return out.toString();
  }

  private Object readResolve() {
    return new KeyFormat(layout, row, zone);
  }
}
