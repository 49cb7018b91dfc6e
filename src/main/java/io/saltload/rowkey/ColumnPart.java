package io.saltload.rowkey;

import io.saltload.cell.ByteSink;
import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.cell.UnfitValue;
import io.saltload.cell.Values;
import io.saltload.rowkey.BoundPart.Role;
import java.io.Writer;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.codec.binary.Hex;
import org.jspecify.annotations.Nullable;

/** The value of a source column in a key. */
public final class ColumnPart extends KeyPart {
  private static final long serialVersionUID = 1L;

  private final String column;

  public ColumnPart(String column, Modifiers modifiers) {
    super(modifiers);
    this.column = column;
  }

  public String column() {
    return column;
  }

  /** Whether Hive's hash() gets the value in its own type, and not the part's bytes. */
  public boolean keepsItsType() {
    return !modifiers().reshapes() && modifiers().encoding() == null;
  }

  @Override
  Stream<ColumnPart> columnParts() {
    return Stream.of(this);
  }

  @Override
  KeyField bind(PartPlace place) {
    int at = place.position(column);
    Field field =
        new Field(
            at,
            new PartCodecFactory(place.row().get(at), modifiers(), modifiers().format(), place),
            place);
    byte[] ifNull = field.ifNull;
    if (ifNull != null
        && place.separator().length > 0
        && field.excludesSeparator()
        && Bytes.indexOf(ifNull, 0, ifNull.length, place.separator()) >= 0) {
      throw Layout.mistake(
          "has the separator in the if_null of " + field.part().label(), "Change one of them.");
    }
    return field;
  }

  final class Field extends KeyField {
    private final int at;
    private final PartCodecFactory codecs;
    private final PartCodec codec;
    private final byte @Nullable [] ifNull;

    private Field(int at, PartCodecFactory codecs, PartPlace place) {
      super(codecs.describe(Role.COLUMN), place.valueFrame(modifiers()));
      this.at = at;
      this.codecs = codecs;
      this.codec = codecs.codec();
      this.ifNull = codecs.ifNull();
    }

    /** The column's position in a row. */
    int at() {
      return at;
    }

    /** The value of a text that someone typed. */
    Object parse(String text) {
      return codecs.parse(text);
    }

    @Override
    Extent extent() {
      Extent extent = codec.extent();
      if (ifNull == null) {
        return extent;
      }
      boolean otherWidth = extent.isFixed() && extent.size() != ifNull.length;
      return otherWidth || extent.isOpen() ? Extent.OPEN : extent;
    }

    @Override
    Writer writer(LocalDateTime slice) {
      return this::write;
    }

    private void write(Values row, ByteSink out) {
      if (!row.isNull(at)) {
        try {
          codec.writer().write(row, at, out);
        } catch (UnfitValue e) {
          throw e.in(part().label());
        }
      } else if (ifNull != null) {
        out.put(ifNull);
      } else {
        throw new UnfitValue(part().label(), "is NULL");
      }
    }

    @Override
    @Nullable Object read(byte[] bytes) {
      try {
        Object value = codec.reader().read(bytes);
        if (!isFormatted(value) && !Arrays.equals(codec.bytesOf(value), bytes)) {
          throw new UnfitValue("is not written as this layout writes it");
        }
        return value;
      } catch (UnfitValue e) {
        if (Arrays.equals(bytes, ifNull)) {
          return null;
        }
        throw e;
      }
    }

    private boolean isFormatted(Object value) {
      return value instanceof String && codecs.column().type().isTime();
    }

    /** Whether a value that {@link #read} gives is enough to write {@code other}, in a salt. */
    boolean determines(Field other) {
      ColumnType type = codecs.column().type();
      boolean formatted = modifiers().format() != null || (type.isTime() && part().descending());
      boolean lossy =
          (type.isString() && modifiers().pad() > 0)
              || (type.isTime() && type.kind() != ColumnType.Kind.DATE);
      return at == other.at && !formatted && (!lossy || codec.name().equals(other.codec.name()));
    }

    /** Whether the bytes may stand for NULL. */
    boolean isIfNull(byte[] bytes) {
      return Arrays.equals(bytes, ifNull);
    }

    @Override
    String fingerprint() {
      return "{`%s` %s%s}"
          .formatted(
              part().label().toLowerCase(Locale.ROOT),
              codec.name(),
              ifNull == null ? "" : " null " + Hex.encodeHexString(ifNull));
    }

    @Override
    Stream<KeyField> inputs(List<KeyField> key) {
      return Stream.of(this);
    }

    @Override
    Optional<Column> column() {
      return Optional.of(codecs.column());
    }

    @Override
    boolean excludesSeparator() {
      return codecs.needsSeparator(codec);
    }

    @Override
    HiveHash.Argument hiveArgument() {
      return keepsItsType()
          ? HiveHash.ofColumn(codecs.column(), at, codecs.ifNullValue())
          : super.hiveArgument();
    }
  }
}
