package io.saltload.cell;

import java.math.BigDecimal;
import java.math.BigInteger;

/** Phoenix's DECIMAL: a byte for sign and exponent, then one for each digit in base 100. */
final class PhoenixDecimal {
  private static final int ZERO = 0x80;

  /** The first byte of a positive number from 1 to 99. A negative number has it inverted. */
  private static final int UNITS = 0xC1;

  private static final int NEGATIVE_BASE = 101;
  private static final int NEGATIVE_END = 102;
  private static final int MAX_BYTES = 21;

  private PhoenixDecimal() {}

  static Codec of(ColumnType type) {
    int precision = type.precision();
    int scale = type.scale();
    return Codec.variable(
        (row, at, out) -> write(row, at, precision, scale, out), bytes -> read(bytes, scale));
  }

  /** Writes the unscaled value's decimal digits, then packs them in pairs where they lie. */
  private static void write(Values row, int at, int precision, int scale, ByteSink out) {
    int head = out.extend(1);
    int sign;
    if (precision <= Digits.LONG_PRECISION) {
      long unscaled = row.getUnscaled(at, precision, scale);
      sign = Long.signum(unscaled);
      Digits.integer(Math.abs(unscaled), out);
    } else {
      BigInteger unscaled = row.getDecimal(at, precision, scale).setScale(scale).unscaledValue();
      sign = unscaled.signum();
      Digits.ascii(unscaled.abs().toString(), out);
    }
    if (sign == 0) {
      out.truncate(head);
      out.put(ZERO);
      return;
    }
    out.insert(out.length(), '0', scale % 2);
    out.insert(head + 1, '0', (out.length() - head - 1) % 2);
    int pairs = (out.length() - head - 1) / 2;
    int exponent = pairs - 1 - (scale + 1) / 2;
    byte[] bytes = out.array();
    bytes[head] = (byte) (sign > 0 ? UNITS + exponent : ~(UNITS + exponent));
    for (int i = 0; i < pairs; i++) {
      int digit = (bytes[head + 1 + 2 * i] - '0') * 10 + (bytes[head + 2 + 2 * i] - '0');
      bytes[head + 1 + i] = (byte) stored(digit, sign);
    }
    out.truncate(head + 1 + pairs);
    out.trimEnd(head + 1, stored(0, sign));
    if (sign < 0 && out.length() - head < MAX_BYTES) {
      out.put(NEGATIVE_END);
    }
  }

  private static int stored(int digit, int sign) {
    return sign > 0 ? digit + 1 : NEGATIVE_BASE - digit;
  }

  private static BigDecimal read(byte[] bytes, int scale) {
    if (bytes.length == 0 || bytes.length > MAX_BYTES) {
      throw notDecimal();
    }
    boolean negative = (bytes[0] & ZERO) == 0;
    int end = negative && bytes[bytes.length - 1] == NEGATIVE_END ? bytes.length - 1 : bytes.length;
    int exponent = ((negative ? ~bytes[0] : bytes[0]) & 0xFF) - UNITS;
    BigDecimal value = BigDecimal.ZERO;
    for (int i = 1; i < end; i++) {
      int digit = negative ? NEGATIVE_BASE - bytes[i] : bytes[i] - 1;
      if (digit < 0 || digit > 99) {
        throw notDecimal();
      }
      value = value.add(BigDecimal.valueOf(negative ? -digit : digit, 2 * (i - 1 - exponent)));
    }
    return value.setScale(Math.max(scale, value.stripTrailingZeros().scale()));
  }

  private static UnfitValue notDecimal() {
    return new UnfitValue("is not a Phoenix DECIMAL");
  }
}
