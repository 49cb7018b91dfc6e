package io.saltload.job;

import io.saltload.problem.Printable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * One place in a job file, which may be absent. A wrong value is reported and then reads as absent,
 * so that reading goes on and one mistake gives one message.
 */
final class Setting {
  private static final Pattern NUL_AND_DIGIT = Pattern.compile("\\x00\\d");
  private static final Pattern HIGH_BYTE = Pattern.compile("(?<!\\\\)\\\\x[89a-fA-F]");

  /** What word processors and chat programs make of quotes and spaces. YAML takes it as text. */
  private static final Pattern PASTED = Pattern.compile("^[“”‘’\u00A0\u3000]|[\u00A0\u3000]$");

  private final YamlDocument document;
  private final String path;
  private final int line;
  private final @Nullable Node node;

  Setting(YamlDocument document, String path, int line, @Nullable Node node) {
    this.document = document;
    this.path = path;
    this.line = line;
    this.node = node;
  }

  /** The same place, whose problems go to another reading of the same file. */
  Setting in(YamlDocument other) {
    return new Setting(other, path, line, node);
  }

  boolean isPresent() {
    return node != null;
  }

  boolean isMapping() {
    return node instanceof MappingNode;
  }

  /** {@code message} follows the setting's path, as in "is empty". */
  void report(String message, String advice) {
    String subject = path.isEmpty() ? "the job" : Printable.text(Printable.shortened(path));
    document.report(line, subject + " " + message + ".", advice);
  }

  /** Whether anything in the file has been reported so far. */
  boolean hasProblems() {
    return document.problemCount() > 0;
  }

  static String quoted(String text) {
    return "'" + Printable.text(Printable.shortened(text)) + "'";
  }

  /** The scalar as it was typed, which is empty only if it was quoted. */
  private Optional<String> scalar() {
    if (node == null) {
      return Optional.empty();
    }
    if (!(node instanceof ScalarNode scalar)) {
      report("is " + shape(), "Give one value, in quotes if it has brackets or a colon.");
    } else if (hasNoValue()) {
      report("has no value", "Give one, in single quotes if it starts with # | > or &.");
    } else if (isDoubleQuoted() && NUL_AND_DIGIT.matcher(scalar.getValue()).find()) {
      report(
          "has an escape like \\004 in double quotes, which YAML reads as NUL and two digits",
          "Use single quotes, or write it like \\x04.");
    } else if (!reportIfPasted(scalar)) {
      return Optional.of(scalar.getValue());
    }
    return Optional.empty();
  }

  private boolean reportIfPasted(ScalarNode scalar) {
    boolean pasted = scalar.isPlain() && PASTED.matcher(scalar.getValue()).find();
    if (pasted) {
      report(
          "has a typographic quote, or a no-break or full-width space, around "
              + quoted(scalar.getValue()),
          "Use a plain one. If it belongs to the text, put the text in single quotes.");
    }
    return pasted;
  }

  private boolean isDoubleQuoted() {
    return node instanceof ScalarNode scalar
        && scalar.getScalarStyle() == ScalarStyle.DOUBLE_QUOTED;
  }

  private boolean hasNoValue() {
    return node instanceof ScalarNode scalar
        && scalar.getValue().isEmpty()
        && !isDoubleQuoted()
        && scalar.getScalarStyle() != ScalarStyle.SINGLE_QUOTED;
  }

  /** Whether YAML's usual readers would take it as null. */
  boolean isNull() {
    return node != null && node.getTag().equals(Tag.NULL);
  }

  private String shape() {
    if (node instanceof ScalarNode scalar) {
      return quoted(scalar.getValue());
    }
    return isMapping() ? "a mapping" : "a list";
  }

  /** Text that is not blank, without the space around it. */
  Optional<String> text() {
    return as(UnaryOperator.identity());
  }

  /** Like {@link #text}, but it may also be written as ''. */
  Optional<String> textOrEmpty() {
    return read(text -> text.isEmpty() ? text : stripped(text));
  }

  /** Like {@link #text}, but it may have placeholders of the slice. */
  Optional<String> template() {
    return verbatim(text -> stripped(document.variables().fillTemplate(text)));
  }

  /** The text as read by {@code reader}, which throws {@link BadValue} to refuse it. */
  <T> Optional<T> as(Function<String, T> reader) {
    return read(text -> reader.apply(stripped(text)));
  }

  private static String stripped(String text) {
    if (text.isBlank()) {
      throw new BadValue("", "Give a value.");
    }
    return text.strip();
  }

  private <T> Optional<T> read(Function<String, T> reader) {
    return verbatim(text -> document.variables().read(text, reader));
  }

  /** Like {@link #as} for the text as typed, in which nothing is filled in or stripped. */
  <T> Optional<T> verbatim(Function<String, T> reader) {
    try {
      return scalar().map(reader);
    } catch (BadValue e) {
      report(
          "is " + shape() + filledIn() + (e.reason().isEmpty() ? "" : ", " + e.reason()),
          e.advice());
      return Optional.empty();
    }
  }

  /** What the variables make of the value, since the mistake may be in one of them. */
  private String filledIn() {
    String typed = node instanceof ScalarNode scalar ? scalar.getValue() : "";
    String filled = document.variables().fillKnown(typed);
    return filled.equals(typed) ? "" : " (here " + quoted(filled) + ")";
  }

