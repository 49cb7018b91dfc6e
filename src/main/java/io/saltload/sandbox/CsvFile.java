package io.saltload.sandbox;

import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** A CSV file with a header line, quoted as in RFC 4180. */
public record CsvFile(Path path, char delimiter, Charset charset) {

  /** Sets Spark's reader up for the file. Every column is a STRING, so that 007 stays 007. */
  DataFrameReader configure(DataFrameReader reader) throws IOException {
    StructType schema = new StructType();
    for (String name : checkedHeader()) {
      schema = schema.add(name, DataTypes.StringType);
    }
    return reader
        .format("csv")
        .schema(schema)
        .option("header", true)
        .option("sep", String.valueOf(delimiter))
        .option("encoding", charset.name())
        .option("multiLine", true)
        .option("escape", "\"")
        .option("mode", "FAILFAST");
  }

  /** Spark would replace bytes that it cannot decode, and let an open quote swallow the rest. */
  private List<String> checkedHeader() throws IOException {
    try (Reader text = Files.newBufferedReader(path, charset)) {
      text.mark(1);
      if (text.read() != '\uFEFF') {
        text.reset();
      }
      CSVParser parser = CSVFormat.DEFAULT.builder().setDelimiter(delimiter).build().parse(text);
      List<String> header = List.of();
      for (CSVRecord row : parser) {
        if (header.isEmpty()) {
          header = row.stream().map(String::strip).toList();
        } else if (row.size() != header.size()) {
          throw malformed(
              "line %d has %d values, but the header has %d"
                  .formatted(parser.getCurrentLineNumber(), row.size(), header.size()));
        }
      }
      if (header.isEmpty() || header.contains("")) {
        throw malformed("the first line does not name every column");
      }
      return header;
    } catch (CharacterCodingException e) {
      throw undecodable();
    } catch (UncheckedIOException e) {
      throw e.getCause() instanceof CharacterCodingException
          ? undecodable()
          : malformed(ExceptionUtils.getRootCauseMessage(e).replace("IOException: ", ""));
    }
  }

  private Failure malformed(String finding) {
    return new Failure(
        ErrorCode.BAD_SOURCE,
        Printable.text("In " + path + ", " + finding + "."),
        "Correct the file, or give its --delimiter. Nothing was imported.");
  }

  private Failure undecodable() {
    return new Failure(
        ErrorCode.BAD_SOURCE,
        Printable.text(path + " is not " + charset + " text."),
        "Give its --encoding, such as GBK or windows-1252. A Parquet file must end in .parquet.");
  }
}
