package io.saltload.job;

import static io.saltload.job.JobText.problems;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The settings of events, indexes and raw bytes that cannot work together. */
class SharingSettingsTest {
  private static final String EVENTS = "slices_are: events, timestamp: slice_end";

  private static void assertRefused(
      String source, String parts, String target, String more, String message) {
    String yaml =
        JobText.yaml(
                "table: t, slice: {dt: yyyyMMdd}" + source,
                "separator: _, parts: [" + parts + "]",
                "table: t, families: {d: v}, " + target)
            + more;

    assertThat(problems(() -> JobText.parse(yaml))).singleElement().asString().contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      slices_are: events                                           | timestamp
      slices_are: events, timestamp: changed_at                    | {column: changed_at}
      slices_are: events, timestamp: {column: t, unit: ns}         | unit
      slices_are: events, timestamp: slice_end, keep_loads: 1      | cannot be undone
      slices_are: events, timestamp: slice_end, retain: 9d         | give the family a TTL
      slices_are: events, timestamp: slice_end, nulls: clear       | no delete marker
      slices_are: events, timestamp: slice_end, write: changed     | only `snapshots`
      slices_are: changes, timestamp: slice_end                    | only the cells of `events`
      slices_are: snapshots, nulls: keep                           | replace their rows
      """)
  void aTargetIsRefusedWithItsReason(String target, String message) {
    assertRefused("", "id", target, "", message);
  }

  @Test
  void eventsDeleteNothing() {
    assertRefused(", delete_when: gone", "id", EVENTS, "", "delete_when");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      changes   | id                     | table: i, rowkey: {separator: _, parts: [v, id]}                     | old values
      snapshots | id                     | table: t, rowkey: {separator: _, parts: [v, id]}                     | already writes
      snapshots | id                     | table: i, rowkey: {parts: [v, {salt: md5, of: [id], length: 32}]}    | lacks id
      separate  | id, {slice: yyyyMMdd}  | table: i, rowkey: {separator: _, parts: [v, id, {slice: yyyyMM}]}    | lacks the slice
      snapshots | id                     | table: i, rowkey: {parts: [id]}, families: {d: {entries: m}}         | fixed columns
      """)
  void anIndexIsRefusedWithItsReason(String kind, String parts, String index, String message) {
    assertRefused("", parts, "slices_are: " + kind, "indexes: [{" + index + "}]", message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      buckets: 257, bytes: 1         | too few for 257 buckets
      buckets: 9, bytes: 3           | bytes
      buckets: 9, bytes: 1, width: 2 | together with `width`
      """)
  void aBucketMustFitItsBytes(String bucket, String message) {
    assertRefused("", "{salt: bucket, " + bucket + "}, id", EVENTS, "", message);
  }
}
