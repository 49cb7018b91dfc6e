package io.saltload.job;

import static io.saltload.job.JobText.parse;
import static io.saltload.job.JobText.problems;
import static io.saltload.job.JobText.schema;
import static io.saltload.job.JobText.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.cell.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundJobTest {
  private static final List<Column> SCHEMA =
      schema(
          "id bigint", "zone string", "c2 int", "c10 int", "amount double", "tags map<string,int>");
  private static final String JOB =
      """
      name: orders
      zone: Asia/Tokyo
      source: {table: dw.orders, where: c2 > 0, slice: {dt: yyyyMMdd}}
      rowkey: {separator: _, parts: [id, {slice: yyyyMMdd}]}
      target: {table: t, families: {d: [c2, {column: amount, name: a}]}, create: {regions: 4}}
      duplicates: {keep_highest: [c10]}
      checks: {min_rows: 1}
      work_dir: /etl
      """;

  private static BoundJob bind(String target) {
    return BoundJob.bind(parse(yaml("table: t", "parts: [ID]", "table: t, " + target)), SCHEMA);
  }

  private static List<String> cells(BoundJob bound) {
    return bound.cells().stream()
        .map(
            cell ->
                "%s:%s=%s"
                    .formatted(
                        cell.family(),
                        cell.qualifier(),
                        cell.isConstant() ? "" : bound.columns().get(cell.at()).name()))
        .toList();
  }

  private static String fingerprint(String job) {
    return BoundJob.bind(parse(job), SCHEMA).fingerprint();
  }

  @Test
  void ordersCellsAsHBaseDoesAndKeepsTheSpellingOfTheJob() {
    assertThat(cells(bind("families: {d: [zone, c2, c10, Amount], a: [c2]}")))
        .containsExactly("a:c2=c2", "d:Amount=amount", "d:c10=c10", "d:c2=c2", "d:zone=zone");
    assertThat(cells(bind("families: {d: [{column: c2, name: 😀}, {column: c10, name: Ｚ}]}")))
        .containsExactly("d:Ｚ=c10", "d:😀=c2");
  }

  @Test
  void readsOnlyTheColumnsThatItUses() {
    assertThat(BoundJob.bind(parse(JOB), SCHEMA).columns())
        .map(Column::name)
        .containsExactly("id", "c2", "c10", "amount");
  }

  @Test
  void starTakesEveryColumnThatNoFamilyNames() {
    assertThat(cells(bind("families: {a: '*', b: [{column: C2, name: x}], t: {entries: tags}}")))
        .containsExactly(
            "a:amount=amount", "a:c10=c10", "a:id=id", "a:zone=zone", "b:x=c2", "t:=tags");
  }

  @Test
  void phoenixGetsUpperCaseNamesAndItsMarkerInTheFirstFamily() {
    Job job =
        parse(
            yaml(
                "table: t",
                "parts: [id]",
                "table: T, encoding: phoenix, families: {Z: '*', A: [{column: c2, name: low}]}"));

    assertThat(cells(BoundJob.bind(job, SCHEMA.subList(0, 3))))
        .containsExactly("A:low=c2", "Z:ZONE=zone", "Z:_0=");
  }

  @Test
  void reportsAllProblemsTogether() {
    String families =
        "{d: [amonut, c2, {column: c10, name: c2}, {column: tags, encoding: phoenix}],"
            + " e: {entries: zone}}";

    assertThat(problems(() -> bind("families: " + families)))
        .satisfiesExactly(
            problem -> assertThat(problem).contains("'amonut'", "Did you mean `amount`?"),
            problem -> assertThat(problem).contains("tags", "phoenix"),
            problem -> assertThat(problem).contains("'zone'", "not a map"),
            problem -> assertThat(problem).contains("Two values", "d:c2"));
  }

  @Test
  void refusesAColumnThatTheSourceHasTwice() {
    Job job = parse(yaml("sql: select 1", "parts: [id]", "table: t, families: {d: [v]}"));

    assertThat(problems(() -> BoundJob.bind(job, schema("id int", "v int", "V int"))))
        .singleElement()
        .asString()
        .contains("more than once");
  }

  @Test
  void refusesStatedTypesThatAreNotTheRealOnes() {
    String job = JOB.replace("where: c2 > 0", "types: {ID: int, c2: INT}");

    assertThat(problems(() -> fingerprint(job)))
        .singleElement()
        .asString()
        .contains("'ID' as int", "bigint");
  }

  @Test
  void bindsAgainToItsOwnColumns() {
    Job job = parse(JOB.replace("d: [c2,", "t: {entries: tags}, d: ['*',"));
    BoundJob first = BoundJob.bind(job, SCHEMA);
    BoundJob again = BoundJob.bind(job, first.columns());

    assertThat(cells(again)).isEqualTo(cells(first));
    assertThat(again.fingerprint()).isEqualTo(first.fingerprint());
  }

  @Test
  void keepsTheFingerprintThatLedgersHold() {
    assertThat(fingerprint(JOB)).isEqualTo("c59d06b26f5dce9cb497239db9f4e7d5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "dw.orders | dw.sales",
        "c2 > 0 | c2 > 1",
        "dt: yyyyMMdd | dt: yyyy-MM-dd",
        "Asia/Tokyo | UTC",
        "separator: _ | separator: x",
        "name: a | name: b",
        "name: a | name: a, encoding: phoenix",
        "column: amount | column: zone",
        "{d: | {e:",
        "[c10] | [c10, c2]"
      })
  void fingerprintFollowsWhatDecidesTheCells(String before, String after) {
    assertThat(fingerprint(JOB.replace(before, after))).isNotEqualTo(fingerprint(JOB));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "dw.orders | DW.Orders",
        "regions: 4 | regions: 8",
        "min_rows: 1 | min_rows: 9",
        "/etl | /other # moved",
        "c2, {column: amount, name: a} | {column: AMOUNT, name: a}, c2"
      })
  void fingerprintIgnoresTheRest(String before, String after) {
    assertThat(JOB).contains(before);
    assertThat(fingerprint(JOB.replace(before, after))).isEqualTo(fingerprint(JOB));
  }

  @Test
  void fingerprintFollowsTheTypesOfColumnsAndNotTheirOrder() {
    List<Column> changed = new ArrayList<>(SCHEMA);
    Collections.reverse(changed);
    assertThat(BoundJob.bind(parse(JOB), changed).fingerprint()).isEqualTo(fingerprint(JOB));

    changed.set(1, schema("amount float").get(0));
    assertThat(BoundJob.bind(parse(JOB), changed).fingerprint()).isNotEqualTo(fingerprint(JOB));
  }
}
