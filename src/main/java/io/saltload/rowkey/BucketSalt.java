package io.saltload.rowkey;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.saltload.cell.ByteSink;
import io.saltload.cell.Digits;
import io.saltload.cell.Encoding;
import io.saltload.cell.UnfitValue;
import java.io.Serializable;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A hash modulo the number of buckets, in decimal digits or as a big-endian number. */
public final class BucketSalt extends Salt {
  private static final long serialVersionUID = 1L;

  public static final int MAX_BUCKETS = 100_000;

  /** What becomes of a negative hash. {@code mask} is 0 unless the rule is MASK. */
  public record Sign(Rule rule, long mask) implements Serializable {
    public static final Sign UNSIGNED = new Sign(Rule.UNSIGNED, 0);
    public static final Sign ABS = new Sign(Rule.ABS, 0);
    public static final Sign FLOOR = new Sign(Rule.FLOOR, 0);

    public enum Rule {
      /** It rejects the row. */
      UNSIGNED,
      ABS,
      FLOOR,
      MASK
    }

    public static Sign masked(long mask) {
      return new Sign(Rule.MASK, mask);
    }

    /** The bucket of a hash, or -1 if there is none. */
    public long bucket(long hash, int buckets) {
      return switch (rule) {
        case UNSIGNED -> hash < 0 ? -1 : hash % buckets;
        case ABS -> Math.abs(hash % buckets);
        case FLOOR -> Math.floorMod(hash, (long) buckets);
        case MASK -> (hash & mask) % buckets;
      };
    }
  }

  private final BucketHash hash;
  private final Sign sign;
  private final int buckets;
  private final int width;
  private final boolean isBinary;

  /**
   * A bucket with fewer digits than {@code width} gets zeros on the left. If it {@code isBinary},
   * the width is in bytes.
   */
  public BucketSalt(BucketHash hash, Sign sign, int buckets, int width, boolean isBinary) {
    this.isBinary = isBinary;
    this.hash = hash;
    this.sign = sign;
    this.buckets = buckets;
    this.width = Math.max(width, 1);
  }

  /** The digits of the last bucket. */
  public static int defaultWidth(int buckets) {
    return Digits.count(buckets - 1L);
  }

  @Override
  public long count() {
    return buckets;
  }

  @Override
  byte[] value(long number) {
    ByteSink out = new ByteSink(width);
    append(number, out);
    return out.copyFrom(0);
  }

  private void append(long bucket, ByteSink out) {
    if (isBinary) {
      out.putBits(bucket, width);
    } else {
      Digits.padded(bucket, Math.max(width, Digits.count(bucket)), out);
    }
  }

  @Override
  Optional<String> read(byte[] bytes) {
    if (isBinary) {
      return Optional.of(new BigInteger(1, bytes).longValue())
          .filter(number -> bytes.length == width && number < buckets)
          .map(String::valueOf);
    }
    long bucket = 0;
    for (byte digit : bytes) {
      bucket = bucket * 10 + (digit - '0');
      if (!PartCodec.isDigit(digit) || bucket >= buckets) {
        return Optional.empty();
      }
    }
    return bytes.length == Math.max(width, Digits.count(bucket))
        ? Optional.of(new String(bytes, US_ASCII))
        : Optional.empty();
  }

  @Override
  Extent extent() {
    return !isBinary && width < defaultWidth(buckets) ? Extent.NUMBER : Extent.bytes(width);
  }

  @Override
  Encoding encoding() {
    return isBinary ? Encoding.BYTES : Encoding.TEXT;
  }

  /** Without padding, the closer decides whether bucket 1 sorts before or after bucket 10. */
  @Override
  List<byte[]> splits(int regions, byte[] closer) {
    byte[] end = extent().isFixed() ? Bytes.NONE : closer;
    List<byte[]> starts =
        IntStream.range(0, buckets)
            .mapToObj(bucket -> Bytes.join(value(bucket), end))
            .sorted(Arrays::compareUnsigned)
            .toList();
    int shares = Math.min(regions, buckets);
    return IntStream.range(1, shares)
        .mapToObj(share -> starts.get((int) ((long) share * buckets / shares)))
        .toList();
  }

  @Override
  boolean hashesTypes() {
    return hash == BucketHash.HIVE;
  }

  /** Hive hashes each argument by its type, so its input is the finished hash, in four bytes. */
  @Override
  KeyField.Writer inputWriter(List<KeyField> of, LocalDateTime slice) {
    return hashesTypes() ? HiveHash.writer(of, slice) : super.inputWriter(of, slice);
  }

  @Override
  Hasher hasher(List<KeyField> of) {
    boolean isHashed = hashesTypes() && !of.isEmpty();
    return (input, out) -> {
      long number =
          isHashed
              ? ByteBuffer.wrap(input.array()).getInt()
              : hash.of(input.array(), input.length());
      long bucket = sign.bucket(number, buckets);
      if (bucket < 0) {
        throw new UnfitValue("rowkey", "has a salt without `sign` whose input is negative");
      }
      append(bucket, out);
    };
  }

  @Override
  String name(List<KeyField> of) {
    if (hash == BucketHash.NONE
        && of.stream().anyMatch(f -> f.part().encoding() != Encoding.TEXT)) {
      throw Layout.mistake(
          "has a salt with `hash: none`, whose input must be decimal digits",
          "Remove `encoding` from the parts in `of`.");
    }
    return "BUCKET "
        + buckets
        + (hash == BucketHash.CRC32 ? "" : " " + hash)
        + (hashesTypes() ? HiveHash.signature(of) : "")
        + (sign.equals(Sign.UNSIGNED) ? "" : " " + sign.rule() + " " + sign.mask())
        + (isBinary ? " bytes " + width : width == defaultWidth(buckets) ? "" : " width " + width);
  }
}
