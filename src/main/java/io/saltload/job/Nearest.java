package io.saltload.job;

import io.saltload.problem.Printable;
import java.text.Normalizer;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds the name that someone probably meant. */
public final class Nearest {
  private static final int MAX_LISTED = 20;

  private Nearest() {}

  /** Names the nearest of {@code known}, or else lists them. */
  public static String advice(String typed, Collection<String> known) {
    String listed = known.stream().limit(MAX_LISTED).collect(Collectors.joining(", "));
    return Printable.text(
        to(typed, known)
            .map(name -> "Did you mean `" + name + "`?")
            .orElse("Choose from: " + listed + (known.size() > MAX_LISTED ? ", ..." : ".")));
  }

  /** The name that is the fewest edits away, if it is close enough to be a slip. */
  public static Optional<String> to(String typed, Collection<String> known) {
    int allowed = Math.min(typed.length() / 4 + 1, 4);
    return known.stream()
        .filter(name -> Math.abs(name.length() - typed.length()) <= allowed)
        .filter(name -> edits(typed, name) <= allowed)
        .min(Comparator.comparingInt(name -> edits(typed, name)));
  }

  /** Levenshtein's distance. Commons Text has it, but is too much for the keys jar to carry. */
  private static int edits(String first, String second) {
    String a = folded(first);
    String b = folded(second);
    int[] row = new int[b.length() + 1];
    for (int j = 0; j <= b.length(); j++) {
      row[j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }

  /** Without letter case and full-width forms. */
  private static String folded(String name) {
    return Normalizer.normalize(Printable.shortened(name), Normalizer.Form.NFKC)
        .toLowerCase(Locale.ROOT);
  }
}
