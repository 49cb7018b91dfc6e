package io.saltload.infer;

import io.saltload.cell.ByteSink;
import io.saltload.cell.Column;
import io.saltload.cell.UnfitValue;
import io.saltload.infer.Piece.Kind;
import io.saltload.rowkey.BucketHash;
import io.saltload.rowkey.BucketSalt;
import io.saltload.rowkey.BucketSalt.Sign;
import io.saltload.rowkey.DigestSalt;
import io.saltload.rowkey.HiveHash;
import io.saltload.rowkey.PhoenixSalt;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.commons.codec.binary.Hex;
import org.jspecify.annotations.Nullable;

/** Finds the salts that give the bytes of one gap in a key. */
final class SaltSearch {
  private static final double MIN_SHARE = 0.8;

  /** A modulus is guessed from a few pairs, several times over, since a pair may be wrong. */
  private static final int GUESSES = 3;

  private static final int PAIRS_PER_GUESS = 3;
  private static final int MAX_MULTIPLE = 1000;
  private static final List<Integer> ROUND_MODULI =
      List.of(
          10, 16, 20, 32, 50, 64, 100, 128, 200, 256, 500, 512, 1000, 1024, 4096, 10_000, 100_000);
  private static final List<Long> MASKS =
      List.of(0x7fffffffL, 0xffffffffL, 0xffffffL, 0xffffL, 0x7fffL, 0xffL);

  /** A salt, and those of the pairs for which it gives the gap's bytes. */
  record Found(Piece salt, int[] fitting) {}

  private final SourceTable source;
  private final List<Pair> pairs;
  private final Piece gap;
  private final SaltInputs inputs;
  private final boolean leadsKey;

  /** The pairs to try, with different values first, so that a wrong salt fails soon. */
  private final int[] order;

  private final Map<DigestSalt.Algorithm, MessageDigest> digests =
      new EnumMap<>(DigestSalt.Algorithm.class);
  private final List<Found> found = new ArrayList<>();
  private final ByteSink scratch = new ByteSink();

  /** The gap as a number for each pair; null if it cannot be a bucket. */
  private final long @Nullable [] buckets;

  private final boolean isRaw;
  private final long highestBucket;
  private final int minWidth;
  private final int maxWidth;

  SaltSearch(
      SourceTable source,
      List<Pair> pairs,
      List<Piece> key,
      int at,
      int[] fitting,
      List<Piece> plainForms) {
    this.source = source;
    this.pairs = pairs;
    this.gap = key.get(at);
    this.inputs = new SaltInputs(key, at, plainForms);
    this.leadsKey = at == 0;
    Set<String> seen = new HashSet<>();
    int[] firsts = Arrays.stream(fitting).filter(pair -> seen.add(value(pair))).toArray();
    order = IntStream.concat(Arrays.stream(firsts), Arrays.stream(fitting)).distinct().toArray();
    minWidth = seen.stream().mapToInt(String::length).min().orElse(0);
    maxWidth = seen.stream().mapToInt(String::length).max().orElse(0);
    boolean isDigits = seen.stream().allMatch(text -> text.matches("0{0,15}\\d{1,5}"));
    isRaw =
        !isDigits
            && leadsKey
            && minWidth == maxWidth
            && Set.of(1, 2, 4).contains(maxWidth)
            && seen.stream().anyMatch(text -> text.charAt(0) < ' ');
    buckets =
        isDigits || isRaw
            ? IntStream.range(0, pairs.size())
                .mapToLong(
                    pair ->
                        gap.value(pair) == null
                            ? 0
                            : isRaw ? ByteStrings.number(value(pair)) : Long.parseLong(value(pair)))
                .toArray()
            : null;
    highestBucket = buckets == null ? 0 : Arrays.stream(buckets).max().orElse(0);
    Stream.of(DigestSalt.Algorithm.values()).forEach(name -> digests.put(name, name.newDigest()));
  }

  /** The salts that fit the most pairs, the likeliest first. It tries this many tiers of inputs. */
  List<Found> search(int tiers) {
    if (leadsKey && maxWidth == 1) {
      tryPhoenix();
    }
    boolean mayBeDigest =
        minWidth == maxWidth
            && Arrays.stream(order).allMatch(pair -> value(pair).matches("\\p{XDigit}+"));
    for (int tier = 0; tier < tiers && (mayBeDigest || buckets != null) && !isSettled(); tier++) {
      for (List<Piece> input : inputs.tier(tier)) {
        if (buckets != null) {
          tryBuckets(input, buckets);
        }
        if (mayBeDigest) {
          digests.keySet().forEach(algorithm -> tryDigest(input, algorithm));
        }
      }
    }
    int most = found.stream().mapToInt(salt -> salt.fitting().length).max().orElse(0);
    return found.stream()
        .filter(salt -> salt.fitting().length == most)
        .sorted(Comparator.comparingDouble(salt -> salt.salt().cost()))
        .toList();
  }

