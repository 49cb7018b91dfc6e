package io.saltload.java8;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;

/** The later methods of sets. */
public final class Set8 {
  private Set8() {}

  @StandIn(Set.class)
  public static Set<Object> of(Object... elements) {
    Set<Object> set = new LinkedHashSet<>();
    for (Object element : elements) {
      if (!set.add(Objects.requireNonNull(element))) {
        throw new IllegalArgumentException("duplicate element: " + element);
      }
    }
    return Collections.unmodifiableSet(set);
  }

  @StandIn(Set.class)
  public static Set<Object> copyOf(Collection<?> elements) {
    return Collections.unmodifiableSet(new LinkedHashSet<>(List8.copyOf(elements)));
  }
}
