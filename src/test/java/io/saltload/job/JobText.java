package io.saltload.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.saltload.cell.Column;
import io.saltload.cell.ColumnType;
import io.saltload.problem.Failure;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.List;

/** Jobs and schemas written as text. */
public final class JobText {
  private JobText() {}

  public static Job parse(String yaml) {
    return JobFile.read("job.yaml", new ByteArrayInputStream(yaml.getBytes(UTF_8)));
  }

  /** A job of four lines: name, source, rowkey and target, whose braces are added here. */
  public static String yaml(String source, String rowkey, String target) {
    return "name: orders\nsource: {%s}\nrowkey: {%s}\ntarget: {%s}\n"
        .formatted(source, rowkey, target);
  }

  /** Each column is a name, a space and a Hive type. */
  public static List<Column> schema(String... columns) {
    return Arrays.stream(columns)
        .map(column -> column.split(" ", 2))
        .map(words -> new Column(words[0], ColumnType.parse(words[1])))
        .toList();
  }

  /** The message and advice of each problem with which {@code step} fails. */
  public static List<String> problems(Runnable step) {
    Failure failure = catchThrowableOfType(Failure.class, step::run);
    assertThat(failure).as("a failure").isNotNull();
    return failure.problems().stream().map(p -> p.message() + " " + p.advice()).toList();
  }
}
