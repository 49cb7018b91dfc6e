package io.saltload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.problem.Printable;
import io.saltload.sandbox.SqlScript;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.concurrent.Callable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
    name = "sql",
    description = "Runs Spark SQL on the sandbox's Hive, and shows up to 100 rows of each result.",
    footer = "%nExample: saltload sandbox sql 'SHOW PARTITIONS dw.seller_top_500'")
final class SandboxSqlCommand implements Callable<Integer> {
  private static final int SHOWN_ROWS = 100;

  @Spec private CommandSpec spec;
  @ParentCommand private SandboxCommand parent;

  @Parameters(
      arity = "0..1",
      paramLabel = "SQL",
      description = "Statements, separated by semicolons. Default: standard input.")
  private @Nullable String sql;

  @Override
  public Integer call() throws IOException {
    parent.sandbox().withSpark(this::run);
    return 0;
  }

  private void run(SparkSession spark) throws IOException {
    String script = sql == null ? new String(System.in.readAllBytes(), UTF_8) : sql;
    for (String statement : SqlScript.statements(script)) {
      Dataset<Row> result = spark.sql(statement);
      if (!result.schema().isEmpty()) {
        table(result).lines().map(Printable::text).forEach(spec.commandLine().getOut()::println);
      }
    }
  }

  private static String table(Dataset<Row> result) throws IOException {
    ByteArrayOutputStream table = new ByteArrayOutputStream();
    return scala.Console.withOut(
        new PrintStream(table, true, UTF_8.name()),
        () -> {
          result.show(SHOWN_ROWS, false);
          return table.toString(UTF_8).stripTrailing();
        });
  }
}
