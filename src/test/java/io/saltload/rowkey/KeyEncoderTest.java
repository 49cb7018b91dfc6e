package io.saltload.rowkey;

import static io.saltload.rowkey.Keys.format;
import static io.saltload.rowkey.Keys.key;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.cell.ByteSink;
import io.saltload.cell.JavaValues;
import io.saltload.cell.UnfitValue;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.CRC32;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;

class KeyEncoderTest {
  private static final String TWO_STRINGS = "a: string, b: string";

  @Test
  void aValueThatHoldsTheSeparatorIsRejectedByName() {
    KeyFormat format = format(TWO_STRINGS, "separator: '#', parts: [a, b]");
    assertRejected(format, "a", "separator", "north#1", "x");
    assertRejected(format, "b", "separator", "north", "1#x");
  }

  @Test
  void aValueThatFormsTheSeparatorWithItsNeighbourIsRejected() {
    KeyFormat format = format(TWO_STRINGS, "separator: '::', parts: [a, b]");
    assertRejected(format, "a", "separator", "x:", "y");
    assertRejected(format, "b", "separator", "x", ":y");
    assertThat(key(format, ":x:x", "")).asString().isEqualTo(":x:x::");
  }

  @Test
  void nullAndAnEmptyKeyAreRejectedButTheWordNullIsNot() {
    KeyFormat format = format("a: string", "parts: [a]");
    assertRejected(format, "a", "is NULL", new Object[] {null});
    assertRejected(format, "rowkey", "is empty", "");
    assertThat(key(format, "null")).asString().isEqualTo("null");
  }

  @Test
  void nullInASaltRejectsTheRowToo() {
    KeyFormat format = format(TWO_STRINGS, "parts: [{salt: md5, of: [b], length: 2}, a]");
    assertRejected(format, "b", "is NULL", "x", null);
  }

  @Test
  void aKeyAboveHBasesLimitIsRejected() {
    KeyFormat format = format("a: string", "parts: [a]");
    assertThat(key(format, "x".repeat(32_767))).hasSize(32_767);
    assertRejected(format, "rowkey", "limit of 32767 bytes", "x".repeat(32_768));
    assertRejected(format, "rowkey", "limit of 32767 bytes", "x".repeat(40_000));
  }

  @Test
  void valuesThatWouldSortOutOfOrderAreRejected() {
    KeyFormat padded = format("a: int", "parts: [{column: a, pad: 3}]");
    assertRejected(padded, "a", "longer than its pad of 3", 1000);
    assertRejected(padded, "a", "negative", -1);
    assertRejected(format("a: int", "parts: [{column: a, descending: true}]"), "a", "negative", -1);
    assertRejected(
        format("a: string", "parts: [{column: a, descending: true, pad: 3}]"), "a", "digits", "x");
  }

  @Test
  void phoenixKeysRejectWhatPhoenixWouldMisread() {
    KeyFormat format = format(TWO_STRINGS, "phoenix parts: [a, b]");
    assertRejected(format, "b", "takes for NULL", "x", "");
    assertRejected(format, "a", "\\x00", "x\0y", "z");
  }

  @Test
  void bucketsAreUnsignedWhenTheHashHasItsTopBitSet() {
    KeyFormat format = format("a: int", "parts: [{salt: bucket, of: [a], buckets: 16}]");
    Set<String> buckets = new TreeSet<>();
    for (int value = 0; value < 1000; value++) {
      CRC32 crc = new CRC32();
      crc.update(Integer.toString(value).getBytes(UTF_8));
      if ((int) crc.getValue() < 0) {
        String bucket = new String(key(format, value), UTF_8);
        assertThat(bucket).isEqualTo("%02d", crc.getValue() % 16);
        buckets.add(bucket);
      }
    }
    assertThat(buckets).hasSize(16).startsWith("00").endsWith("15");
  }

  @Test
  void rememberedSaltsNeverGoToAnotherInput() {
    KeyEncoder encoder =
        format("a: string", "parts: [{salt: md5, of: [a], length: 5}]").encoder(Keys.SLICE);
    Random random = new Random(1);
    for (int i = 0; i < 50_000; i++) {
      String value = "x".repeat(random.nextInt(3) * 40) + random.nextInt(5000);
      assertThat(new String(encoder.encode(JavaValues.of(value)), UTF_8))
          .isEqualTo(DigestUtils.md5Hex(value).substring(0, 5));
    }
  }

  @Test
  void boundariesTellApartRowsThatOnlyShareTheirBytes() {
    KeyFormat joined = format(TWO_STRINGS, "parts: [a, b]");
    assertThat(key(joined, "ab", "c")).isEqualTo(key(joined, "a", "bc"));
    assertThat(boundaries(joined, "ab", "c")).isNotEqualTo(boundaries(joined, "a", "bc"));
    assertThat(boundaries(format(TWO_STRINGS, "separator: _, parts: [a, b]"), "a", "b")).isEmpty();
    assertThat(boundaries(format(TWO_STRINGS, "parts: [{column: a, pad: 2}, b]"), "a", "b"))
        .isEmpty();
  }

  private static byte[] boundaries(KeyFormat format, Object... row) {
    KeyEncoder encoder = format.encoder(Keys.SLICE);
    encoder.encode(JavaValues.of(row));
    ByteSink out = new ByteSink();
    encoder.appendBoundaries(out);
    return out.copyFrom(0);
  }

  private static void assertRejected(KeyFormat format, String column, String why, Object... row) {
    assertThatThrownBy(() -> key(format, row))
        .isInstanceOfSatisfying(
            UnfitValue.class,
            e -> {
              assertThat(e.column()).isEqualTo(column);
              assertThat(e.reason()).contains(why);
            });
  }
}
