package io.saltload.report;

import java.util.Locale;

/** Numbers as people read them, the same in every locale. */
final class Units {
  private Units() {}

  static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String seconds(double seconds) {
    return String.format(Locale.ROOT, "%.1f s", seconds);
  }

  static String bytes(long bytes) {
    int power = Math.min(4, (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10);
    return power == 0
        ? bytes + " B"
        : String.format(
            Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, power), "KMGT".charAt(power - 1));
  }
}
