package io.saltload.ddl;

import java.util.Set;
import java.util.TreeSet;

/** Hands out column names that differ in more than letter case. */
final class Names {
  private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  boolean isTaken(String name) {
    return taken.contains(name);
  }

  String unique(String wanted) {
    String name = wanted;
    for (int n = 2; !taken.add(name); n++) {
      name = wanted + "_" + n;
    }
    return name;
  }
}