  Optional<String> matching(String regex, String advice) {
    return as(
        text -> {
          if (!text.matches(regex)) {
            throw new BadValue("", advice);
          }
          return text;
        });
  }

  /** The text's UTF-8 bytes, with its escapes resolved. */
  Optional<byte[]> bytes() {
    if (node != null && isDoubleQuoted() && HIGH_BYTE.matcher(document.typed(node)).find()) {
      report(
          "has an escape above \\x7F in double quotes, which YAML reads as a letter of two bytes",
          "Use single quotes.");
      return Optional.empty();
    }
    return read(Escapes::resolve);
  }

  Optional<Long> number(long min, long max) {
    return as(
        text -> {
          long value = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
          if (value < min || value > max) {
            String upTo = max == Long.MAX_VALUE ? " up" : " to " + max;
            throw new BadValue("", "Give a whole number from " + min + upTo + ", in digits only.");
          }
          return value;
        });
  }

  Optional<Integer> integer(int min, int max) {
    return number(min, max).map(Long::intValue);
  }

  /** A length of time such as 90d or 1h30m, in those of the units d, h, m and s that are given. */
  Optional<Duration> duration(String units, String advice) {
    return matching("(?=.)" + units.replaceAll("[a-z]", "(\\\\d{1,5}$0)?"), advice)
        .map(text -> text.replaceFirst("^(\\d+d)?(?=\\d+[hms])", "$1T"))
        .map(text -> Duration.parse("P" + text));
  }

  boolean flag() {
    return matching("(?i)true|false|yes|no", "Give true or false.")
        .map(text -> text.matches("(?i)true|yes"))
        .orElse(false);
  }

  /** One of the words, in any letter case and with - or _, as the list spells it. */
  Optional<String> oneOf(List<String> words) {
    return as(
        text ->
            words.stream()
                .filter(word -> word.replace('_', '-').equalsIgnoreCase(text.replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> new BadValue("", Nearest.advice(text, words))));
  }

  /** One of the constants, which the file spells in lower case. */
  @SafeVarargs
  final <E extends Enum<E>> Optional<E> oneOf(char wordJoiner, E... constants) {
    List<String> words =
        Arrays.stream(constants)
            .map(constant -> constant.name().toLowerCase(Locale.ROOT).replace('_', wordJoiner))
            .toList();
    return oneOf(words).map(word -> constants[words.indexOf(word)]);
  }

  /** The items of a list that is not empty. A single item needs no brackets. */
  List<Setting> items() {
    if (!(node instanceof SequenceNode list)) {
      return node == null ? List.of() : List.of(this);
    }
    List<Setting> items = new ArrayList<>();
    for (Node item : list.getValue()) {
      String itemPath = path + "[" + (items.size() + 1) + "]";
      items.add(new Setting(document, itemPath, YamlDocument.line(item.getStartMark()), item));
    }
    if (items.isEmpty()) {
      report("is an empty list", "Give at least one item.");
    }
    return items;
  }

  /** A mapping whose keys the user chooses, in the file's order. */
  Map<String, Setting> entries() {
    return entries(UnaryOperator.identity());
  }

  /** Like {@link #entries()}, but keys that differ only in letter case count as repeated. */
  Map<String, Setting> entriesInAnyCase() {
    return entries(key -> key.toLowerCase(Locale.ROOT));
  }

  private Map<String, Setting> entries(UnaryOperator<String> identity) {
    Map<String, Setting> entries = new LinkedHashMap<>();
    if (!(node instanceof MappingNode mapping)) {
      if (!isMappingOrBlank() && isPresent()) {
        report("is " + shape(), "Give keys and values, as in `key: value`.");
      }
      return entries;
    }
    Map<String, Integer> firstLines = new HashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      int keyLine = YamlDocument.line(entry.getKeyNode().getStartMark());
      if (!(entry.getKeyNode() instanceof ScalarNode key)) {
        new Setting(document, path, keyLine, null)
            .report("has a list or mapping as a key", "Put a value with {{ or [ in quotes.");
        continue;
      }
      Setting child =
          new Setting(document, childPath(key.getValue()), keyLine, entry.getValueNode());
      child.reportIfPasted(key);
      Integer firstLine = firstLines.putIfAbsent(identity.apply(key.getValue()), keyLine);
      if (firstLine == null) {
        entries.put(key.getValue(), child);
      } else {
        child.report("is given again, after line " + firstLine, "Keep one of the two.");
      }
    }
    return entries;
  }

  /** Passes on the entries of this mapping, and reports if there are none. */
  Map<String, Setting> requireSome(Map<String, Setting> entries, String advice) {
    if (entries.isEmpty() && isMappingOrBlank()) {
      report("is empty", advice);
    }
    return entries;
  }

  boolean isMappingOrBlank() {
    return isMapping() || hasNoValue();
  }

  /** A mapping with the given keys and no others. */
  Section section(List<String> keys) {
    return new Section(this, keys);
  }

  Setting absentChild(String key) {
    return new Setting(document, childPath(key), line, null);
  }

  private String childPath(String key) {
    return path.isEmpty() ? key : path + "." + key;
  }
}
