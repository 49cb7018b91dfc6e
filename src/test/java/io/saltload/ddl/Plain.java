package io.saltload.ddl;

import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Values in one form, so that what different readers return can be compared. */
final class Plain {
  private Plain() {}

  /** {@code unwrap} turns a reader's own classes into the JDK's, at every level. */
  static Object of(Object wrapped, UnaryOperator<Object> unwrap) {
    Object value = unwrap.apply(wrapped);
    if (value instanceof List<?> list) {
      List<Object> items = new ArrayList<>();
      list.forEach(item -> items.add(of(item, unwrap)));
      return items;
    }
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> entries = new HashMap<>();
      map.forEach((key, item) -> entries.put(of(key, unwrap), of(item, unwrap)));
      return entries;
    }
    if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros();
    }
    if (value instanceof Timestamp timestamp) {
      return timestamp.toInstant();
    }
    return value instanceof Date date ? date.toLocalDate() : value;
  }
}
