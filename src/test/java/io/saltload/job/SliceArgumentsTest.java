package io.saltload.job;

import static io.saltload.job.JobText.problems;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SliceArgumentsTest {
  private static final String HOURLY = ", slice: {dt: yyyyMMdd, hr: HH}";
  private static final Job SHANGHAI = job(HOURLY, "Asia/Shanghai");
  private static final Job BERLIN = job(HOURLY, "Europe/Berlin");
  private static final Job DAILY = job(", slice: {dt: yyyyMMdd}", "Asia/Shanghai");

  private static Job job(String slice, String zone) {
    String target = "table: t, families: {d: v}, slices_are: snapshots";
    return JobText.parse(JobText.yaml("table: t" + slice, "parts: id", target) + "zone: " + zone);
  }

  private static List<String> range(Job job, String from, String to) {
    return SliceArguments.range(job, from, to).stream().map(Slice::toString).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "2031-03-04T00",
    "2031030400",
    "2031-03-04 00",
    "2031-03-03T16:00Z",
    "2031-03-04T00:00+0800",
    "2031-03-03T16:00:00+00:00",
    "2031-03-03 16:00:00+00:00",
    "2031-03-03T16:59:59.123456+00:00",
    "20310303T160000+0000",
    "2031-03-03T11:00-05"
  })
  void readsAnHourInTheZoneOfTheJob(String text) {
    assertThat(SliceArguments.one(SHANGHAI, text)).hasToString("2031-03-04T00");
  }

  @ParameterizedTest
  @CsvSource({"2031-03-04", "20310304", "2031/03/04", "2031-03-03T16:00Z"})
  void readsADayInTheZoneOfTheJob(String text) {
    assertThat(SliceArguments.one(DAILY, text)).hasToString("2031-03-04");
  }

  @ParameterizedTest
  @CsvSource({
    ", no slice is given",
    "2031-03-04, backfill --from 2031-03-04 --to 2031-03-04",
    "2031-02-30T00, not a real date",
    "2031-03-04T24, not a real date",
    "04/03/2031, is not a slice",
    "203103040, is not a slice",
    "{{ ts }}, is not a slice",
    "20310303T160000, no offset",
    "2031-03-30T02, The next slice is 2031-03-30T03"
  })
  void refusesWhatIsNotOneHour(String text, String message) {
    assertThat(problems(() -> SliceArguments.one(BERLIN, text)).get(0)).contains(message);
  }

  @Test
  void refusesAnHourForADailyJob() {
    assertThat(problems(() -> SliceArguments.one(DAILY, "2031030407")).get(0)).contains("an hour");
  }

  @Test
  void aJobWithoutSlicesTakesNone() {
    Job whole = job("", "UTC");

    assertThat(SliceArguments.one(whole, null)).isEqualTo(Slice.WHOLE);
    assertThat(problems(() -> SliceArguments.one(whole, "20310304")).get(0)).contains("no slices");
    assertThat(problems(() -> range(whole, "20310304", "20310304")).get(0)).contains("no slices");
  }

  @Test
  void rangesIncludeBothEndsAndADayMeansAllItsHours() {
    assertThat(range(DAILY, "2032-02-28", "2032-03-01"))
        .containsExactly("2032-02-28", "2032-02-29", "2032-03-01");
    assertThat(range(SHANGHAI, "2031-03-04", "2031-03-05"))
        .hasSize(48)
        .startsWith("2031-03-04T00")
        .endsWith("2031-03-05T23");
    assertThat(range(SHANGHAI, "2031030422", "2031-03-04"))
        .containsExactly("2031-03-04T22", "2031-03-04T23");
  }

  @Test
  void leavesOutTheSkippedHourAndTakesTheRepeatedOneOnce() {
    assertThat(range(BERLIN, "2031-03-30", "2031-03-30"))
        .hasSize(23)
        .doesNotContain("2031-03-30T02");
    assertThat(range(BERLIN, "2031-03-30T02", "2031-03-30T03")).containsExactly("2031-03-30T03");
    assertThat(range(BERLIN, "2031-10-26", "2031-10-26")).hasSize(24).doesNotHaveDuplicates();
    assertThat(range(BERLIN, "2031-10-26T00:00Z", "2031-10-26T01:00Z"))
        .containsExactly("2031-10-26T02");
  }

  @Test
  void refusesRangesThatRunBackwardsOrForCenturies() {
    assertThat(problems(() -> range(DAILY, "20310305", "20310304")).get(0)).contains("no slice");
    assertThat(problems(() -> range(BERLIN, "0231-03-04", "2031-03-04")).get(0))
        .contains("more than 100000");
  }
}
