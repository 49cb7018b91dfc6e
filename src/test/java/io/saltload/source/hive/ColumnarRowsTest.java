package io.saltload.source.hive;

import static io.saltload.source.hive.Sources.CLUSTER;
import static io.saltload.source.hive.Sources.EIGHT;
import static io.saltload.source.hive.Sources.HOURLY;
import static io.saltload.source.hive.Sources.SEVEN;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.vectorized.ColumnarBatchRow;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnarRowsTest {
  private static final int WIDTH = 120;

  @ParameterizedTest
  @ValueSource(strings = {"ORC", "PARQUET"})
  void aWideTableIsReadInPlaceAcrossSlicesAndLayouts(String format) {
    String table = "columnar_" + format;
    String values =
        IntStream.range(0, WIDTH)
            .mapToObj(n -> "if(id %% 7 = %d, NULL, id + %d) c%d".formatted(n % 7, n, n))
            .collect(Collectors.joining(", "));
    CLUSTER
        .spark()
        .sql(
            "CREATE TABLE %s STORED AS %s PARTITIONED BY (d, h) AS SELECT string(id) k, %s, '20261230' d, '07' h FROM range(0, 2500, 1, 1)"
                .formatted(table, format, values));
    CLUSTER.spark().sql("ALTER TABLE %s ADD COLUMNS (added BIGINT)".formatted(table));
    CLUSTER
        .spark()
        .sql(
            "INSERT INTO %s PARTITION (d = '20261230', h = '08') SELECT string(id), %s, -id FROM range(2500, 2510, 1, 1)"
                .formatted(table, values));
    List<String> expected = new ArrayList<>();
    for (int id = 0; id < 2510; id++) {
      expected.add(
          "%d %s %s %s %d"
              .formatted(
                  id,
                  id % 7 == (WIDTH - 1) % 7 ? null : id + WIDTH - 1,
                  id < 2500 ? null : -id,
                  id < 2500 ? "07" : "08",
                  id / 2500));
    }

    assertThat(read("table: %s, %s".formatted(table, HOURLY), true))
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(read("table: %s, %s, where: \"k <> '0'\"".formatted(table, HOURLY), false))
        .containsExactlyInAnyOrderElementsOf(expected.subList(1, expected.size()));
  }

  private static List<String> read(String section, boolean inPlace) {
    HiveSource source = Sources.open(section);
    return source
        .read(source.survey(List.of(SEVEN, EIGHT)), source.schema())
        .map(
            row -> {
              assertThat(row instanceof ColumnarBatchRow).isEqualTo(inPlace);
              return "%s %s %s %s %d"
                  .formatted(
                      row.getString(0),
                      row.isNullAt(WIDTH) ? null : row.getLong(WIDTH),
                      row.isNullAt(WIDTH + 1) ? null : row.getLong(WIDTH + 1),
                      row.getString(WIDTH + 3),
                      row.getInt(WIDTH + 4));
            })
        .collect();
  }
}