  private boolean isSettled() {
    return found.stream().anyMatch(salt -> salt.fitting().length == order.length);
  }

  private String value(int pair) {
    return String.valueOf(gap.value(pair));
  }

  private static byte @Nullable [] bytes(List<Piece> input, int pair) {
    StringBuilder joined = new StringBuilder();
    for (Piece piece : input) {
      String value = piece.value(pair);
      if (value == null) {
        return null;
      }
      joined.append(value);
    }
    return ByteStrings.bytes(joined.toString());
  }

  private void tryPhoenix() {
    for (int count = 2; count <= PhoenixSalt.MAX_BUCKETS; count++) {
      PhoenixSalt salt = new PhoenixSalt(count);
      test(
          () -> "salt: phoenix, buckets: " + salt.count(),
          List.of(),
          0,
          pair -> {
            byte[] unsalted = ByteStrings.bytes(pairs.get(pair).key().substring(1));
            return salt.bucket(unsalted, unsalted.length) == value(pair).charAt(0);
          });
    }
  }

  private void tryDigest(List<Piece> input, DigestSalt.Algorithm algorithm) {
    MessageDigest digest = digests.computeIfAbsent(algorithm, DigestSalt.Algorithm::newDigest);
    IntFunction<String> hex =
        pair -> {
          byte[] bytes = bytes(input, pair);
          return bytes == null ? "" : Hex.encodeHexString(digest.digest(bytes));
        };
    // A start counts if two of the first few pairs agree on it.
    int[] votes = new int[algorithm.hexDigits()];
    int voters = Math.min(order.length, GUESSES + 1);
    for (int i = 0; i < voters; i++) {
      String digits = hex.apply(order[i]);
      String wanted = value(order[i]).toLowerCase(Locale.ROOT);
      for (int at = digits.indexOf(wanted); at >= 0; at = digits.indexOf(wanted, at + 1)) {
        votes[at]++;
      }
    }
    for (int at = 0; at < votes.length; at++) {
      if (votes[at] >= voters - 1 && votes[at] > 0) {
        int start = at;
        test(
            () ->
                "salt: %s%s, length: %d%s"
                    .formatted(
                        algorithm.name().toLowerCase(Locale.ROOT),
                        start == 0 ? "" : ", start: " + (start + 1),
                        maxWidth,
                        Arrays.stream(order).anyMatch(pair -> value(pair).matches(".*[A-F].*"))
                            ? ", case: upper"
                            : ""),
            input,
            (algorithm == DigestSalt.Algorithm.MD5 ? 0 : 1) + (start == 0 ? 0 : 8),
            pair -> hex.apply(pair).regionMatches(true, start, value(pair), 0, maxWidth));
      }
    }
  }

  private void tryBuckets(List<Piece> input, long[] wanted) {
    int probes = Math.min(order.length, GUESSES * PAIRS_PER_GUESS);
    for (BucketHash hash : BucketHash.values()) {
      List<@Nullable Long> first = new ArrayList<>();
      for (int i = 0; i < probes; i++) {
        first.add(hash(hash, input, order[i]));
      }
      if (first.stream().allMatch(value -> value == null)) {
        continue;
      }
      List<Sign> signs = signs(hash);
      for (Sign sign : signs) {
        for (int count : moduli(first, sign, wanted)) {
          test(
              () -> bucketSettings(hash, sign, count),
              input,
              likelihood(hash)
                  + signs.indexOf(sign) / 10.0
                  + (count % 10 == 0 || Integer.bitCount(count) == 1 ? 0 : 2),
              pair -> {
                Long number = hash(hash, input, pair);
                return number != null && sign.bucket(number, count) == wanted[pair];
              });
        }
      }
    }
  }

  /** Where several hashes agree, as they do on small numbers, the lowest is the likeliest. */
  private static double likelihood(BucketHash hash) {
    return List.of(
            BucketHash.NONE, BucketHash.JAVA, BucketHash.HIVE, BucketHash.CRC32, BucketHash.MURMUR3)
        .indexOf(hash);
  }

  /** The likeliest first. */
  private static List<Sign> signs(BucketHash hash) {
    return switch (hash) {
      case CRC32 -> List.of(Sign.UNSIGNED, Sign.masked(MASKS.get(0)));
      case NONE -> List.of(Sign.UNSIGNED, Sign.ABS, Sign.FLOOR, Sign.masked(MASKS.get(0)));
      case HIVE ->
          Stream.concat(Stream.of(Sign.FLOOR, Sign.ABS), MASKS.stream().map(Sign::masked)).toList();
      case JAVA, MURMUR3 ->
          Stream.concat(Stream.of(Sign.ABS, Sign.FLOOR), MASKS.stream().map(Sign::masked)).toList();
    };
  }

