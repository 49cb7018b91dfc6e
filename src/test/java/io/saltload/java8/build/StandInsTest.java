package io.saltload.java8.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.java8.StandIn;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.BaseStream;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Calls each stand-in and the JDK's own method with the same seeded arguments. */
class StandInsTest {
  private static final List<String> PIECES =
      List.of(
          " ", "\t", "\n", "\r", "\u2003", "\u00a0", "\u0085", "\0", "a", "aa", "é", "店", "😀",
          "\ud83d", "%s", "$0", "\\", "+", "/");

  @TempDir private Path folder;

  static List<Method> standIns() {
    return LibraryCalls.STAND_INS;
  }

  @ParameterizedTest
  @MethodSource("standIns")
  void givesWhatTheJdkGives(Method standIn) throws Exception {
    int returned = 0;
    for (int seed = 0; seed < 300; seed++) {
      List<Object> jdk = outcome(standIn, seed, true);
      assertThat(outcome(standIn, seed, false)).as("seed " + seed).isEqualTo(jdk);
      returned += jdk.get(0) instanceof Class ? 0 : 1;
    }
    assertThat(returned).as("calls that did not throw").isGreaterThan(5);
  }

  /** The result or the class of the exception, and then what became of each argument. */
  private List<Object> outcome(Method standIn, int seed, boolean ofJdk) throws Exception {
    Random random = new Random(seed * 7919L);
    List<Object> seen = new ArrayList<>();
    Object[] arguments = new Object[standIn.getParameterCount()];
    for (int at = 0; at < arguments.length; at++) {
      arguments[at] = any(standIn.getParameterTypes()[at], random, seen);
    }
    List<Object> outcome = new ArrayList<>();
    try {
      outcome.add(shown(ofJdk ? callJdk(standIn, arguments) : standIn.invoke(null, arguments)));
    } catch (InvocationTargetException e) {
      // Which of its two kinds the JDK throws depends on the charset.
      return List.of(
          e.getCause() instanceof CharacterCodingException
              ? CharacterCodingException.class
              : e.getCause().getClass());
    }
    for (Object argument : arguments) {
      outcome.add(
          argument instanceof InputStream
                  || argument instanceof Appendable
                  || argument instanceof OutputStream
              ? shown(argument)
              : "");
    }
    outcome.add(seen);
    return outcome;
  }

  private static Object callJdk(Method standIn, Object[] arguments) throws Exception {
    Class<?> type = standIn.getAnnotation(StandIn.class).value();
    Class<?>[] parameters = standIn.getParameterTypes();
    if (type == Map.class && standIn.getName().equals("of")) {
      Object[] flat = (Object[]) arguments[0];
      Class<?>[] objects = Collections.nCopies(flat.length, Object.class).toArray(Class<?>[]::new);
      return type.getMethod("of", objects).invoke(null, flat);
    }
    for (Method method : type.getMethods()) {
      if (Modifier.isStatic(method.getModifiers())
          && method.getName().equals(standIn.getName())
          && Arrays.equals(method.getParameterTypes(), parameters)) {
        return method.invoke(null, arguments);
      }
    }
    return type.getMethod(standIn.getName(), Arrays.copyOfRange(parameters, 1, parameters.length))
        .invoke(arguments[0], Arrays.copyOfRange(arguments, 1, arguments.length));
  }

