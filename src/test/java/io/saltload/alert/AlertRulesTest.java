package io.saltload.alert;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.job.Job;
import io.saltload.job.JobText;
import io.saltload.job.Slice;
import io.saltload.ledger.Digests;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.Load;
import io.saltload.ledger.State;
import io.saltload.ledger.Trail;
import io.saltload.ledger.Withdrawal;
import io.saltload.merge.Counts;
import io.saltload.merge.ValueCounts;
import io.saltload.plan.Policy;
import io.saltload.plan.SliceResult;
import io.saltload.plan.SliceState;
import io.saltload.plan.Suggestions;
import io.saltload.source.SourceSlice;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each history is drawn with the grid's symbols, one for each hour from midnight. */
class AlertRulesTest {
  private static final String DAY = "2026-12-30T";
  private static final Suggestions SUGGEST = new Suggestions(List.of("j"), false);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          separate  | #WAU?#R.. | ''
          separate  | ..##..     | ''
          separate  | #S#       | stale 01: run j --slice 01
          separate  | #..#.#    | missing 01 to 02, 04: backfill j --from 01 --to 04
          separate  | #.?.#     | missing 01, 03: backfill j --from 01 --to 03 --accept gaps
          separate  | SLLP       | lost 01 to 02: backfill j --from 01 --to 02; partly loaded 03: run j --slice 03; stale 00: run j --slice 00
          separate  | #u        | partly loaded 01: undo j --slice 01 --load 7
          snapshots | -.-#.W     | ''
          snapshots | S.N        | needs replay 02: run j --slice 02; stale 00: run j --slice 02
          snapshots | -u         | partly loaded 01: undo j --load 7
          changes   | #S##      | stale 01: backfill j --from 01 --to 03
          changes   | #.#NN     | needs replay 03 to 04: backfill j --from 01 --to 04; missing 01: backfill j --from 01 --to 04
          changes   | LL         | lost 00 to 01: backfill j --from 00 --to 01 --reload
          changes   | LW         | lost 00: backfill j --from 00 --to 01
          changes   | lll        | lost 00 to 02: backfill j --from 00 --to 02 --reload
          changes   | #WN       | needs replay 02: backfill j --from 01 --to 02 --reload
          """)
  void withoutLateAfter(String kind, String drawing, String expected) {
    assertThat(alerts(job(kind, ""), drawing, "23:00")).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          separate  | .#...  | 04:59 | ''
          separate  | .#...  | 05:00 | late 02: run j --slice 02
          separate  | .#..?? | 07:00 | late 02 to 03: backfill j --from 02 --to 03; late 04: run j --slice 04
          separate  | .#?#   | 06:00 | late 02: run j --slice 02
          separate  | .#R    | 05:00 | late 02: run j --slice 02
          separate  | .#W    | 05:00 | ''
          separate  | ?      | 03:00 | late 00: run j --slice 00
          snapshots | .#..?  | 07:00 | late 02 to 03: run j --slice 03; late 04: run j --slice 04
          changes   | .#W.   | 06:00 | late 03: backfill j --from 02 --to 03 --reload
          """)
  void twoHoursAfterItsEndASliceIsLate(String kind, String drawing, String time, String expected) {
    assertThat(alerts(job(kind, "checks: {late_after: 2h}"), drawing, time)).isEqualTo(expected);
  }

  @Test
  void latenessIsByTheClocksOfTheJobsZone() {
    Job job = job("separate", "checks: {late_after: 2h}\nzone: Asia/Shanghai");

    assertThat(StatusScope.lastDue(job, at("02:00"))).hasToString(DAY + "07");
  }

  @Test
  void aMistypedYearIsNotSurveyedAndDoesNotHideThatTheJobHasStopped() {
    Job job = job("separate", "checks: {late_after: 2h}");
    Slice typo = Slice.ofId("2062-12-30T01");
    History history = History.EMPTY.with(entry(hour(0), '#')).with(entry(typo, '#'));

    StatusScope scope = StatusScope.around(job, history.entries().navigableKeySet(), at("04:00"));

    assertThat(scope.slices()).containsExactly(hour(0), hour(1), typo);
    assertThat(alerts(job, history, scope, "04:00"))
        .isEqualTo(
            "far future 2062-12-30T01: unload j --slice 2062-12-30T01; late 01: run j --slice 01");
  }

  @Test
  void aGapOfYearsIsReportedWithoutASurvey() {
    Slice old = Slice.ofId("2016-12-30T00");
    History history = History.EMPTY.with(entry(old, '#')).with(entry(hour(0), '#'));
    Job job = job("separate", "");

    StatusScope scope = StatusScope.around(job, new TreeSet<>(Set.of(old, hour(0))), at("04:00"));

    assertThat(scope.slices()).hasSize(3);
    assertThat(scope.skipped().get(0).count()).isEqualTo(3652 * 24 - 2);
    assertThat(alerts(job, history, scope, "04:00"))
        .startsWith("missing 2016-12-30T01 to 2026-12-29T22: backfill");
    assertThat(alerts(job("snapshots", ""), history.withCurrent(hour(0)), scope, "04:00"))
        .isEmpty();
  }

  private static String alerts(Job job, String drawing, String time) {
    History history = History.EMPTY;
    List<Slice> slices = new ArrayList<>();
    Set<Slice> absent = new HashSet<>();
    Set<Slice> running = new HashSet<>();
    for (char symbol : drawing.toCharArray()) {
      Slice slice = hour(slices.size());
      slices.add(slice);
      if (symbol == '?') {
        absent.add(slice);
      } else if (symbol == 'R') {
        running.add(slice);
      } else if (symbol != '.') {
        history =
            history
                .edit()
                .put(entry(slice, symbol))
                .put(Slice.WHOLE, Trail.NONE.suspect(symbol == 'l'))
                .done();
        history = history.withCurrent("NW".indexOf(symbol) < 0 ? slice : history.state().current());
      }
    }
    return alerts(job, history, new StatusScope(slices, List.of()), time, absent, running);
  }

  private static String alerts(Job job, History history, StatusScope scope, String time) {
    return alerts(job, history, scope, time, Set.of(), Set.of());
  }

  private static String alerts(
      Job job,
      History history,
      StatusScope scope,
      String time,
      Set<Slice> absent,
      Set<Slice> running) {
    List<SliceResult> results = new ArrayList<>();
    for (Slice slice : scope.slices()) {
      SourceSlice source =
          SourceSlice.of(slice, absent.contains(slice) ? List.of("it") : List.of(), "v1");
      SliceResult result = Policy.of(job).audit().stateOf(history, source, "m", 0);
      Entry entry = history.get(slice);
      if (entry != null && entry.load().accepted().contains("unknown")) {
        result = result.in(SliceState.UNKNOWN, "");
      }
      results.add(running.contains(slice) ? result.in(SliceState.RUNNING, "ann") : result);
    }
    return new AlertRules(job, history, at(time))
        .alerts(results, absent, scope.skipped(), SUGGEST).stream()
            .map(a -> a.reason() + " " + a.spans() + ": " + a.commands())
            .collect(Collectors.joining("; "))
            .replaceAll("[\\[\\]]|saltload |" + DAY, "");
  }

  /** Beyond the grid: u is an unfinished undo, and l was lost from a table that has rows. */
  private static Entry entry(Slice slice, char symbol) {
    State state =
        switch (symbol) {
          case 'P' -> State.Is.LOADING;
          case 'u' -> new State.Undoing(7);
          case 'L', 'l' -> State.Is.LOST;
          case 'N' -> State.Is.NEEDS_REPLAY;
          case 'A' -> State.Is.ADOPTED;
          case '-' -> State.Is.SUPERSEDED;
          default -> State.LOADED;
        };
    Load load =
        new Load(
            9,
            Load.Origin.SOURCE,
            Counts.ofRows(5),
            ValueCounts.NONE,
            null,
            Digests.of("m", symbol == 'S' ? "v0" : "v1"),
            symbol == 'U' ? List.of("unknown") : List.of(),
            null);
    return Entry.of(slice, state, load)
        .withdrawnBy(
            "Wu".indexOf(symbol) < 0 ? null : new Withdrawal(load.digests(), true, List.of()));
  }

  private static Job job(String kind, String more) {
    return JobText.parse(
        JobText.yaml(
                "table: t, slice: {dt: yyyyMMddHH}",
                kind.equals("separate")
                    ? "parts: [{slice: yyyyMMddHH}, {column: k}]"
                    : "parts: [{column: k}]",
                "table: t, families: {d: [v]}, slices_are: " + kind)
            + more);
  }

  private static Slice hour(int hour) {
    return Slice.ofId(DAY + "%02d".formatted(hour));
  }

  private static Instant at(String time) {
    return Instant.parse(DAY + time + ":00Z");
  }
}
