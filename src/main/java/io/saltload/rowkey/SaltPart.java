package io.saltload.rowkey;

import io.saltload.cell.ByteSink;
import io.saltload.cell.Encoding;
import io.saltload.cell.UnfitValue;
import io.saltload.rowkey.BoundPart.Role;
import java.io.Writer;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.codec.binary.Hex;

/** A salt in a key, and the parts that it is computed from. */
public final class SaltPart extends KeyPart {
  private static final long serialVersionUID = 1L;

  private final Salt salt;
  private final List<KeyPart> of;

  /** With {@code of} empty, the salt is computed from the rest of the key. */
  public SaltPart(Salt salt, List<KeyPart> of, Modifiers modifiers) {
    super(modifiers);
    this.salt = salt;
    this.of = List.copyOf(of);
  }

  public Salt salt() {
    return salt;
  }

  public List<KeyPart> of() {
    return of;
  }

  /** The columns whose type the salt depends on, even where their text is the same. */
  public List<ColumnPart> typedInputs() {
    return columnParts().filter(part -> salt.hashesTypes() && part.keepsItsType()).toList();
  }

  @Override
  Stream<ColumnPart> columnParts() {
    return of.stream().flatMap(KeyPart::columnParts);
  }

  @Override
  KeyField bind(PartPlace place) {
    List<KeyField> inputs = new Layout(Bytes.NONE, of, false).fields(place.row(), place.zone());
    if (place.phoenix() && salt.encoding() == Encoding.BYTES) {
      throw Layout.mistake(
          "has a bucket in raw bytes, which Phoenix cannot read",
          "Use `salt: phoenix`, or remove `bytes`.");
    }
    KeyField.Frame frame =
        salt.encoding() != Encoding.PHOENIX
            ? place.textFrame(modifiers())
            : new KeyField.Frame(Bytes.NONE, Bytes.NONE, Bytes.NONE);
    return new Field(frame, salt, inputs);
  }

  static final class Field extends KeyField {
    private final Salt salt;
    private final List<KeyField> of;
    private final String name;

    private Field(Frame frame, Salt salt, List<KeyField> of) {
      super(BoundPart.ofText(Role.SALT, salt.encoding()), frame);
      this.salt = salt;
      this.of = of;
      this.name = salt.name(of);
    }

    @Override
    Extent extent() {
      return salt.extent();
    }

    /** For a salt of the rest of the key it writes nothing: {@link RestOfKeySalt} does that. */
    @Override
    Writer writer(LocalDateTime slice) {
      if (isSaltOfRest()) {
        int room = extent().size();
        return (row, out) -> out.extend(room);
      }
      Writer input = inputWriter(slice);
      Salt.Hasher hasher = hasher();
      ByteSink bytes = new ByteSink();
      return (row, out) -> {
        input.write(row, bytes);
        hasher.append(bytes, out);
      };
    }

    /** Replaces what a sink holds with what {@link #hasher} takes. */
    Writer inputWriter(LocalDateTime slice) {
      return salt.inputWriter(of, slice);
    }

    Salt.Hasher hasher() {
      return salt.hasher(of);
    }

    @Override
    Object read(byte[] bytes) {
      return salt.read(bytes).orElseThrow(() -> new UnfitValue("is not one of its values"));
    }

    @Override
    String fingerprint() {
      String input =
          isSaltOfRest()
              ? "rest "
                  + Hex.encodeHexString(prefix())
                  + "/"
                  + Hex.encodeHexString(suffixAndSeparator())
              : KeyFormat.fingerprint(of);
      return "{" + name + " " + input + "}";
    }

    @Override
    Stream<KeyField> inputs(List<KeyField> key) {
      return (isSaltOfRest() ? key : of)
          .stream().filter(field -> !field.isSaltOfRest()).flatMap(field -> field.inputs(key));
    }

    @Override
    Optional<Salt> salt() {
      return Optional.of(salt);
    }

    @Override
    boolean isSaltOfRest() {
      return of.isEmpty();
    }
  }
}
