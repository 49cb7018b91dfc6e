package io.saltload.rowkey;

import io.saltload.cell.ByteSink;
import java.security.DigestException;
import java.security.MessageDigest;
import java.util.Arrays;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * The leading hex digits of MD5 digests. Keys are salted by something that many rows share, so it
 * remembers recent inputs, each in the one slot that its hash picks.
 */
final class Md5Digits {
  private static final int SLOT_BITS = 12;

  /** Inputs above this share one slot, which bounds the memory. */
  private static final int SHORT_INPUT = 64;

  private final int digits;
  private final MessageDigest md5 = DigestUtils.getMd5Digest();
  private final byte[] digest = new byte[16];
  private final char[] hex = new char[32];

  /** Each holds the digits and then their input. */
  private final @Nullable ByteSink[] slots = new ByteSink[1 << SLOT_BITS];

  Md5Digits(int digits) {
    this.digits = digits;
  }

  void append(ByteSink input, ByteSink out) {
    int at = slotOf(input);
    ByteSink slot = slots[at];
    if (slot == null) {
      slot = new ByteSink(digits + input.length());
      slots[at] = slot;
      compute(input, slot);
    } else if (!Arrays.equals(
        slot.array(), digits, slot.length(), input.array(), 0, input.length())) {
      compute(input, slot);
    }
    out.put(slot.array(), 0, digits);
  }

  private static int slotOf(ByteSink input) {
    if (input.length() > SHORT_INPUT) {
      return 0;
    }
    byte[] bytes = input.array();
    int hash = 0;
    for (int i = 0; i < input.length(); i++) {
      hash = 31 * hash + bytes[i];
    }
    return (hash * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS);
  }

  private void compute(ByteSink input, ByteSink slot) {
    md5.update(input.array(), 0, input.length());
    try {
      md5.digest(digest, 0, digest.length);
    } catch (DigestException e) {
      throw new IllegalStateException(e);
    }
    Hex.encodeHex(digest, 0, (digits + 1) / 2, /* toLowerCase= */ true, hex, 0);
    slot.truncate(0);
    for (int i = 0; i < digits; i++) {
      slot.put(hex[i]);
    }
    slot.put(input.array(), 0, input.length());
  }
}
