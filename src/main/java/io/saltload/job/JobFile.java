package io.saltload.job;

import io.saltload.job.Target.SlicesAre;
import io.saltload.rowkey.Layout;
import java.io.InputStream;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A job file. It describes one job for each set of values of its variables. */
public final class JobFile {
  static final List<String> KEYS =
      List.of(
          "name",
          "vars",
          "zone",
          "source",
          "rowkey",
          "target",
          "indexes",
          "work_dir",
          "duplicates",
          "checks");
  static final List<String> DUPLICATES_KEYS = List.of("keep_highest");

  private final YamlDocument unfilled;
  private final Variables declared;
  private final String nameTemplate;
  private final String tableTemplate;

  private JobFile(YamlDocument unfilled) {
    this.unfilled = unfilled;
    // Mistakes outside `vars` are reported later, together with all others.
    Map<String, Setting> top = unfilled.with(Variables.NONE).root().entries();
    nameTemplate = typed(top.get("name"));
    Setting target = top.get("target");
    tableTemplate = target == null ? "" : typed(target.entries().get("table"));
    Setting vars = top.get("vars");
    declared = vars == null ? Variables.NONE : Variables.declaredIn(vars.in(unfilled));
    unfilled.throwIfAnyProblem();
  }

  private static String typed(@Nullable Setting setting) {
    return setting == null ? "" : setting.verbatim(String::strip).orElse("");
  }

  /**
   * Reads the file, which messages call {@code name}, as far as that needs no values.
   *
   * @throws io.saltload.problem.Failure if it is not YAML, or its {@code vars} are wrong
   */
  public static JobFile open(String name, InputStream yaml) {
    return new JobFile(YamlDocument.read(name, yaml));
  }

  /** The job of a file whose variables keep their defaults. */
  public static Job read(String name, InputStream yaml) {
    return open(name, yaml).job(Map.of());
  }

  /** The names that {@code vars} declares. */
  public SortedSet<String> variables() {
    return declared.names();
  }

  /** The values of those variables that have a default. */
  public SortedMap<String, String> defaults() {
    return Collections.unmodifiableSortedMap(declared.values());
  }

  /** {@code name} with its variables not filled in; empty if the file lacks it. */
  public String nameTemplate() {
    return nameTemplate;
  }

  /** {@code target.table} with its variables not filled in; empty if the file lacks it. */
  public String tableTemplate() {
    return tableTemplate;
  }

  /** Whether some values could give the job this name and this {@link Target#table}. */
  public boolean mayDescribe(String jobName, String table) {
    return fits(nameTemplate, jobName)
        && (fits(tableTemplate, table) || fits(tableTemplate, "default:" + table));
  }

  private static boolean fits(String template, String text) {
    return text.matches(
        Arrays.stream(Variables.USE.split(template, -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*")));
  }

  /**
   * The job that the file describes when these values replace the defaults of its variables.
   *
   * @throws io.saltload.problem.Failure with all of the problems of the values, or else of the file
   */
  public Job job(Map<String, String> values) {
    Variables variables = declared.with(values, unfilled.name());
    YamlDocument document = unfilled.with(variables);
    Section file = document.root().section(KEYS);
    SourceSection sourceSection = new SourceSection(file.require("source", "{table: dw.orders}"));
    Section checks = file.get("checks").section(ChecksSection.KEYS);
    Source source = sourceSection.read(checks.get("require"));
    TargetSection target =
        new TargetSection(file.require("target", "{table: orders, families: {d: \"*\"}}"));

    int problemsBeforeKey = document.problemCount();
    Setting rowkey = file.require("rowkey", "{parts: [{column: id}]}");
    Optional<Grain> grain = sourceSection.grain();
    Layout layout = RowkeySection.read(rowkey, grain.orElse(Grain.EVERY_1M), target.isPhoenix());
    boolean keyIsSound = rowkey.isPresent() && document.problemCount() == problemsBeforeKey;
    SlicesAre slicesAre =
        target.slicesAre(
            keyIsSound ? grain : Optional.empty(), SliceInKey.partsHolding(source, layout) > 0);
    boolean relationIsKnown = document.problemCount() == 0;
    if (relationIsKnown) {
      sourceSection.checkDeleteWhen(slicesAre);
    }

    Job job =
        new Job(
            name(file.require("name", "orders")),
            variables.values(),
            file.get("zone").as(JobFile::zone).orElse(ZoneId.of("UTC")),
            source,
            layout,
            target.read(slicesAre, relationIsKnown),
            file.get("work_dir").as(JobFile::workDir).orElse(null),
            keepHighest(file.get("duplicates").section(DUPLICATES_KEYS)),
            ChecksSection.read(checks, grain, target.mayWriteChanged()),
            List.of());
    if (document.problemCount() == 0) {
      ExcludeSection.check(sourceSection.exclude(), job);
    }
    List<Job> indexes = IndexSection.read(file.get("indexes"), job, document.problemCount() == 0);
    document.throwIfAnyProblem();
    return job.with(indexes);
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
      throw new BadValue("in which only the job's `vars` are filled in", "Write the path out.");
    }
    return path;
  }

  private static List<String> keepHighest(Section duplicates) {
    return duplicates.require("keep_highest", "[updated_at]").items().stream()
        .flatMap(column -> column.text().stream())
        .toList();
  }
}
