package io.saltload.java8.build;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Uses what Java 8 lacks, for {@link RewriterTest}. */
public final class Sample implements Callable<String>, Serializable {
  private int count = 1;

  private record Empty() {}

  private record Mixed(
      long big, double real, char letter, boolean flag, String text, List<?> more) {}

  private sealed interface Shape permits Dot {
    private String own() {
      return "own";
    }

    default Supplier<String> later() {
      return () -> own();
    }
  }

  private static final class Dot implements Shape {
    private Dot() {}

    private int bump(Sample outer) {
      return ++outer.count;
    }
  }

  private interface Task extends Supplier<Integer>, Serializable {}

  @Override
  public String call() throws Exception {
    Mixed mixed = new Mixed(1L << 40, Double.NaN, 'x', true, null, List.of(1, "b", 3L));
    Mixed zero = new Mixed(0, 0.0, 'x', true, "", List.of());
    ArrayList<String> bound = new ArrayList<>(List.of(" a "));
    Function<IntFunction<String[]>, String[]> toArray = bound::toArray;
    return Arrays.asList(
            mixed,
            new Empty(),
            mixed.hashCode(),
            mixed.equals(new Mixed(1L << 40, Double.NaN, 'x', true, null, mixed.more)),
            zero.equals(new Mixed(0, -0.0, 'x', true, "", List.of())),
            mixed.equals(null),
            new Empty().equals(new Empty()),
            (count > 0 ? mixed : new Empty()).toString(),
            new Dot().bump(this),
            new Dot().later().get(),
            copyOf(() -> count).get(),
            new TreeMap<>(Map.of("k", 1, "l", 2)),
            List.<Object>of(List.of(new String[] {"x", "y"})),
            Stream.of(toArray.apply(String[]::new)).map(String::strip).toList(),
            ByteBuffer.allocate(8).position(3).flip().remaining() + "!")
        .toString();
  }

  private static Task copyOf(Task task) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new ObjectOutputStream(bytes).writeObject(task);
    return (Task) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }
}