  private @Nullable Long hash(BucketHash hash, List<Piece> input, int pair) {
    if (hash == BucketHash.HIVE) {
      return hiveHash(input, pair);
    }
    byte[] bytes = bytes(input, pair);
    boolean mayBeNumber = input.size() == 1 && !input.get(0).settings().contains("encoding:");
    if (bytes == null || (hash == BucketHash.NONE && !mayBeNumber)) {
      return null;
    }
    try {
      return hash.of(bytes, bytes.length);
    } catch (UnfitValue notANumber) {
      return null;
    }
  }

  private @Nullable Long hiveHash(List<Piece> input, int pair) {
    int hash = 0;
    for (Piece piece : input) {
      String value = piece.value(pair);
      Column column = piece.isPlainColumn() ? piece.column() : null;
      if (value == null || (column != null && !HiveHash.supports(column.type()))) {
        return null;
      }
      hash =
          HiveHash.then(
              hash,
              column == null
                  ? (int) BucketHash.HIVE.of(ByteStrings.bytes(value), value.length())
                  : HiveHash.of(
                      column.type(),
                      pairs.get(pair).source().values(),
                      source.columns().indexOf(column),
                      scratch));
    }
    return (long) hash;
  }

  /** The number of buckets divides the difference between each hash and its bucket. */
  private Set<Integer> moduli(List<@Nullable Long> hashes, Sign sign, long[] wanted) {
    Set<Integer> moduli = new TreeSet<>();
    for (int from = 0; from < hashes.size(); from += PAIRS_PER_GUESS) {
      long divisor = 0;
      for (int i = from; i < Math.min(from + PAIRS_PER_GUESS, hashes.size()); i++) {
        Long hash = hashes.get(i);
        if (hash != null) {
          divisor = gcd(divisor, dividend(hash, sign) - wanted[order[i]]);
        }
      }
      for (long part = 1; part <= MAX_MULTIPLE && divisor / part > highestBucket; part++) {
        if (divisor % part == 0 && divisor / part <= BucketSalt.MAX_BUCKETS) {
          moduli.add((int) (divisor / part));
        }
      }
      // Similar numbers, as ids with `hash: none` are, leave a divisor with too many factors to
      // try.
      long common = divisor;
      if (common > MAX_MULTIPLE * highestBucket) {
        ROUND_MODULI.stream()
            .filter(n -> n > highestBucket && common % n == 0)
            .forEach(moduli::add);
      }
    }
    return moduli;
  }

  private static long dividend(long hash, Sign sign) {
    return switch (sign.rule()) {
      case UNSIGNED, FLOOR -> hash;
      case ABS -> Math.abs(hash);
      case MASK -> hash & sign.mask();
    };
  }

  private static long gcd(long a, long b) {
    return b == 0 ? Math.abs(a) : gcd(b, a % b);
  }

  private String bucketSettings(BucketHash hash, Sign sign, int count) {
    boolean padded =
        Arrays.stream(order)
            .anyMatch(pair -> value(pair).length() > 1 && value(pair).startsWith("0"));
    boolean usual = minWidth == BucketSalt.defaultWidth(count);
    return "salt: bucket"
        + (hash == BucketHash.CRC32 ? "" : ", hash: " + hash.name().toLowerCase(Locale.ROOT))
        + switch (sign.rule()) {
          case UNSIGNED -> "";
          case ABS -> ", sign: abs";
          case FLOOR -> ", sign: floor";
          case MASK -> ", mask: 0x" + Long.toHexString(sign.mask());
        }
        + ", buckets: "
        + count
        + (isRaw ? ", bytes: " + maxWidth : usual ? "" : ", width: " + (padded ? minWidth : 0));
  }

  /** Keeps the salt if it fits most pairs. It gives up as soon as that is unlikely. */
  private void test(Supplier<String> settings, List<Piece> input, double cost, IntPredicate fits) {
    IntStream.Builder fitting = IntStream.builder();
    int misses = 0;
    for (int i = 0; i < order.length; i++) {
      int pair = order[i];
      if (fits.test(pair)) {
        fitting.add(pair);
      } else if (input.stream().allMatch(piece -> piece.value(pair) != null)
          && ++misses > 2 + i * (1 - MIN_SHARE)) {
        return;
      }
    }
    int[] all = fitting.build().sorted().toArray();
    if (misses <= order.length * (1 - MIN_SHARE) && all.length * 2 > order.length) {
      double total = cost + input.stream().mapToDouble(Piece::cost).sum();
      found.add(
          new Found(new Piece(Kind.SALT, settings.get(), total, gap.values(), null, input), all));
    }
  }
}
