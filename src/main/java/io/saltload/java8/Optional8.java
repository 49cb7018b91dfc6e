package io.saltload.java8;

import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The later methods for values that may be absent. */
public final class Optional8 {
  private Optional8() {}

  @StandIn(Optional.class)
  public static boolean isEmpty(Optional<?> value) {
    return !value.isPresent();
  }

  @StandIn(Optional.class)
  public static Object orElseThrow(Optional<?> value) {
    return value.get();
  }

  @StandIn(OptionalInt.class)
  public static int orElseThrow(OptionalInt value) {
    return value.getAsInt();
  }

  @StandIn(OptionalLong.class)
  public static long orElseThrow(OptionalLong value) {
    return value.getAsLong();
  }

  @StandIn(Optional.class)
  public static void ifPresentOrElse(
      Optional<?> value, Consumer<Object> action, Runnable otherwise) {
    if (value.isPresent()) {
      action.accept(value.get());
    } else {
      otherwise.run();
    }
  }

  @StandIn(Optional.class)
  public static Optional<?> or(Optional<?> value, Supplier<Optional<?>> other) {
    return value.isPresent() ? value : Objects.requireNonNull(other.get());
  }

  @StandIn(Optional.class)
  public static Stream<Object> stream(Optional<?> value) {
    return Stream8.ofNullable(value.orElse(null));
  }

  @StandIn(Objects.class)
  public static Object requireNonNullElse(@Nullable Object value, Object other) {
    return value != null ? value : Objects.requireNonNull(other);
  }
}
