package io.saltload.cli;

import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import io.saltload.sandbox.CsvFile;
import io.saltload.sandbox.TableImport;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
    name = "import",
    description =
        "Copies a CSV or Parquet file into a table of the sandbox's Hive, replacing the partitions"
            + " that it has rows for.",
    footer =
        "%nExample: saltload sandbox import orders.csv shop.orders --partition-by day"
            + " --types 'n INT'")
final class SandboxImportCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @ParentCommand private SandboxCommand parent;

  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "Parquet if it ends in .parquet or is a folder; else CSV with a header line.")
  private Path file;

  @Parameters(index = "1", paramLabel = "TABLE", description = "Created if it does not exist.")
  private String table;

  @Option(
      names = "--partition-by",
      split = ",",
      paramLabel = "COLUMN",
      description = "The partition columns of a new table.")
  private List<String> partitionBy = new ArrayList<>();

  @Option(
      names = "--types",
      paramLabel = "COLUMNS",
      description = "As in 'n INT, price DECIMAL(9,2)'. Other CSV columns are STRING.")
  private String types = "";

  @Option(
      names = "--delimiter",
      paramLabel = "CHARACTER",
      description = "Default: a comma, or a tab for a .tsv file.")
  private @Nullable Character delimiter;

  @Option(
      names = "--encoding",
      paramLabel = "CHARSET",
      defaultValue = "UTF-8",
      description = "Of a CSV file. Default: UTF-8.")
  private Charset encoding;

  @Override
  public Integer call() throws IOException {
    if (!Files.isReadable(file)) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          Printable.text("Cannot read " + file + "."),
          "Give the file first and the table second.");
    }
    parent.sandbox().withSpark(this::copy);
    return 0;
  }

  private void copy(SparkSession spark) throws IOException, AnalysisException {
    TableImport target = new TableImport(spark, table, partitionBy, types);
    String name = file.toString().toLowerCase(Locale.ROOT);
    char usual = name.endsWith(".tsv") ? '\t' : ',';
    long rows =
        name.endsWith(".parquet") || Files.isDirectory(file)
            ? target.parquet(file)
            : target.csv(new CsvFile(file, delimiter == null ? usual : delimiter, encoding));
    spec.commandLine()
        .getOut()
        .printf(
            "Imported %,d rows into %s (%s).%n",
            rows, Printable.text(table), Printable.text(spark.table(table).schema().toDDL()));
  }
}
