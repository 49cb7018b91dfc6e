package io.saltload.rowkey;

import static io.saltload.rowkey.Keys.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.cell.ColumnType;
import io.saltload.cell.JavaValues;
import io.saltload.cell.Samples;
import io.saltload.cell.UnfitValue;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class KeyPropertiesTest {
  private static final List<String> ORDERED =
      List.of(
          "bigint|pad: 19",
          "bigint|pad: 19, descending: true",
          "bigint|descending: true",
          "string|encoding: text",
          "string|descending: true",
          "date|encoding: text",
          "date|descending: true",
          "timestamp_ntz|encoding: text",
          "timestamp_ntz|descending: true",
          "int|encoding: hive-binary, descending: true",
          "date|encoding: hbase-spark, descending: true",
          "boolean|encoding: hbase-spark, descending: true",
          "smallint|encoding: phoenix",
          "double|encoding: phoenix, descending: true",
          "string|encoding: phoenix, descending: true",
          "char(4)|encoding: phoenix, descending: true",
          "timestamp|encoding: phoenix, descending: true",
          "decimal(18,4)|encoding: phoenix",
          "decimal(38,7)|encoding: phoenix, descending: true");

  private static final List<String> REVERSIBLE =
      List.of(
          "int|prefix: '<', suffix: '>'",
          "bigint|reverse: true",
          "int|pad: 10, reverse: true",
          "string|reverse: true",
          "string|descending: true",
          "boolean|encoding: text",
          "decimal(18,4)|encoding: text",
          "timestamp|encoding: text",
          "date|descending: true",
          "bigint|descending: true",
          "double|encoding: phoenix",
          "char(4)|encoding: phoenix",
          "decimal(38,7)|encoding: phoenix, descending: true");

  private static final List<String> PREFIXED =
      List.of(
          "separator: _, parts: [a, b]",
          "separator: '1', parts: [{column: a, suffix: '12'}, b]",
          "separator: '121', parts: [a, b]",
          "separator: _, parts: [{salt: md5, of: [a], length: 4}, a, b]",
          "separator: _, parts: [{salt: md5, of: [b], length: 1}, a, b]",
          "separator: _, parts: [{salt: bucket, buckets: 12}, {column: a, reverse: true}, b]",
          "parts: [{column: a, descending: true}, b]",
          "parts: [a, {text: x}, b]",
          "phoenix parts: [{salt: phoenix, buckets: 5}, a, b]",
          "phoenix parts: [{column: a, descending: true, suffix: '1'}, b]");

  private static final Map<String, KeyFormat> FORMATS = new ConcurrentHashMap<>();

  /** Two values for a part, which is written as its type, a bar and its modifiers. */
  record Part(String type, String modifiers, Object first, Object second) {}

  @Provide
  Arbitrary<Part> ordered() {
    return parts(ORDERED);
  }

  @Provide
  Arbitrary<Part> reversible() {
    return parts(REVERSIBLE);
  }

  @Provide
  Arbitrary<String> joinings() {
    return Arbitraries.of("separator: '\\x01', ", "separator: '#@', ", "phoenix ");
  }

  @Provide
  Arbitrary<String> prefixed() {
    return Arbitraries.of(PREFIXED);
  }

  @Provide
  Arbitrary<String> digits() {
    return Samples.strings("1", "2", "3");
  }

  @Property(seed = "1", tries = 2000)
  void decodingInvertsEncoding(
      @ForAll("joinings") String joining,
      @ForAll("reversible") Part a,
      @ForAll("reversible") Part b) {
    KeyFormat format =
        format(
            "a: '%s', b: '%s'".formatted(a.type(), b.type()),
            "%sparts: [{salt: bucket, buckets: 20}, {column: a, %s}, {column: b, %s}]"
                .formatted(joining, a.modifiers(), b.modifiers()));
    List<Segment> parts = format.decode(accepted(format, a.first(), b.first()));
    assertThat(parts.subList(1, 3))
        .extracting(Segment::value)
        .containsExactly(a.first(), b.first());
  }

  @Property(seed = "2", tries = 3000)
  void orderedPartsKeepOrderWhateverFollows(@ForAll("ordered") Part a) {
    KeyFormat format =
        format(
            "a: '%s', b: string".formatted(a.type()),
            "separator: '\\x01', parts: [{column: a, %s}, b]".formatted(a.modifiers()));
    int expected = Samples.compare(a.first(), a.second());
    Assume.that(expected != 0);
    int order =
        Arrays.compareUnsigned(accepted(format, a.first(), "z"), accepted(format, a.second(), "a"));
    assertThat(order < 0).isEqualTo(a.modifiers().contains("descending") == expected > 0);
  }

  @Property(seed = "3", tries = 5000, maxDiscardRatio = 20)
  void theRangesOfAValueHoldItsKeysAndNoOthers(
      @ForAll("prefixed") String rowkey,
      @ForAll("digits") String wanted,
      @ForAll("digits") String extra,
      @ForAll("digits") String b) {
    KeyFormat format = format("a: string, b: string", rowkey);
    byte[] own = accepted(format, wanted, b);
    byte[] longer = accepted(format, wanted + extra, b);
    KeySelection selection = format.select(Map.of("a", wanted), null);
    selection.requireExact(List.of());
    assertThat(selection.ranges()).filteredOn(range -> holds(range, own)).hasSize(1);
    assertThat(selection.match(own)).isEqualTo(KeySelection.Match.YES);
    assertThat(selection.ranges().stream().anyMatch(range -> holds(range, longer)))
        .isEqualTo(extra.isEmpty());
  }

  @Property(seed = "4", tries = 300)
  void aPrefixRangeEndsJustPastItsLastKey(
      @ForAll boolean whole, @ForAll("edges") List<byte[]> two) {
    byte[] start = two.get(0);
    byte[] key = two.get(1);
    boolean expected = whole ? Arrays.equals(start, key) : Bytes.matchAt(key, 0, start);
    assertThat(holds(new KeyRange(start, whole), key)).isEqualTo(expected);
  }

  @Provide
  Arbitrary<List<byte[]>> edges() {
    return Arbitraries.of((byte) 0, (byte) 0xFE, (byte) 0xFF)
        .array(byte[].class)
        .ofMaxSize(3)
        .list()
        .ofSize(2);
  }

  @Property(seed = "5", tries = 12)
  void splitsGiveEachRegionItsShare(
      @ForAll @IntRange(min = 2, max = 24) int regions, @ForAll boolean md5) {
    String salt = md5 ? "md5, of: [a], length: 4" : "bucket, buckets: 1000";
    KeyFormat format = format("a: int", "parts: [{salt: " + salt + "}, a]");
    TreeMap<byte[], Integer> rows = new TreeMap<>(Arrays::compareUnsigned);
    rows.put(new byte[0], 0);
    format.saltSplits(regions).orElseThrow().forEach(split -> rows.put(split, 0));
    KeyEncoder encoder = format.encoder(Keys.SLICE);
    for (int id = 0; id < regions * 2000; id++) {
      rows.merge(rows.floorKey(encoder.encode(JavaValues.of(id))), 1, Integer::sum);
    }
    assertThat(rows.values()).hasSize(regions).allMatch(count -> Math.abs(count - 2000) < 200);
  }

  private static Arbitrary<Part> parts(List<String> parts) {
    return Arbitraries.of(parts)
        .map(part -> part.split("\\|"))
        .flatMap(
            part -> {
              Arbitrary<Object> values = Samples.of(ColumnType.parse(part[0]));
              return Combinators.combine(values, values)
                  .as((first, second) -> new Part(part[0], part[1], first, second));
            });
  }

  private static KeyFormat format(String types, String rowkey) {
    return FORMATS.computeIfAbsent(types + rowkey, both -> Keys.format(types, rowkey));
  }

  /** The key, or else the try is discarded. A property fails if that happens too often. */
  private static byte[] accepted(KeyFormat format, Object... row) {
    try {
      return key(format, row);
    } catch (UnfitValue rejected) {
      Assume.that(false);
      throw rejected;
    }
  }

  private static boolean holds(KeyRange range, byte[] key) {
    return Arrays.compareUnsigned(range.start(), key) <= 0
        && (range.stop().length == 0 || Arrays.compareUnsigned(key, range.stop()) < 0);
  }
}
