package io.saltload.rowkey;

import io.saltload.cell.Encoding;
import io.saltload.problem.Printable;
import io.saltload.rowkey.BoundPart.Role;
import java.io.Writer;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.codec.binary.Hex;

/** A constant in a key. */
public final class TextPart extends KeyPart {
  private static final long serialVersionUID = 1L;

  private final byte[] bytes;

  public TextPart(byte[] bytes, Modifiers modifiers) {
    super(modifiers);
    this.bytes = bytes;
  }

  public byte[] bytes() {
    return bytes;
  }

  @Override
  KeyField bind(PartPlace place) {
    byte[] text = Bytes.join(modifiers().prefix(), bytes, modifiers().suffix());
    if (place.phoenix()
        && (text.length == 0 || Bytes.indexOf(text, 0, text.length, new byte[1]) >= 0)) {
      throw Layout.mistake(
          "has a text that is empty or contains \\x00", "Phoenix cannot store that. Change it.");
    }
    return new Field(place.textFrame(modifiers()), bytes);
  }

  static final class Field extends KeyField {
    private final byte[] bytes;

    Field(Frame frame, byte[] bytes) {
      super(BoundPart.ofText(Role.TEXT, Encoding.TEXT), frame);
      this.bytes = bytes;
    }

    @Override
    Extent extent() {
      return Extent.bytes(bytes.length);
    }

    @Override
    Writer writer(LocalDateTime slice) {
      return (row, out) -> out.put(bytes);
    }

    @Override
    Object read(byte[] found) {
      return Printable.bytes(found);
    }

    /** Bare hex, so that it does not matter whether bytes are a text, an affix or a separator. */
    @Override
    String fingerprint() {
      return Hex.encodeHexString(bytes);
    }

    @Override
    Stream<KeyField> inputs(List<KeyField> key) {
      return Stream.empty();
    }

    @Override
    Optional<byte[]> constant() {
      return Optional.of(bytes);
    }
  }
}
