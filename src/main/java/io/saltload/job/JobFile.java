package io.saltload.job;

import io.saltload.job.Job.Checks;
import io.saltload.job.Target.SlicesAre;
import io.saltload.rowkey.Layout;
import java.io.InputStream;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Reads a job file. */
public final class JobFile {
  static final List<String> KEYS =
      List.of("name", "zone", "source", "rowkey", "target", "work_dir", "duplicates", "checks");
  static final List<String> DUPLICATES_KEYS = List.of("keep_highest");
  static final List<String> CHECKS_KEYS = List.of("max_rejected_rows", "min_rows", "max_shrink");

  private JobFile() {}

  /**
   * Parses and checks the file, which messages call {@code name}.
   *
   * @throws io.saltload.problem.Failure with all of the file's problems
   */
  public static Job read(String name, InputStream yaml) {
    YamlDocument document = YamlDocument.read(name, yaml);
    Section file = document.root().section(KEYS);
    SourceSection sourceSection = new SourceSection(file.require("source", "{table: dw.orders}"));
    Source source = sourceSection.read();
    TargetSection target =
        new TargetSection(file.require("target", "{table: orders, families: {d: \"*\"}}"));

    int problemsBeforeKey = document.problemCount();
    Setting rowkey = file.require("rowkey", "{parts: [{column: id}]}");
    Optional<Grain> grain = sourceSection.grain();
    Layout layout = RowkeySection.read(rowkey, grain.orElse(Grain.HOURLY), target.isPhoenix());
    boolean keyIsSound = rowkey.isPresent() && document.problemCount() == problemsBeforeKey;
    SlicesAre slicesAre =
        target.slicesAre(
            keyIsSound ? grain : Optional.empty(), SliceInKey.partsHolding(source, layout) > 0);

    Job job =
        new Job(
            name(file.require("name", "orders")),
            file.get("zone").as(JobFile::zone).orElse(ZoneId.of("UTC")),
            source,
            layout,
            target.read(slicesAre),
            file.get("work_dir").as(JobFile::workDir).orElse(null),
            keepHighest(file.get("duplicates").section(DUPLICATES_KEYS)),
            checks(file.get("checks").section(CHECKS_KEYS)));
    document.throwIfAnyProblem();
    return job;
  }

  private static String name(Setting name) {
    return name.matching(
            "\\w[\\w.-]{0,127}",
            "Use up to 128 of a-z, A-Z, 0-9, _, . and -, since it also names a folder.")
        .orElse("");
  }

  private static ZoneId zone(String id) {
    try {
      return ZoneId.of(id);
    } catch (DateTimeException e) {
      throw new BadValue(
          "which is not a time zone",
          Nearest.to(
                  id, ZoneId.getAvailableZoneIds().stream().filter(z -> z.contains("/")).toList())
              .map(zone -> "Did you mean `" + zone + "`?")
              .orElse("Give one like Asia/Shanghai, UTC or +08:00."));
    }
  }

  private static String workDir(String path) {
    if (path.contains("${") || path.startsWith("~")) {
      throw new BadValue("in which nothing is filled in", "Write the path out.");
    }
    return path;
  }

  private static List<String> keepHighest(Section duplicates) {
    return duplicates.require("keep_highest", "[updated_at]").items().stream()
        .flatMap(column -> column.text().stream())
        .toList();
  }

  private static Checks checks(Section checks) {
    Checks defaults = Checks.DEFAULT;
    return new Checks(
        checks
            .get("max_rejected_rows")
            .number(0, Long.MAX_VALUE)
            .orElse(defaults.maxRejectedRows()),
        checks.get("min_rows").number(0, Long.MAX_VALUE).orElse(defaults.minRows()),
        checks
            .get("max_shrink")
            .matching(
                "0|(100(\\.0+)?|\\d{1,2}(\\.\\d+)?) ?%",
                "Give a percentage from 0% to 100%, with its sign.")
            .map(text -> Double.parseDouble(text.replace("%", "")))
            .orElse(defaults.maxShrinkPercent()));
  }
}
