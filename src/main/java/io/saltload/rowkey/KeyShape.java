package io.saltload.rowkey;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.commons.codec.binary.Hex;

/**
 * How all keys of a layout begin, as far as its last constant part. Jobs whose constants differ can
 * have no key in common.
 *
 * @param steps a byte in hex, {@code ..} for any byte, or {@code *} and the byte that ends a value
 */
public record KeyShape(List<String> steps) implements Serializable {
  /** Of a layout with no constant at a known place. */
  public static final KeyShape ANY = new KeyShape(List.of());

  private static final String ANY_BYTE = "..";
  private static final String UNTIL = "*";

  static KeyShape of(List<KeyField> fields) {
    List<String> steps = new ArrayList<>();
    int known = 0;
    for (KeyField field : fields) {
      addBytes(field.prefix(), steps);
      if (field.constant().isPresent()) {
        addBytes(Bytes.join(field.constant().get(), field.suffixAndSeparator()), steps);
        known = steps.size();
      } else if (field.extent().isFixed()) {
        steps.addAll(Collections.nCopies(field.extent().size(), ANY_BYTE));
        addBytes(field.suffixAndSeparator(), steps);
      } else if (endsAtFirstSeparator(field)) {
        steps.add(UNTIL + Hex.encodeHexString(field.separator()));
      } else {
        break;
      }
    }
    return new KeyShape(List.copyOf(steps.subList(0, known)));
  }

  /** Only if no byte of the value or its suffix can look like the separator. */
  private static boolean endsAtFirstSeparator(KeyField field) {
    byte[] separator = field.separator();
    if (separator.length != 1 || field.suffix().length > 0) {
      return false;
    }
    boolean likeDigit =
        PartCodec.isDigit(separator[0]) || separator[0] == '-' || separator[0] == '.';
    return field.excludesSeparator() || (field.extent().equals(Extent.NUMBER) && !likeDigit);
  }

  private static void addBytes(byte[] bytes, List<String> steps) {
    for (byte one : bytes) {
      steps.add(Hex.encodeHexString(new byte[] {one}));
    }
  }

  /** True only if no key can have both shapes. */
  public boolean excludes(KeyShape other) {
    for (int at = 0; at < Math.min(steps.size(), other.steps.size()); at++) {
      String own = steps.get(at);
      String theirs = other.steps.get(at);
      if (!own.equals(theirs)) {
        if (own.startsWith(UNTIL) || theirs.startsWith(UNTIL)) {
          return false;
        }
        if (!own.equals(ANY_BYTE) && !theirs.equals(ANY_BYTE)) {
          return true;
        }
      }
    }
    return false;
  }

  public boolean fits(byte[] key) {
    int at = 0;
    for (String step : steps) {
      if (step.startsWith(UNTIL)) {
        byte[] end = {(byte) Integer.parseInt(step.substring(1), 16)};
        at = Bytes.indexOf(key, at, key.length, end);
      }
      if (at < 0
          || at >= key.length
          || (step.length() == 2
              && !step.equals(ANY_BYTE)
              && key[at] != (byte) Integer.parseInt(step, 16))) {
        return false;
      }
      at++;
    }
    return true;
  }
}
