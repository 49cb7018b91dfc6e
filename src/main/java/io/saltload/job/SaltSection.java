package io.saltload.job;

import static io.saltload.job.RowkeySection.words;

import io.saltload.rowkey.BucketHash;
import io.saltload.rowkey.BucketSalt;
import io.saltload.rowkey.BucketSalt.Sign;
import io.saltload.rowkey.DigestSalt;
import io.saltload.rowkey.PhoenixSalt;
import io.saltload.rowkey.Salt;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads the settings of a key part that is a salt, except for its inputs. */
final class SaltSection {
  static final List<String> SALTS = words("md5 sha1 sha256 bucket phoenix");

  private static final int MAX_WIDTH = 20;
  private static final String SIGN_CHOICES =
      "Add `sign: abs` for abs(hash % n), `sign: floor` for pmod or Math.floorMod, or"
          + " `mask: 0x7fffffff` for (hash & 0x7fffffff) % n.";

  private SaltSection() {}

  static Optional<Salt> read(Section part, boolean leadsKey) {
    return part.get("salt")
        .oneOf(SALTS)
        .flatMap(
            name ->
                switch (name) {
                  case "bucket" -> bucket(part);
                  case "phoenix" -> phoenix(part, leadsKey);
                  default -> digest(part, name);
                });
  }

  private static Optional<Salt> digest(Section part, String name) {
    String article = name.equals("md5") ? "an " : "a ";
    part.allowOnly(words("salt of length start case prefix suffix"), article + name + " salt");
    part.require("of", "[{column: id}]");
    DigestSalt.Algorithm algorithm = DigestSalt.Algorithm.valueOf(name.toUpperCase(Locale.ROOT));
    int start = part.get("start").integer(1, algorithm.hexDigits()).orElse(1);
    boolean upperCase = part.get("case").oneOf(words("lower upper")).equals(Optional.of("upper"));
    return part.require("length", "4")
        .integer(1, algorithm.hexDigits() - start + 1)
        .map(length -> new DigestSalt(algorithm, start, length, upperCase));
  }

  private static Optional<Salt> phoenix(Section part, boolean leadsKey) {
    part.allowOnly(words("salt buckets"), "Phoenix's salt");
    if (!leadsKey) {
      part.get("salt").report("is Phoenix's salt, which leads the key", "Move the part up.");
    }
    return part.require("buckets", "16").integer(1, PhoenixSalt.MAX_BUCKETS).map(PhoenixSalt::new);
  }

  private static Optional<Salt> bucket(Section part) {
    part.allowOnly(
        words("salt of buckets hash sign mask width bytes prefix suffix"), "a bucket salt");
    Setting hashName = part.get("hash");
    Optional<BucketHash> hash =
        hashName.isPresent()
            ? hashName.oneOf('_', BucketHash.values())
            : Optional.of(BucketHash.CRC32).filter(usual -> part.lacks("hash"));
    Optional<Integer> width = part.get("width").integer(0, MAX_WIDTH);
    Optional<Integer> buckets = part.require("buckets", "16").integer(1, BucketSalt.MAX_BUCKETS);
    Optional<Sign> sign = hash.flatMap(known -> sign(part, known));
    if (sign.isEmpty() || buckets.isEmpty()) {
      return Optional.empty();
    }
    Optional<Integer> bytes = bytes(part, buckets.get());
    int size = bytes.or(() -> width).orElse(BucketSalt.defaultWidth(buckets.get()));
    return Optional.of(
        new BucketSalt(hash.orElseThrow(), sign.get(), buckets.get(), size, bytes.isPresent()));
  }

  private static Optional<Integer> bytes(Section part, int buckets) {
    Setting setting = part.get("bytes");
    Optional<Integer> bytes = setting.oneOf(words("1 2 4")).map(Integer::valueOf);
    if (bytes.isPresent() && part.get("width").isPresent()) {
      setting.report("is given together with `width`, which counts digits", "Keep one of them.");
    } else if (bytes.isPresent() && buckets > 1L << (Byte.SIZE * bytes.get())) {
      setting.report(
          "is too few for %d buckets".formatted(buckets), "Give more bytes, or fewer buckets.");
    }
    return bytes;
  }

  private static Optional<Sign> sign(Section part, BucketHash hash) {
    Setting sign = part.get("sign");
    Setting mask = part.get("mask");
    if (sign.isPresent() && mask.isPresent()) {
      mask.report("is given together with `sign`", "Keep one of them.");
      return Optional.empty();
    }
    if (mask.isPresent()) {
      return mask.as(SaltSection::mask).map(Sign::masked);
    }
    if (sign.isPresent() && hash == BucketHash.CRC32) {
      sign.report("is given, but a CRC-32 is never negative", "Remove it, or set `hash`.");
      return Optional.empty();
    }
    if (sign.isPresent()) {
      return sign.oneOf(words("abs floor")).map(rule -> rule.equals("abs") ? Sign.ABS : Sign.FLOOR);
    }
    if (hash.isSigned() && part.lacks("sign") && part.lacks("mask")) {
      part.get("hash")
          .report(
              "can be negative, and the salt does not say which bucket that gives", SIGN_CHOICES);
    }
    return Optional.of(Sign.UNSIGNED);
  }

  private static long mask(String text) {
    BigInteger mask = BigInteger.ZERO;
    if (text.matches("0[xX]\\p{XDigit}{1,16}")) {
      mask = new BigInteger(text.substring(2), 16);
    } else if (text.matches("[1-9]\\d{0,18}")) {
      mask = new BigInteger(text);
    }
    if (mask.signum() == 0 || mask.bitLength() == Long.SIZE) {
      throw new BadValue("", "Give a positive number of up to 63 bits, such as 0x7fffffff.");
    }
    return mask.longValue();
  }
}
