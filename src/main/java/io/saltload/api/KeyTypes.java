package io.saltload.api;

import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.cell.ColumnType.Kind;
import io.saltload.job.Job;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.problem.Problem;
import io.saltload.rowkey.ColumnPart;
import io.saltload.rowkey.Layout;
import io.saltload.rowkey.Modifiers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The types of a key's columns where there is no Hive to ask. A column of unknown type is taken as
 * text, but only as far as every type would give the same key.
 */
final class KeyTypes {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d{1,99}\\.?\\d{0,99}|\\.\\d{1,99})([eE][+-]?\\d{1,2})?");
  private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[Tt ]\\d\\d:\\d\\d.*");
  private static final Pattern KEY_TIME = Pattern.compile(".{10} .{5}:\\d\\d(\\.\\d{0,5}[1-9])?");
  private static final Pattern BYTE_ESCAPE = Pattern.compile("\\\\x\\p{XDigit}{2}");

  private final Layout layout;
  private final Map<String, Column> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> guessed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  KeyTypes(Job job, List<Column> recorded) {
    layout = job.rowkey();
    Map<String, ColumnType> known = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    recorded.forEach(column -> known.put(column.name(), column.type()));
    job.source().types().forEach(column -> known.put(column.name(), column.type()));
    List<Problem> problems = new ArrayList<>();
    for (String name : layout.columns()) {
      ColumnType type = known.get(name);
      if (type == null) {
        List<Modifiers> uses = uses(name);
        long formatted = uses.stream().filter(use -> use.format() != null).count();
        if (uses.stream().anyMatch(this::dependsOnType)
            || isHashedByType(name)
            || formatted % uses.size() != 0) {
          problems.add(askFor(name, "The bytes of the key part " + name + " depend on its type"));
        }
        type = ColumnType.of(formatted > 0 ? Kind.TIMESTAMP_NTZ : Kind.STRING);
        guessed.add(name);
      }
      columns.put(name, new Column(name, type));
    }
    Failure.throwIfAny(problems);
  }

  /** In the key's order. */
  List<Column> columns() {
    return layout.columns().stream().map(this::column).toList();
  }

  boolean has(String name) {
    return columns.containsKey(name);
  }

  Column column(String name) {
    return Objects.requireNonNull(columns.get(name));
  }

  /** Refuses a text that a column of unknown type would spell otherwise if it were no string. */
  void checkClear(String name, String text) {
    if (guessed.contains(name) && column(name).type().isString() && isUnclear(name, text)) {
      String value = "The key for " + name + " = '" + Printable.shortened(text) + "'";
      Failure.throwIfAny(List.of(askFor(name, value + " depends on the column's type")));
    }
  }

  private boolean isUnclear(String name, String text) {
    if (NUMBER.matcher(text).matches()) {
      boolean padded = uses(name).stream().allMatch(use -> use.pad() >= text.length());
      BigDecimal number = new BigDecimal(text).stripTrailingZeros();
      return !(padded && text.matches("\\d+")) && !number.toPlainString().equals(text);
    }
    return !text.strip().equals(text)
        || (text.matches("(?i)true|false") && !text.matches("true|false"))
        || (TIME.matcher(text).matches() && !KEY_TIME.matcher(text).matches())
        || BYTE_ESCAPE.matcher(text).find();
  }

  private boolean dependsOnType(Modifiers use) {
    if (use.format() != null || use.pad() > 0) {
      return false;
    }
    return !layout.isText(use) || use.descending();
  }

  private boolean isHashedByType(String name) {
    return layout.salts().stream()
        .flatMap(salt -> salt.typedInputs().stream())
        .anyMatch(part -> part.column().equalsIgnoreCase(name));
  }

  private List<Modifiers> uses(String name) {
    return layout.columnParts().stream()
        .filter(part -> part.column().equalsIgnoreCase(name))
        .map(ColumnPart::modifiers)
        .toList();
  }

  private static Problem askFor(String name, String why) {
    return new Problem(
        ErrorCode.BAD_JOB_FILE,
        why + ", which the job file does not give.",
        "Add it to source.types, as in `types: {"
            + name
            + ": bigint}` or `{"
            + name
            + ": string}`.");
  }
}
