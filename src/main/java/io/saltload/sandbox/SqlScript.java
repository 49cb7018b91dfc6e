package io.saltload.sandbox;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;

/** Cuts SQL at its semicolons with Spark's own lexer, which knows quotes and comments. */
public final class SqlScript {
  private SqlScript() {}

  public static List<String> statements(String script) {
    CharStream text = CharStreams.fromString(StringUtils.removeStart(script, "\uFEFF") + "\n;");
    List<String> statements = new ArrayList<>();
    int start = -1;
    for (Token token : new SqlBaseLexer(text).getAllTokens()) {
      if (token.getType() == SqlBaseLexer.SEMICOLON) {
        if (start >= 0) {
          statements.add(text.getText(Interval.of(start, token.getStartIndex() - 1)).strip());
        }
        start = -1;
      } else if (start < 0 && token.getChannel() == Token.DEFAULT_CHANNEL) {
        start = token.getStartIndex();
      }
    }
    return statements;
  }
}
