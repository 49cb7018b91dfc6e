package io.saltload.rowkey;

import io.saltload.cell.ByteSink;
import java.security.DigestException;
import java.security.MessageDigest;
import java.util.Arrays;
import org.apache.commons.codec.binary.Hex;

/**
 * Some hex digits of digests. Keys are salted by something that many rows share, so it remembers
 * recent inputs, each in the one slot that its hash picks.
 */
final class DigestDigits implements Salt.Hasher {
  private static final int SLOT_BITS = 12;

  /** Inputs above this share one slot, which bounds the memory. */
  private static final int SHORT_INPUT = 64;

  private final MessageDigest algorithm;
  private final int skipped;
  private final int digits;
  private final boolean lowerCase;
  private final byte[] digest;
  private final char[] hex;

  /** Each holds the digits and then their input. */
  private final byte[][] slots = new byte[1 << SLOT_BITS][];

  DigestDigits(MessageDigest algorithm, int skipped, int digits, boolean upperCase) {
    this.algorithm = algorithm;
    this.skipped = skipped;
    this.digits = digits;
    this.lowerCase = !upperCase;
    this.digest = new byte[algorithm.getDigestLength()];
    this.hex = new char[2 * digest.length];
    Arrays.fill(slots, Bytes.NONE);
  }

  @Override
  public void append(ByteSink input, ByteSink out) {
    int at = slotOf(input);
    if (!holds(slots[at], input)) {
      slots[at] = compute(input);
    }
    out.put(slots[at], 0, digits);
  }

  /** A miss has no branch of its own: one first taken late makes Java compile the caller again. */
  private boolean holds(byte[] slot, ByteSink input) {
    int length = slot.length - digits;
    int differing = length ^ input.length();
    for (int i = 0; i < Math.min(length, input.length()); i++) {
      differing |= slot[digits + i] ^ input.array()[i];
    }
    return differing == 0;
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

  private byte[] compute(ByteSink input) {
    algorithm.update(input.array(), 0, input.length());
    try {
      algorithm.digest(digest, 0, digest.length);
    } catch (DigestException e) {
      throw new IllegalStateException(e);
    }
    Hex.encodeHex(digest, 0, (skipped + digits + 1) / 2, lowerCase, hex, 0);
    byte[] slot = new byte[digits + input.length()];
    for (int i = 0; i < digits; i++) {
      slot[i] = (byte) hex[skipped + i];
    }
    System.arraycopy(input.array(), 0, slot, digits, input.length());
    return slot;
  }
}
