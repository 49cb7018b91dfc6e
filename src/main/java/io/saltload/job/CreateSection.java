package io.saltload.job;

import io.saltload.job.Target.Create;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads {@code target.create}. */
final class CreateSection {
  static final List<String> KEYS = List.of("regions", "splits", "families");

  /** HBase stores any attribute that it is given, so a misspelt one would do nothing, silently. */
  static final Map<String, Function<Setting, Optional<String>>> ATTRIBUTES = attributes();

  private CreateSection() {}

  /** Null if there is none. */
  static @Nullable Create read(Setting create, List<Target.Family> mapped) {
    if (!create.isPresent()) {
      return null;
    }
    List<String> families = mapped.stream().map(Target.Family::name).toList();
    Section section = create.section(KEYS);
    if (section.get("regions").isPresent() && section.get("splits").isPresent()) {
      create.report("has both `regions` and `splits`", "Keep one of them.");
    }
    List<byte[]> splits = splits(section.get("splits"));
    int regions = splits.isEmpty() ? Create.DEFAULT.regions() : splits.size() + 1;
    Map<String, Map<String, String>> attributes = new LinkedHashMap<>();
    section
        .get("families")
        .entries()
        .forEach(
            (family, setting) -> {
              if (!families.isEmpty() && !families.contains(family)) {
                setting.report(
                    "is not in the table's `families`", Nearest.advice(family, families));
              }
              attributes.put(family, familyAttributes(setting));
            });
    return new Create(
        section.get("regions").integer(1, 100_000).orElse(regions),
        splits,
        Collections.unmodifiableMap(attributes));
  }

  private static List<byte[]> splits(Setting list) {
    Set<byte[]> splits = new TreeSet<>(Arrays::compareUnsigned);
    for (Setting item : list.items()) {
      Optional<byte[]> split = item.bytes();
      if (split.isPresent() && split.get().length == 0) {
        item.report("is empty", "Remove it: the first region starts there anyway.");
      } else if (split.isPresent() && !splits.add(split.get())) {
        item.report("repeats an earlier split", "Remove it.");
      }
    }
    return List.copyOf(splits);
  }

  private static Map<String, String> familyAttributes(Setting family) {
    Map<String, String> values = new LinkedHashMap<>();
    family
        .entriesInAnyCase()
        .forEach(
            (key, setting) -> {
              String name = key.toUpperCase(Locale.ROOT);
              Function<Setting, Optional<String>> reader = ATTRIBUTES.get(name);
              if (reader == null) {
                setting.report(
                    "is not a known attribute", Nearest.advice(key, ATTRIBUTES.keySet()));
              } else {
                reader.apply(setting).ifPresent(value -> values.put(name, value));
              }
            });
    return Collections.unmodifiableMap(values);
  }

  private static Map<String, Function<Setting, Optional<String>>> attributes() {
    Map<String, Function<Setting, Optional<String>>> readers = new TreeMap<>();
    readers.put("COMPRESSION", word("NONE", "SNAPPY", "LZ4", "ZSTD", "GZ", "LZO", "BZIP2"));
    readers.put("DATA_BLOCK_ENCODING", word("NONE", "PREFIX", "DIFF", "FAST_DIFF", "ROW_INDEX_V1"));
    readers.put("BLOOMFILTER", word("NONE", "ROW", "ROWCOL"));
    readers.put("KEEP_DELETED_CELLS", word("FALSE", "TRUE", "TTL"));
    readers.put("BLOCKSIZE", number(1024, 16 << 20));
    readers.put("VERSIONS", number(1, Integer.MAX_VALUE));
    readers.put("MIN_VERSIONS", number(0, Integer.MAX_VALUE));
    readers.put("REPLICATION_SCOPE", number(0, 1));
    readers.put("DFS_REPLICATION", number(0, Short.MAX_VALUE));
    readers.put("TTL", CreateSection::timeToLive);
    readers.put("STORAGE_POLICY", word("HOT", "WARM", "COLD", "ONE_SSD", "ALL_SSD"));
    for (String flag :
        List.of("BLOCKCACHE", "IN_MEMORY", "NEW_VERSION_BEHAVIOR", "PREFETCH_BLOCKS_ON_OPEN")) {
      readers.put(flag, setting -> Optional.of(String.valueOf(setting.flag())));
    }
    return Collections.unmodifiableMap(readers);
  }

  private static Function<Setting, Optional<String>> word(String... words) {
    return setting -> setting.oneOf(List.of(words));
  }

  private static Function<Setting, Optional<String>> number(int min, int max) {
    return setting -> setting.integer(min, max).map(String::valueOf);
  }

  private static Optional<String> timeToLive(Setting ttl) {
    return ttl.matching("(?i)forever|[1-9]\\d{0,9}", "Give a number of seconds, or FOREVER.")
        .map(text -> text.equalsIgnoreCase("forever") ? Long.MAX_VALUE : Long.parseLong(text))
        .map(seconds -> String.valueOf(Math.min(seconds, Integer.MAX_VALUE)));
  }
}
