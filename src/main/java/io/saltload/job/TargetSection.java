package io.saltload.job;

import io.saltload.cell.Encoding;
import io.saltload.job.Target.BulkReplication;
import io.saltload.job.Target.Family;
import io.saltload.job.Target.SlicesAre;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads {@code target}. */
final class TargetSection {
  static final List<String> KEYS =
      List.of(
          "table",
          "encoding",
          "if_null",
          "families",
          "create",
          "slices_are",
          "bulk_replication",
          "keep_loads",
          "retain",
          "write",
          "rewrite_after",
          "timestamp",
          "nulls");

  private static final String LETTER = "\\p{IsAlphabetic}0-9_";
  private static final String TABLE = "([%1$s]+:)?[%1$s][%1$s.-]{0,254}".formatted(LETTER);

  private static final Duration DEFAULT_REWRITE = Duration.ofDays(30);

  private final Section section;
  private final Optional<String> write;
  private final Encoding encoding;

  TargetSection(Setting target) {
    section = target.section(KEYS);
    write =
        section.lacks("write")
            ? Optional.of("all")
            : section.get("write").oneOf(List.of("all", "changed"));
    encoding = section.get("encoding").oneOf('-', Encoding.values()).orElse(Encoding.TEXT);
  }

  boolean isPhoenix() {
    return encoding == Encoding.PHOENIX;
  }

  /** Also true if {@code write} is wrong, so that one mistake gives one message. */
  boolean mayWriteChanged() {
    return !write.equals(Optional.of("all"));
  }

  /** Reads all but {@code slices_are}, which is settled from the source and the key. */
  Target read(SlicesAre slicesAre, boolean slicesAreIsKnown) {
    Setting retain = section.get("retain");
    if (retain.isPresent() && slicesAreIsKnown && slicesAre != SlicesAre.SEPARATE) {
      retain.report(
          "is set, but only `separate` slices can be removed one by one",
          "Remove it. To let old cells expire, give the family a TTL.");
    }
    List<Family> families =
        new FamiliesSection(isPhoenix(), false).read(section.require("families", "{d: \"*\"}"));
    int keepLoads = section.get("keep_loads").integer(0, 1000).orElse(0);
    boolean keepsNulls =
        section.get("nulls").oneOf(List.of("clear", "keep")).equals(Optional.of("keep"));
    if (slicesAreIsKnown) {
      checkKind(slicesAre, keepLoads, keepsNulls);
    }
    return new Target(
        section.require("table", "shop:orders").as(TargetSection::tableName).orElse(""),
        encoding,
        FamiliesSection.ifNull(section),
        families,
        CreateSection.read(section.get("create"), families),
        slicesAre,
        section
            .get("bulk_replication")
            .oneOf('_', BulkReplication.ENABLED, BulkReplication.NOT_NEEDED)
            .orElse(BulkReplication.UNKNOWN),
        keepLoads,
        retention(retain),
        rewriteAfter(!slicesAreIsKnown || slicesAre == SlicesAre.SNAPSHOTS),
        EventTime.read(section.get("timestamp")).orElse(null),
        keepsNulls && slicesAre == SlicesAre.CHANGES,
        false);
  }

  private void checkKind(SlicesAre slicesAre, int keepLoads, boolean keepsNulls) {
    Setting nulls = section.get("nulls");
    if (slicesAre == SlicesAre.EVENTS) {
      section.require("timestamp", "{column: changed_at}");
      if (keepLoads > 0) {
        section
            .get("keep_loads")
            .report(
                "is set, but a load of `events` cannot be undone: its cells cannot be told from a stream's",
                "Remove it. To correct values, load the slice again.");
      }
      if (nulls.isPresent() && !keepsNulls && !nulls.hasProblems()) {
        nulls.report(
            "is `clear`, but `events` write no delete marker",
            "Remove it, or give the columns an `if_null`.");
      }
      return;
    }
    if (section.get("timestamp").isPresent()) {
      section
          .get("timestamp")
          .report(
              "is set, but only the cells of `events` have their rows' times",
              "Set `slices_are: events`, which needs `source.slice`, or remove it.");
    }
    if (keepsNulls && slicesAre != SlicesAre.CHANGES) {
      nulls.report(
          "is `keep`, but these slices replace their rows",
          "Set `slices_are: changes`, or remove it.");
    }
  }

  private @Nullable Duration rewriteAfter(boolean mayBeSnapshots) {
    Setting setting = section.get("rewrite_after");
    if (!mayWriteChanged()) {
      if (setting.isPresent()) {
        setting.report(
            "is set, but every load writes all rows", "Set `write: changed`, or remove it.");
      }
      return null;
    }
    if (write.isPresent() && !mayBeSnapshots) {
      section
          .get("write")
          .report(
              "is `changed`, but only `snapshots` can be compared with the load before",
              "Remove it. If each slice is the whole table, set `slices_are: snapshots`.");
    }
    return setting
        .matching(
            "(?i)never|(?=.*[1-9])(\\d{1,5}d)?(\\d{1,5}h)?",
            "Give days or hours above zero, as in 30d or 36h, or `never`.")
        .flatMap(
            text ->
                text.equalsIgnoreCase("never")
                    ? Optional.of(Target.NEVER)
                    : setting.duration("dh", "Write the units in lower case."))
        .orElse(DEFAULT_REWRITE);
  }

  /** It takes no minutes, since someone who writes 6m for six months would lose every slice. */
  private static @Nullable Duration retention(Setting retain) {
    Optional<Duration> time = retain.duration("dh", "Give days or hours, as in 90d or 36h.");
    if (time.filter(Duration::isZero).isPresent()) {
      retain.report("is zero, which would remove every slice", "To keep all slices, remove it.");
    }
    return time.orElse(null);
  }

  /** {@code grain} is empty if mistakes elsewhere leave nothing to infer from. */
  SlicesAre slicesAre(Optional<Grain> grain, boolean keyHoldsSlice) {
    Setting setting = section.get("slices_are");
    Optional<SlicesAre> stated = setting.oneOf('_', SlicesAre.values());
    if (grain.equals(Optional.of(Grain.WHOLE))) {
      if (stated.orElse(SlicesAre.SNAPSHOTS) != SlicesAre.SNAPSHOTS) {
        setting.report("is set, but the job has no slices", "Remove it, or add `source.slice`.");
      }
      return SlicesAre.SNAPSHOTS;
    }
    if (grain.isPresent() && !keyHoldsSlice && section.lacks("slices_are")) {
      setting.report(
          "is needed, since the key is not known to contain the slice",
          "Set it to `snapshots` if each slice is the whole table, `changes` if each updates"
              + " the earlier ones, `events` if the row with the latest time wins, or `separate` if no two slices share a key.");
    }
    return stated.orElse(SlicesAre.SEPARATE);
  }

  static String tableName(String name) {
    if (!name.matches(TABLE)) {
      throw new BadValue(
          "which HBase does not take as a table's name",
          "Give `table` or `namespace:table`, of letters, digits and _. A table may also have . and"
              + " - after its first character.");
    }
    if (name.startsWith("hbase:") || name.matches("(.*:)?zookeeper")) {
      throw new BadValue("which HBase keeps for itself", "Choose another name.");
    }
    return name.replaceFirst("^default:", "");
  }
}
