package io.saltload.job;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A mapping of the job file whose keys are fixed. Any other key is reported. */
final class Section {
  private final Setting self;
  private final List<String> keys;
  private final Map<String, Setting> given;

  /** Keys that the user seems to have meant. They are not also reported as missing. */
  private final Set<String> misspelt = new HashSet<>();

  Section(Setting self, List<String> keys) {
    this.self = self;
    this.keys = keys;
    this.given = self.entries();
    given.forEach(
        (key, setting) -> {
          if (!keys.contains(key)) {
            reportUnknown(key, setting);
          }
        });
  }

  private void reportUnknown(String key, Setting setting) {
    String word = key.split("[:：=]", -1)[0];
    Nearest.to(word, keys).ifPresent(misspelt::add);
    setting.report(
        "is not a known key",
        word.equals(key)
            ? Nearest.advice(key, keys)
            : "Put a plain colon and a space between a key and its value.");
  }

  Setting get(String key) {
    return given.getOrDefault(key, self.absentChild(key));
  }

  Setting require(String key, String example) {
    if (lacks(key)) {
      self.report("has no `" + key + "`", "Add it, as in `" + key + ": " + example + "`.");
    }
    return get(key);
  }

  /** Which of the keys is given, if exactly one is. */
  Optional<String> exactlyOne(List<String> choices) {
    List<String> found = choices.stream().filter(given::containsKey).toList();
    if (found.size() == 1) {
      return Optional.of(found.get(0));
    }
    if (found.size() > 1) {
      self.report("has both `" + String.join("` and `", found) + "`", "Keep one of them.");
    } else if (choices.stream().allMatch(this::lacks)) {
      self.report("has none of `" + String.join("`, `", choices) + "`", "Add one of them.");
    }
    return Optional.empty();
  }

  /** Reports the known keys that mean nothing to {@code what}, a special kind of this section. */
  void allowOnly(Collection<String> allowed, String what) {
    given.forEach(
        (key, setting) -> {
          if (keys.contains(key) && !allowed.contains(key)) {
            setting.report(
                "does not apply to " + what, "Its keys are " + String.join(", ", allowed) + ".");
          }
        });
  }

  /** Whether the key is missing, and no problem that was already reported explains it. */
  boolean lacks(String key) {
    return self.isMappingOrBlank() && !given.containsKey(key) && !misspelt.contains(key);
  }
}
