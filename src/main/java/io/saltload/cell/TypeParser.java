package io.saltload.cell;

import io.saltload.cell.ColumnType.Kind;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Hive's type syntax. Hive's own parser is not on an application's classpath. */
final class TypeParser {
  private static final Pattern WORD = Pattern.compile("\\s*([\\p{L}\\w]+|`(?:[^`]++|``)++`)");
  private static final int MAX_DEPTH = 50;

  private final String text;
  private int at;

  private TypeParser(String text) {
    this.text = text;
  }

  static ColumnType parse(String text) {
    TypeParser parser = new TypeParser(text);
    ColumnType type = parser.type(0);
    if (!text.substring(parser.at).isBlank()) {
      throw parser.mistake("more follows the type");
    }
    return type;
  }

  private ColumnType type(int depth) {
    if (depth > MAX_DEPTH) {
      throw mistake("it nests more than " + MAX_DEPTH + " levels deep");
    }
    Kind kind = kind(word());
    return switch (kind) {
      case DECIMAL -> decimal();
      case CHAR, VARCHAR -> {
        expect('(');
        int length = number("the length", 1, Integer.MAX_VALUE);
        expect(')');
        yield new ColumnType(kind, length, 0, List.of());
      }
      case ARRAY, MAP, STRUCT -> new ColumnType(kind, 0, 0, children(kind, depth + 1));
      default -> ColumnType.of(kind);
    };
  }

  private Kind kind(String word) {
    String name = word.toUpperCase(Locale.ROOT);
    for (Kind kind : Kind.values()) {
      if (kind != Kind.OTHER && kind.name().equals(name)) {
        return kind;
      }
    }
    return switch (name) {
      case "INTEGER" -> Kind.INT;
      case "LONG" -> Kind.BIGINT;
      case "NUMERIC" -> Kind.DECIMAL;
      default -> throw mistake("no type is called " + Printable.shortened(word));
    };
  }

  private ColumnType decimal() {
    int precision = 10;
    int scale = 0;
    if (take('(')) {
      precision = number("the precision", 1, 38);
      scale = take(',') ? number("the scale", 0, precision) : 0;
      expect(')');
    }
    return new ColumnType(Kind.DECIMAL, precision, scale, List.of());
  }

  private List<Column> children(Kind kind, int depth) {
    List<Column> children = new ArrayList<>();
    expect('<');
    if (kind == Kind.ARRAY) {
      children.add(new Column("element", type(depth)));
    } else if (kind == Kind.MAP) {
      children.add(new Column("key", type(depth)));
      expect(',');
      children.add(new Column("value", type(depth)));
    } else {
      do {
        String name = word();
        expect(':');
        children.add(new Column(name, type(depth)));
      } while (take(','));
    }
    expect('>');
    return children;
  }

  private int number(String what, int least, int most) {
    String word = word();
    int number = word.matches("\\d{1,9}") ? Integer.parseInt(word) : -1;
    if (number < least || number > most) {
      throw mistake(what + " is out of range");
    }
    return number;
  }

  private String word() {
    Matcher matcher = WORD.matcher(text).region(at, text.length());
    if (!matcher.lookingAt()) {
      throw mistake("a name or number is missing");
    }
    at = matcher.end();
    String word = matcher.group(1);
    return word.startsWith("`") ? word.substring(1, word.length() - 1).replace("``", "`") : word;
  }

  private boolean take(char sign) {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    boolean found = at < text.length() && text.charAt(at) == sign;
    if (found) {
      at++;
    }
    return found;
  }

  private void expect(char sign) {
    if (!take(sign)) {
      throw mistake("'" + sign + "' is missing");
    }
  }

  private Failure mistake(String what) {
    return new Failure(
        ErrorCode.UNFIT_TYPE,
        "'" + Printable.shortened(text) + "' is not a Hive type: " + what + ".",
        "Write it as DESCRIBE shows it, such as bigint, string or decimal(18,2).");
  }
}
