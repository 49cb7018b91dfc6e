package io.saltload.java8;

import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** The later methods of maps. */
public final class Map8 {
  private Map8() {}

  @StandIn(Map.class)
  public static Map.Entry<Object, Object> entry(Object key, Object value) {
    return new AbstractMap.SimpleImmutableEntry<>(
        Objects.requireNonNull(key), Objects.requireNonNull(value));
  }

  @StandIn(Map.class)
  public static Map<Object, Object> of(Object... keysAndValues) {
    Map.Entry<?, ?>[] entries = new Map.Entry<?, ?>[keysAndValues.length / 2];
    Arrays.setAll(
        entries,
        at -> new AbstractMap.SimpleEntry<>(keysAndValues[2 * at], keysAndValues[2 * at + 1]));
    return ofEntries(entries);
  }

  @StandIn(Map.class)
  public static Map<Object, Object> ofEntries(Map.Entry<?, ?>... entries) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : entries) {
      Object key = Objects.requireNonNull(entry.getKey());
      if (map.put(key, Objects.requireNonNull(entry.getValue())) != null) {
        throw new IllegalArgumentException("duplicate key: " + key);
      }
    }
    return Collections.unmodifiableMap(map);
  }
}
