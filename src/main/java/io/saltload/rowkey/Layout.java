package io.saltload.rowkey;

import io.saltload.cell.Column;
import io.saltload.cell.Encoding;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Problem;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * The parts of the row key, before the column types are known.
 *
 * @param phoenix whether the parts are joined by Phoenix's rules and default to its encoding
 */
public record Layout(byte[] separator, List<KeyPart> parts, boolean phoenix)
    implements Serializable {

  /** The source columns that the key reads, salts included, as the job spells them. */
  public List<String> columns() {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<String> columns = new ArrayList<>();
    for (ColumnPart part : columnParts()) {
      if (seen.add(part.column())) {
        columns.add(part.column());
      }
    }
    return columns;
  }

  /** Every part that reads a column, those inside salts included. */
  public List<ColumnPart> columnParts() {
    return parts.stream().flatMap(KeyPart::columnParts).toList();
  }

  /** Which part has the column, outside any salt and without a format, or -1 if none does. */
  public int positionOfPlain(String column) {
    return IntStream.range(0, parts.size())
        .filter(
            at ->
                parts.get(at) instanceof ColumnPart part
                    && part.column().equalsIgnoreCase(column)
                    && part.modifiers().format() == null)
        .findFirst()
        .orElse(-1);
  }

  /** Whether the part is text, as far as its encoding tells. */
  public boolean isText(Modifiers part) {
    return part.encoding() == null ? !phoenix : part.encoding() == Encoding.TEXT;
  }

  /** Whether digits past the sixth would change the key, if the column is a timestamp. */
  public boolean showsEveryDigitOf(String column) {
    return columnParts().stream()
        .filter(part -> part.column().equalsIgnoreCase(column))
        .map(part -> part.modifiers().format())
        .anyMatch(
            format ->
                format == null || format.replaceAll("'[^']*'", "").matches(".*(S{7}|[nN]).*"));
  }

  public List<SaltPart> salts() {
    return parts.stream().filter(SaltPart.class::isInstance).map(SaltPart.class::cast).toList();
  }

  /** The buckets of Phoenix's salt, or 0 if the key has none. */
  public int phoenixBuckets() {
    return salts().stream()
        .map(SaltPart::salt)
        .filter(PhoenixSalt.class::isInstance)
        .mapToInt(salt -> (int) salt.count())
        .sum();
  }

  /**
   * Checks the layout against the columns of the rows that it will be given, in their order.
   *
   * @throws io.saltload.problem.Failure with every unfit column
   */
  public KeyFormat bind(List<Column> row, ZoneId zone) {
    return new KeyFormat(this, row, zone);
  }

  /** Binds each part, and reports what is wrong with all of them together. */
  List<KeyField> fields(List<Column> row, ZoneId zone) {
    List<KeyField> fields = new ArrayList<>();
    Set<Problem> problems = new LinkedHashSet<>();
    for (int i = 0; i < parts.size(); i++) {
      try {
        boolean last = i == parts.size() - 1;
        fields.add(parts.get(i).bind(new PartPlace(row, zone, separator, phoenix, last)));
      } catch (Failure e) {
        problems.addAll(e.problems());
      }
    }
    long saltsOfRest = fields.stream().filter(KeyField::isSaltOfRest).count();
    if (saltsOfRest > 1) {
      problems.addAll(
          mistake("has two salts that are each taken from the rest of it", "Give one an `of`.")
              .problems());
    } else if (saltsOfRest == parts.size() && saltsOfRest > 0) {
      problems.addAll(
          mistake("is nothing but a salt", "Add the columns that tell rows apart.").problems());
    }
    Failure.throwIfAny(List.copyOf(problems));
    return List.copyOf(fields);
  }

  static Failure mistake(String what, String advice) {
    return new Failure(ErrorCode.BAD_JOB_FILE, "The row key " + what + ".", advice);
  }
}
