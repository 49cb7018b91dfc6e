package io.saltload.job;

import static io.saltload.job.JobText.parse;
import static io.saltload.job.JobText.problems;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFileProblemsTest {
  private static final String JOB =
      """
      name: orders
      zone: Europe/Berlin
      source:
        table: dw.orders
        slice: {dt: yyyyMMdd, hr: HH}
        where: qty > 0
      rowkey:
        separator: _
        parts:
          - {salt: md5, of: [id], length: 4}
          - {column: id}
          - {slice: yyyyMMddHH}
      target:
        table: shop:orders
        families:
          d: [qty, price]
        create: {regions: 4, families: {d: {COMPRESSION: GZ}}}
      checks: {max_shrink: 10%}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '^',
      value = {
        "name: orders ¦ nmae: orders ¦ 1 ¦ Did you mean `name`?",
        "name: orders ¦ name: ../orders ¦ 1 ¦ also names a folder",
        "name: orders ¦ name: {{ job }} ¦ 1 ¦ name is a mapping",
        "name: orders ¦ name：orders ¦ 2 ¦ full-width",
        "zone: Europe/Berlin ¦ name: again ¦ 2 ¦ name is given again, after line 1",
        "Berlin ¦ Berlim ¦ 2 ¦ Did you mean `Europe/Berlin`?",
        "Europe/Berlin ¦ CST ¦ 2 ¦ not a time zone",
        "table: dw.orders ¦ tabel: dw.orders ¦ 4 ¦ Did you mean `table`?",
        "dw.orders ¦ dw.orders limit 1 ¦ 4 ¦ Give a name like",
        "where: qty > 0 ¦ sql: select 1 ¦ 3 ¦ has both `table` and `sql`",
        "table: dw.orders ¦ sql: select 1 ¦ 5 ¦ `slice: hourly`",
        "{dt: yyyyMMdd, hr: HH} ¦ hourly ¦ 5 ¦ does not name the table's columns",
        "dt: yyyyMMdd, ¦ dt: YYYYMMdd, ¦ 5 ¦ YYYY means the year of the week",
        "dt: yyyyMMdd, ¦ dt: yyyymmdd, ¦ 5 ¦ mm means minutes",
        "dt: yyyyMMdd, ¦ dt: yyyyMMDD, ¦ 5 ¦ DD means the day of the year",
        "dt: yyyyMMdd, ¦ dt: yyyyMd, ¦ 5 ¦ 11 January and 1 November",
        "dt: yyyyMMdd, ¦ dt: yyyyMM, ¦ 5 ¦ has no day",
        "dt: yyyyMMdd, ¦ dt: '%Y%m%d', ¦ 5 ¦ Use yyyy, MM, dd and HH",
        "dt: yyyyMMdd, ¦ dt: 20261230, ¦ 5 ¦ has no year, month, day or hour",
        "hr: HH ¦ hr: HH' ¦ 5 ¦ not a time pattern",
        "hr: HH ¦ hr: hh ¦ 5 ¦ hh means the hour from 1 to 12",
        "hr: HH ¦ hr: HH, HR: HH ¦ 5 ¦ is given again",
        ", hr: HH ¦ ^^ ¦ 12 ¦ the job loads a day at a time",
        "qty > 0 ¦ dt = ${hiveconf:dt} ¦ 6 ¦ unknown placeholder '${hiveconf:dt}'",
        "qty > 0 ¦ \"k like '%\\004%'\" ¦ 6 ¦ NUL and two digits",
        "where: qty > 0 ¦ types: {qty: number} ¦ 6 ¦ not a Hive type",
        "^  where^ ¦ ^\twhere^ ¦ 6 ¦ not tabs",
        "separator: _ ¦ separator: \"\\004\" ¦ 8 ¦ NUL and two digits",
        "separator: _ ¦ separator: \"\\xFF\" ¦ 8 ¦ Use single quotes",
        "separator: _ ¦ separator: \"\\177\" ¦ 8 ¦ single quotes",
        "separator: _ ¦ separator: '\\4' ¦ 8 ¦ unknown escape",
        "separator: _ ¦ separator: '\\uD83D' ¦ 8 ¦ surrogate",
        "separator: _ ¦ separator: a\004b ¦ 8 ¦ U+0004",
        "separator: _ ¦ separator: ‘_’ ¦ 8 ¦ typographic quote",
        "separator: _ ¦ separator: _\u00A0 ¦ 8 ¦ no-break",
        "salt: md5 ¦ salt: ｍｄ５ ¦ 10 ¦ Did you mean `md5`?",
        "separator: _ ¦ separator: # ¦ 8 ¦ has no value",
        "separator: _ ¦ separator: | ¦ 8 ¦ has no value",
        "separator: _ ¦ separator: !x y ¦ 8 ¦ as a tag",
        "length: 4 ¦ length: 33 ¦ 10 ¦ from 1 to 32",
        ", length: 4 ¦ ^^ ¦ 10 ¦ has no `length`",
        "length: 4 ¦ length: 4, buckets: 8 ¦ 10 ¦ does not apply to an md5 salt",
        "salt: md5 ¦ salt: whirlpool ¦ 10 ¦ md5, sha1, sha256, bucket, phoenix",
        "of: [id] ¦ of: [{salt: bucket, buckets: 2}] ¦ 10 ¦ a salt within a salt",
        "{column: id} ¦ {column: id, format: yyyy-mm-dd} ¦ 11 ¦ mm means minutes",
        "{column: id} ¦ {column:id} ¦ 11 ¦ a plain colon and a space",
        "{column: id} ¦ {column: id, text: a} ¦ 11 ¦ has both",
        "{column: id} ¦ {column: id, reverse: maybe} ¦ 11 ¦ true or false",
        "{column: id} ¦ {salt: phoenix, buckets: 4} ¦ 11 ¦ leads the key",
        "{slice: yyyyMMddHH} ¦ {slice: yyyyMMdd} ¦ 13 ¦ target.slices_are is needed",
        "shop:orders ¦ shop:or/ders ¦ 14 ¦ namespace:table",
        "shop:orders ¦ hbase:meta ¦ 14 ¦ keeps for itself",
        "[qty, price] ¦ [] ¦ 16 ¦ is an empty list",
        "[qty, price] ¦ * ¦ 16 ¦ single quotes",
        "[qty, price] ¦ ['*', '*'] ¦ 16 ¦ a second",
        "[qty, price] ¦ [{column: '*', name: n}] ¦ 16 ¦ gives one name",
        "[qty, price] ¦ [{column: qty, encoding: hive-binry}] ¦ 16 ¦ `hive-binary`?",
        "regions: 4 ¦ regions: 4, splits: [a] ¦ 17 ¦ has both",
        "regions: 4 ¦ splits: [a, '\\x61'] ¦ 17 ¦ repeats an earlier split",
        "{d: {COMP ¦ {e: {COMP ¦ 17 ¦ is not in the table's `families`",
        "COMPRESSION ¦ COMPRESION ¦ 17 ¦ `COMPRESSION`?",
        "GZ ¦ SNAPY ¦ 17 ¦ `SNAPPY`?",
        "10% ¦ 0.5 ¦ 18 ¦ with its sign",
        "10% ¦ 101% ¦ 18 ¦ from 0% to 100%",
        "max_shrink: 10% ¦ min_rows: -1 ¦ 18 ¦ from 0 up"
      })
  void oneMistakeGivesOneMessage(String right, String wrong, int line, String message) {
    assertThat(JOB).containsOnlyOnce(right);

    assertThat(problems(() -> parse(JOB.replace(right, wrong))))
        .singleElement()
        .asString()
        .startsWith("job.yaml, line " + line + ": ")
        .contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      value = {
        "sql: 'select ${date}' | table: t, families: {d: v} | the job's slices do not have",
        "sql: 'select ${date}', slice: hourly | table: t, families: {d: v}, slices_are: changes"
            + " | does not use ${hour}",
        "table: t | table: t, families: {d: v}, slices_are: changes | the job has no slices",
        "table: t | table: t, families: {“d”: v} | typographic quote",
        "table: t | table: t, families: {} | target.families is empty",
        "table: t | table: t, families: {.d: v} | not a name that HBase takes",
        "table: t | table: t, families: {'d:q': v} | not a name that HBase takes",
        "table: t | table: t, families: {d: {entries: m}}, encoding: phoenix | fixed columns"
      })
  void refusesSettingsThatDoNotGoTogether(String source, String target, String message) {
    assertThat(problems(() -> parse(JobText.yaml(source, "parts: [id]", target))))
        .singleElement()
        .asString()
        .contains(message);
  }

  @Test
  void reportsAllProblemsInTheOrderOfTheirLines() {
    String job = JOB.replace("10%", "x").replace("zone", "zoen").replace("length: 4", "length: 0");

    assertThat(problems(() -> parse(job)))
        .map(problem -> problem.substring(0, problem.indexOf(" is ")))
        .containsExactly(
            "job.yaml, line 2: zoen",
            "job.yaml, line 10: rowkey.parts[1].length",
            "job.yaml, line 18: checks.max_shrink");
  }

  @Test
  void neverPrintsControlCharactersFromTheFile() {
    List<String> problems = problems(() -> parse(JOB + "\"\\e[2J\": 1\nwork_dir: \"~\\e[2J\""));

    assertThat(problems).hasSize(2).allMatch(problem -> problem.contains("\\x1B[2J"));
  }

  @Test
  void refusesWhatIsNoJobFile() {
    assertThat(problems(() -> parse("# nothing\n")).get(0)).contains("the file is empty");
    assertThat(problems(() -> parse("id,qty\n1,2"))).singleElement().asString().contains("keys");
    assertThat(problems(() -> parse(JOB + "---\n" + JOB)).get(0)).contains("another document");
    byte[] gbk = ("# 订单\n" + JOB).getBytes(Charset.forName("GBK"));
    assertThat(problems(() -> JobFile.read("job.yaml", new ByteArrayInputStream(gbk))))
        .containsExactly("job.yaml is not UTF-8 text. Save it as UTF-8.");
  }

  @Test
  void refusesFilesPastItsLimits() {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return '#';
          }
        };

    assertThat(problems(() -> JobFile.read("job.yaml", endless)).get(0)).contains("1 MiB");
    assertThat(problems(() -> parse("a: " + "[".repeat(500_000))).get(0)).contains("20 levels");
    assertThat(problems(() -> parse("a: &a x\nb: [" + "*a, ".repeat(51) + "]")).get(0))
        .contains("more than 50 aliases");
    assertThat(problems(() -> parse(JOB + "zone: UTC\n".repeat(10_000)))).hasSize(50);
  }

  @Test
  void survivesAListThatHoldsItself() {
    String job = JOB.replace("of: [id]", "of: &self [{salt: md5, of: *self}]");

    assertThat(problems(() -> parse(job))).singleElement().asString().contains("within a salt");
  }
}
