package io.saltload.java8;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The later methods of streams. */
public final class Stream8 {
  private Stream8() {}

  @StandIn(Stream.class)
  public static List<Object> toList(Stream<?> stream) {
    return Collections.unmodifiableList(Arrays.asList(stream.toArray()));
  }

  @StandIn(Stream.class)
  public static Stream<Object> ofNullable(@Nullable Object element) {
    return element == null ? Stream.empty() : Stream.of(element);
  }

  @StandIn(IntStream.class)
  public static IntStream takeWhile(IntStream stream, IntPredicate test) {
    IntStream.Builder taken = IntStream.builder();
    for (PrimitiveIterator.OfInt rest = stream.iterator(); rest.hasNext(); ) {
      int next = rest.nextInt();
      if (!test.test(next)) {
        break;
      }
      taken.add(next);
    }
    return taken.build();
  }
}