  private Object any(Class<?> type, Random random, List<Object> seen) throws IOException {
    String text = text(random);
    Object[] elements =
        Stream.generate(() -> element(random)).limit(2L * random.nextInt(4)).toArray();
    Optional<Object> optional = Optional.ofNullable(element(random));
    byte[] bytes =
        text.repeat(random.nextInt(9) == 0 ? 5000 : 1)
            .getBytes(random.nextBoolean() ? UTF_8 : ISO_8859_1);
    return switch (type.getSimpleName()) {
      case "Object" -> element(random);
      case "Object[]" -> elements;
      case "Collection" -> Arrays.asList(elements);
      case "Stream" -> Stream.of(elements);
      case "Entry[]" ->
          Stream.of(elements)
              .map(key -> new AbstractMap.SimpleEntry<>(key, element(random)))
              .toArray(Map.Entry<?, ?>[]::new);
      case "int" -> random.nextInt(-1, 5);
      case "long" -> random.nextLong();
      case "byte[]" ->
          random.nextBoolean() ? bytes : new byte[] {1, (byte) (random.nextInt(3) * 100), 1};
      case "String", "CharSequence" -> text;
      case "String[]" -> new String[] {text};
      case "StringBuilder" -> new StringBuilder(text);
      case "Matcher" -> {
        Matcher matcher = Pattern.compile(random.nextBoolean() ? "a*" : "\\s").matcher(text);
        seen.add(random.nextBoolean() && matcher.find());
        yield matcher;
      }
      case "Optional" -> optional;
      case "OptionalInt" -> random.ints(random.nextInt(2)).findAny();
      case "OptionalLong" -> random.longs(random.nextInt(2)).findAny();
      case "IntStream" -> IntStream.of(random.ints(5, 0, 9).toArray());
      case "IntPredicate" -> (IntPredicate) n -> seen.add(n) && n > 2;
      case "IntFunction" -> (IntFunction<Object[]>) Integer[]::new;
      case "Function" -> (Function<MatchResult, String>) match -> match.start() + text;
      case "Consumer" -> (Consumer<Object>) seen::add;
      case "Runnable" -> (Runnable) () -> seen.add("ran");
      case "Supplier" -> (Supplier<Object>) () -> seen.add("asked") ? optional : null;
      case "InputStream" -> new ByteArrayInputStream(bytes);
      case "OutputStream", "ByteArrayOutputStream" -> {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(bytes);
        yield out;
      }
      case "Reader" -> new StringReader(new String(bytes, UTF_8));
      case "Writer" -> new StringWriter();
      case "Charset" -> List.of(UTF_8, ISO_8859_1, UTF_16).get(random.nextInt(3));
      case "Path" -> Files.write(folder.resolve("file"), bytes);
      case "OpenOption[]" ->
          random.nextBoolean() ? new OpenOption[0] : new OpenOption[] {StandardOpenOption.APPEND};
      case "URI" -> URI.create(random.nextBoolean() ? "file:/a%20b/" : "a");
      case "Duration" -> Duration.ofMillis(random.nextInt());
      case "Instant" -> Instant.ofEpochSecond(random.nextInt());
      case "ZoneId" -> ZoneId.of(random.nextBoolean() ? "Pacific/Apia" : "America/St_Johns");
      default -> throw new AssertionError("No arguments of " + type);
    };
  }

  private static Object element(Random random) {
    return random.nextInt(12) == 0 ? null : random.nextInt(9);
  }

  private static String text(Random random) {
    return random
        .ints(random.nextInt(6), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }

  /** Something that is equal if two values behave alike. */
  private static Object shown(Object value) throws IOException {
    if (value instanceof BaseStream<?, ?> stream) {
      List<Object> all = new ArrayList<>();
      for (Iterator<?> rest = stream.iterator(); rest.hasNext(); ) {
        all.add(shown(rest.next()));
      }
      return all;
    } else if (value instanceof Collection<?> elements) {
      return List.of(elements, elements instanceof Serializable, isFixed(() -> elements.add(null)));
    } else if (value instanceof Map<?, ?> map) {
      return List.of(map, map instanceof Serializable, isFixed(map::clear));
    } else if (value instanceof MatchResult match) {
      return match instanceof Matcher ? match.toString() : match.start() + match.group();
    } else if (value instanceof InputStream rest) {
      return shown(rest.readAllBytes());
    } else if (value instanceof Path file && Files.isRegularFile(file)) {
      return shown(Files.readAllBytes(file));
    } else if (value instanceof Object[] array) {
      return List.of(array.getClass(), Arrays.asList(array));
    }
    return value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value);
  }

  private static boolean isFixed(Runnable change) {
    try {
      change.run();
      return false;
    } catch (UnsupportedOperationException e) {
      return true;
    }
  }
}
