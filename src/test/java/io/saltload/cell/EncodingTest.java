package io.saltload.cell;

import static io.saltload.cell.CodecPropertiesTest.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Printable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingTest {
  private static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          decimal(18,8) | 0                           | 0.00000000
          decimal(18,8) | 0.00000003                  | 0.00000003
          decimal(18,8) | 12.5                        | 12.50000000
          decimal(38,8) | -0.00000003                 | -0.00000003
          bigint        | -9223372036854775808        | -9223372036854775808
          boolean       | TRUE                        | true
          double        | 10000000                    | 1.0E7
          char(3)       | 茶                          | '茶  '
          char(3)       | 'a  '                       | 'a  '
          binary        | \\x00\\xFF                  | AP8=
          string        | \\N                         | \\N
          date          | 0001-01-01                  | 0001-01-01
          timestamp     | 2026-12-29T23:00:00Z        | 2026-12-30 07:00:00
          timestamp     | 1969-12-31T15:59:59.999900Z | 1969-12-31 23:59:59.9999
          timestamp_ntz | 2026-12-30 07:10:20.5       | 2026-12-30 07:10:20.5
          """)
  void textCellsAreWhatHiveReads(String type, String value, String text) {
    assertThat(cell(Encoding.TEXT, type, value)).asString(UTF_8).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          HIVE_BINARY | int           | -42                         | ffffffd6
          HIVE_BINARY | bigint        | 9000000000                  | 0000000218711a00
          HIVE_BINARY | boolean       | true                        | 01
          HIVE_BINARY | float         | 1.5                         | 3fc00000
          HBASE_SPARK | boolean       | true                        | ff
          HBASE_SPARK | smallint      | -2                          | fffe
          HBASE_SPARK | double        | -2                          | c000000000000000
          HBASE_SPARK | date          | 1970-01-02                  | 00000000036ee800
          HBASE_SPARK | timestamp     | 1970-01-01T00:00:01.5Z      | 00000000000005dc
          PHOENIX     | int           | 42                          | 8000002a
          PHOENIX     | int           | -42                         | 7fffffd6
          PHOENIX     | tinyint       | -128                        | 00
          PHOENIX     | float         | 1.5                         | bfc00001
          PHOENIX     | double        | -2                          | 4000000000000000
          PHOENIX     | decimal(9,3)  | 0                           | 80
          PHOENIX     | decimal(9,3)  | 1                           | c102
          PHOENIX     | decimal(9,3)  | 1200                        | c20d
          PHOENIX     | decimal(9,3)  | 12.5                        | c10d33
          PHOENIX     | decimal(9,3)  | -0.003                      | 404766
          PHOENIX     | decimal(38,3) | -1                          | 3e6466
          PHOENIX     | char(3)       | a                           | 612020
          PHOENIX     | date          | 1970-01-02                  | 8000000005265c00
          PHOENIX     | date          | 0001-01-01                  | 7fffc77ce3867000
          PHOENIX     | timestamp     | 1969-12-31T23:59:59.999001Z | 7fffffffffffffff000003e8
          """)
  void binaryCellsKeepTheirBytes(Encoding encoding, String type, String value, String hex) {
    assertThat(HexFormat.of().formatHex(cell(encoding, type, value))).isEqualTo(hex);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          HIVE_BINARY | decimal(9,2)
          HIVE_BINARY | date
          HIVE_BINARY | timestamp
          HIVE_BINARY | varchar(5)
          HBASE_SPARK | decimal(9,2)
          HBASE_SPARK | array<int>
          PHOENIX     | map<string,int>
          """)
  void aTypeThatTheReaderLacksIsRefusedWithAWayOut(Encoding encoding, String type) {
    assertThatThrownBy(() -> codec(encoding, type))
        .isInstanceOfSatisfying(
            Failure.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNFIT_TYPE))
        .hasMessageContainingAll(type, encoding.toString(), "{column: c, encoding: text}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TEXT        | date      | +10000-01-01                | years 0001 to 9999
          TEXT        | timestamp | 9999-12-31T23:00:00Z        | years 0001 to 9999
          TEXT        | char(2)   | abc                         | longer
          HIVE_BINARY | string    | \\N                         | reads as NULL
          HIVE_BINARY | smallint  | 23630                       | reads as NULL
          HBASE_SPARK | timestamp | 2026-12-30 07:00:00.0001    | part of a millisecond
          HBASE_SPARK | date      | 1582-10-10                  | calendar
          PHOENIX     | char(4)   | 茶                          | ASCII
          """)
  void aValueThatWouldComeBackChangedIsRejected(
      Encoding encoding, String type, String value, String reason) {
    assertThatThrownBy(() -> cell(encoding, type, value))
        .isInstanceOf(UnfitValue.class)
        .hasMessageContaining(reason);
  }

  @Test
  void oldDaysAreCountedAsJavaSqlCountsThem() {
    Column column = new Column("c", ColumnType.parse("date"));
    Codec codec = Encoding.HBASE_SPARK.codec(column, ZoneId.systemDefault());
    for (String day : List.of("0001-01-01", "1582-10-04", "1582-10-15", "1899-12-31")) {
      assertThat(BinaryCodecs.bits(bytes(codec.writer(), LocalDate.parse(day))))
          .isEqualTo(java.sql.Date.valueOf(day).getTime());
    }
  }

  @Test
  void nestedValuesGoOneDelimiterUpForEachLevel() {
    Map<String, Object> scores = new LinkedHashMap<>();
    scores.put("a", Arrays.asList(1, null));
    scores.put("b", List.of());
    scores.put("c", null);
    Map<String, Object> struct = new LinkedHashMap<>();
    struct.put("at", Instant.EPOCH);
    struct.put("scores", scores);
    Codec codec = codec(Encoding.TEXT, "struct<at:timestamp,scores:map<string,array<int>>>");

    byte[] bytes = bytes(codec.writer(), struct);

    assertThat(Printable.bytes(bytes))
        .isEqualTo("1970-01-01 08:00:00\\x02a\\x041\\x05\\x5CN\\x03b\\x04\\x03c\\x04\\x5CN");
    assertThat(codec.reader().read(bytes)).isEqualTo(struct);
  }

  @Test
  void nestedValuesThatHiveWouldMisreadAreRejected() {
    ValueWriter array = codec(Encoding.TEXT, "array<string>").writer();
    for (List<String> items :
        List.of(List.of("a\2b"), List.of(""), List.of("a", "\\N"), Arrays.asList((String) null))) {
      assertThatThrownBy(() -> bytes(array, items)).isInstanceOf(UnfitValue.class);
    }
    ValueWriter map = codec(Encoding.HIVE_BINARY, "map<string,string>").writer();
    assertThatThrownBy(() -> bytes(map, Map.of("a\3", "b"))).hasMessageContaining("\\x03");
    assertThat(bytes(map, Map.of("a", "b\3"))).containsExactly('a', 3, 'b', 3);
  }

  @Test
  void nestingDeeperThanHiveReadsIsRefused() {
    assertThat(codec(Encoding.TEXT, "array<".repeat(7) + "int" + ">".repeat(7))).isNotNull();
    assertThatThrownBy(() -> codec(Encoding.TEXT, "array<".repeat(8) + "int" + ">".repeat(8)))
        .hasMessageContaining("7 levels");
  }

  @Test
  void zeroAndMinusZeroRankAlike() {
    ValueWriter rank = Ranking.writer(new Column("c", ColumnType.parse("double")));
    assertThat(bytes(rank, -0.0)).isEqualTo(bytes(rank, 0.0));
  }

  @Test
  void typesReadBackFromTheirText() {
    ColumnType type = ColumnType.parse(" MAP< String , struct<`a b`: DECIMAL(18, 2), n:integer>>");
    assertThat(type).hasToString("map<string,struct<`a b`:decimal(18,2),n:int>>");
    assertThat(ColumnType.parse(type.toString())).isEqualTo(type);
    assertThat(ColumnType.parse("decimal")).hasToString("decimal(10,0)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "text", "decimal(39,2)", "decimal(2,3)", "char", "int>", "array<int"})
  void whatIsNoTypeIsRefused(String text) {
    assertThatThrownBy(() -> ColumnType.parse(text)).hasMessageContaining("is not a Hive type");
  }

  @Test
  void endlessNestingIsRefusedAtOnce() {
    assertThatThrownBy(() -> ColumnType.parse("array<".repeat(100_000)))
        .hasMessageContaining("levels deep");
  }

  private static Codec codec(Encoding encoding, String type) {
    return encoding.codec(new Column("c", ColumnType.parse(type)), ZONE);
  }

  private static byte[] cell(Encoding encoding, String type, String value) {
    return bytes(
        codec(encoding, type).writer(), Literals.parse(value, ColumnType.parse(type), ZONE));
  }
}
