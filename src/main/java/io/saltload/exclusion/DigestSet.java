package io.saltload.exclusion;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterators;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * A set of byte strings that keeps 96 bits of each. A billion lookups among ten million members
 * find a wrong one with a chance of about one in 10^13.
 */
public final class DigestSet implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int SHARDS = 256;
  private static final int MEMBERS_PER_PART = 1 << 18;

  public static final DigestSet EMPTY = of(Collections.emptyIterator());

  private final Holder holder;
  private final long size;
  private final long checksum;
  private transient Shard @Nullable [] shards;

  /** Gets the shards to each task that has the set. */
  public interface Holder extends Serializable {
    Shard[] get();
  }

  private record Digest(long first, int second) {
    static final Comparator<Digest> ORDER =
        Comparator.comparingLong(Digest::first).thenComparingInt(Digest::second);
  }

  /** Digests that have their lowest byte in common. */
  public record Shard(int number, long[] first, int[] second) implements Serializable {
    private static Shard of(int number, List<Digest> digests) {
      return new Shard(
          number,
          digests.stream().mapToLong(Digest::first).toArray(),
          digests.stream().mapToInt(Digest::second).toArray());
    }

    /** In order, and with each digest once. */
    public static Shard joining(int number, Iterable<Shard> parts) {
      Set<Digest> digests = new HashSet<>();
      for (Shard part : parts) {
        for (int at = 0; at < part.first.length; at++) {
          digests.add(new Digest(part.first[at], part.second[at]));
        }
      }
      return of(number, digests.stream().sorted(Digest.ORDER).toList());
    }
  }

  /** {@code joined} has at most one shard of each number. */
  public DigestSet(List<Shard> joined, Function<Shard[], Holder> sharing) {
    Shard[] all = new Shard[SHARDS];
    Arrays.setAll(all, number -> Shard.of(number, List.of()));
    joined.forEach(shard -> all[shard.number()] = shard);
    size = joined.stream().mapToLong(shard -> shard.first().length).sum();
    checksum = joined.stream().flatMapToLong(shard -> Arrays.stream(shard.first())).sum();
    holder = sharing.apply(all);
    shards = all;
  }

  /** For members that are at hand in this process. */
  public static DigestSet of(Iterator<byte[]> members) {
    Map<Integer, List<Shard>> parts =
        Lists.newArrayList(partsOf(members)).stream().collect(Collectors.groupingBy(Shard::number));
    return new DigestSet(
        parts.entrySet().stream()
            .map(some -> Shard.joining(some.getKey(), some.getValue()))
            .toList(),
        all -> () -> all);
  }

  /** The members' digests, in pieces that are yet to be {@linkplain Shard#joining joined}. */
  public static Iterator<Shard> partsOf(Iterator<byte[]> members) {
    Iterator<Digest> digests =
        Iterators.transform(
            members,
            bytes -> new Digest(hash(bytes, bytes.length, 0), (int) hash(bytes, bytes.length, 1)));
    return Iterators.concat(
        Iterators.transform(Iterators.partition(digests, MEMBERS_PER_PART), DigestSet::byShard));
  }

  private static Iterator<Shard> byShard(List<Digest> digests) {
    return digests.stream()
        .collect(Collectors.groupingBy(digest -> shardOf(digest.first())))
        .entrySet()
        .stream()
        .map(some -> Shard.of(some.getKey(), some.getValue()))
        .iterator();
  }

  public boolean has(byte[] member) {
    return has(member, member.length);
  }

  boolean has(byte[] bytes, int length) {
    if (shards == null) {
      shards = holder.get();
    }
    long first = hash(bytes, length, 0);
    Shard shard = shards[shardOf(first)];
    int at = Arrays.binarySearch(shard.first(), first);
    while (at > 0 && shard.first()[at - 1] == first) {
      at--;
    }
    for (; at >= 0 && at < shard.first().length && shard.first()[at] == first; at++) {
      if (shard.second()[at] == (int) hash(bytes, length, 1)) {
        return true;
      }
    }
    return false;
  }

  public long size() {
    return size;
  }

  /** It does not depend on the order of the members, or on how often each came. */
  public long checksum() {
    return checksum;
  }

  private static int shardOf(long first) {
    return (int) first & (SHARDS - 1);
  }

  private static long hash(byte[] bytes, int length, int seed) {
    return XXH64.hashUnsafeBytes(bytes, Platform.BYTE_ARRAY_OFFSET, length, seed);
  }
}
