package io.saltload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.rowkey.Keys;
import io.saltload.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyCommandTest {
  private static final String HOURLY = "separator: '\\004', parts: [a, b, {slice: yyyyMMddHH}]";

  @TempDir Path folder;

  @Test
  void printsAWholeKeyAsTheShellTakesIt() throws IOException {
    Cli key = key(HOURLY, "--slice", "2026123007", "B=茶 x=1", "a=12").exits(0);
    assertThat(key.out().strip()).isEqualTo("\"12\\x04\\xE8\\x8C\\xB6 x=1\\x042026123007\"");
    assertThat(key.err()).isEmpty();
  }

  @Test
  void nothingInAValueRunsInTheShell() throws IOException {
    String printed = key("parts: [b]", "b=\"#{exit}#$0\\#").exits(0).out().strip();
    assertThat(printed).isEqualTo("\"\\x22\\x23{exit}\\x23$0\\x5C#\"");
    assertThat(key("parts: [b]", "--decode", printed).out().strip()).isEqualTo("b=\"#{exit}#$0\\#");
  }

  @Test
  void printsAPrefixAndSaysWhatItCovers() throws IOException {
    Cli key = key(HOURLY, "--slice", "2026123007", "a=12").exits(0);
    assertThat(key.out().strip()).isEqualTo("\"12\\x04\"");
    assertThat(key.err()).contains("A prefix", "covers every slice", "needs b");
  }

  @Test
  void printsAPrefixForEachBucket() throws IOException {
    Cli key = key("separator: _, parts: [{salt: bucket, buckets: 2}, a, b]", "a=1").exits(0);
    assertThat(key.out().lines()).containsExactly("\"0_1_\"", "\"1_1_\"");
  }

  @Test
  void goesToHexAndBack() throws IOException {
    String rowkey = "parts: [{column: a, encoding: phoenix}, {column: b, if_null: '-'}]";
    assertThat(key(rowkey, "--hex", "a=-1", "b=\\N").out().strip()).isEqualTo("7fffffff2d");
    assertThat(key(rowkey, "--hex", "--decode", "7fffffff1b").out().lines())
        .containsExactly("a=-1", "b=\\x1B");
  }

  @Test
  void mistakesAreExplained() throws IOException {
    key(HOURLY, "b=x").fails(2, "needs a");
    key(HOURLY, "a=1", "A=2").fails(2, "twice");
    key(HOURLY, "12").fails(2, "COLUMN=VALUE");
    key(HOURLY, "a=\\N").fails(2, "a is NULL");
    key(HOURLY, "--decode", "12").fails(2, "has no a part");
    key(HOURLY, "--decode", "12", "a=1").fails(2, "--decode");
    key(HOURLY, "--hex", "--decode", "xyz").fails(2, "hex digits");
  }

  private Cli key(String rowkey, String... args) throws IOException {
    Path job =
        Files.writeString(folder.resolve("job.yaml"), Keys.yaml("a: int, b: string", rowkey));
    return Cli.run(
        Stream.concat(Stream.of("key", job.toString()), Stream.of(args)).toArray(String[]::new));
  }
}
