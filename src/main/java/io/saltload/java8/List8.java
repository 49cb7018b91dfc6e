package io.saltload.java8;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;

/** The later methods of lists. */
public final class List8 {
  private List8() {}

  @StandIn(List.class)
  public static List<Object> of() {
    return Collections.emptyList();
  }

  @StandIn(List.class)
  public static List<Object> of(Object element) {
    return Collections.singletonList(Objects.requireNonNull(element));
  }

  @StandIn(List.class)
  public static List<Object> of(Object... elements) {
    Object[] copy = new Object[elements.length];
    for (int at = 0; at < copy.length; at++) {
      copy[at] = Objects.requireNonNull(elements[at]);
    }
    return Collections.unmodifiableList(Arrays.asList(copy));
  }

  @StandIn(List.class)
  public static List<Object> copyOf(Collection<?> elements) {
    return of(elements.toArray());
  }

  @StandIn(Collection.class)
  public static Object[] toArray(Collection<?> elements, IntFunction<Object[]> newArray) {
    return elements.toArray(newArray.apply(0));
  }
}
