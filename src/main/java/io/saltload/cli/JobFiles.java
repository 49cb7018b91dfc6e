package io.saltload.cli;

import io.saltload.command.ErrorClassifier;
import io.saltload.command.JobVariants;
import io.saltload.hbase.HBaseClient;
import io.saltload.hbase.HBaseSettings;
import io.saltload.job.Job;
import io.saltload.job.JobFile;
import io.saltload.ledger.RecordedJob;
import io.saltload.plan.Suggestions;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.problem.Problem;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The FILE_OR_FOLDER arguments of the commands that take many jobs. */
final class JobFiles {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE_OR_FOLDER",
      description =
          "A job file, or a folder to search for .yaml and .yml files. Give a path or a Hadoop URI.")
  private List<String> names = new ArrayList<>();

  @Mixin private SetOption variables;

  /**
   * @param file null if it has {@code problems}
   * @param given those values of {@code --set} that are meant for it
   */
  record Opened(
      String name, @Nullable JobFile file, Map<String, String> given, List<Problem> problems) {}

  /** A job, or with no {@code job}, a file that gives none because of its {@code problems}. */
  record Found(String file, @Nullable Job job, List<String> setOptions, List<Problem> problems) {
    static Found broken(String file, List<Problem> problems) {
      return new Found(file, null, List.of(), problems);
    }

    Suggestions suggestions(boolean viaPuts) {
      return JobArgument.suggestions(file, setOptions, viaPuts);
    }
  }

  /** A file with variables stands for all of its jobs that the ledger knows. */
  List<Found> jobs(HBaseClient hbase, Function<Throwable, List<Problem>> explain) {
    List<Found> found = new ArrayList<>();
    Map<String, String> filesByJob = new HashMap<>();
    for (Opened opened : open()) {
      JobFile file = opened.file();
      if (file == null) {
        found.add(Found.broken(opened.name(), opened.problems()));
        continue;
      }
      try {
        for (Map<String, String> values :
            JobVariants.of(
                file,
                opened.given(),
                (namespace, wanted) -> RecordedJob.find(hbase, namespace, wanted))) {
          found.add(jobOf(opened.name(), file, values, filesByJob, explain));
        }
      } catch (IOException | RuntimeException e) {
        found.add(Found.broken(opened.name(), explain.apply(e)));
      }
    }
    return found;
  }

  private static Found jobOf(
      String name,
      JobFile file,
      Map<String, String> values,
      Map<String, String> filesByJob,
      Function<Throwable, List<Problem>> explain) {
    try {
      Job job = file.job(values);
      requireFirstOfItsName(job, name, filesByJob);
      return new Found(
          name,
          job,
          values.entrySet().stream()
              .flatMap(value -> Stream.of("--set", value.getKey() + "=" + value.getValue()))
              .toList(),
          List.of());
    } catch (RuntimeException e) {
      return Found.broken(name, explain.apply(e));
    }
  }

  /** Whether the command line names just this file, and no folder. */
  boolean isOnly(String file) {
    return names.equals(List.of(file));
  }

  /** Each file once. One that cannot be read does not stop the others. */
  List<Opened> open() {
    SortedMap<String, String> values = variables.values();
    List<Opened> files = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    names.forEach(name -> collect(name, true, values, seen, files));
    if (files.size() > 1 && files.stream().allMatch(opened -> opened.file() != null)) {
      files.forEach(opened -> values.keySet().removeAll(opened.given().keySet()));
      if (!values.isEmpty()) {
        throw new Failure(
            ErrorCode.BAD_ARGUMENT,
            "None of the job files declares the variable %s.".formatted(values.firstKey()),
            "Correct the name after --set, or leave it out.");
      }
    }
    // A single file gets all values, and itself names those that it does not declare.
    return files.size() > 1
        ? files
        : files.stream().map(f -> new Opened(f.name(), f.file(), values, f.problems())).toList();
  }

  private static void collect(
      String name, boolean typed, Map<String, String> values, Set<String> seen, List<Opened> into) {
    try {
      List<String> children = children(name);
      boolean wanted = typed || children != null || isYaml(name);
      if (!wanted || !seen.add(identity(name))) {
        return;
      }
      if (children == null) {
        JobFile file = JobArgument.open(name);
        Map<String, String> given = new TreeMap<>(values);
        given.keySet().retainAll(file.variables());
        into.add(new Opened(name, file, given, List.of()));
        return;
      }
      int before = into.size();
      children.stream()
          .filter(child -> !child.startsWith("."))
          .sorted()
          .forEach(
              child -> collect(name.replaceFirst("/?$", "/") + child, false, values, seen, into));
      String inside = identity(name).replaceFirst("/?$", "/");
      if (typed
          && into.size() == before
          && seen.stream().noneMatch(path -> path.startsWith(inside) && isYaml(path))) {
        throw new Failure(
            ErrorCode.BAD_ARGUMENT,
            "The folder %s has no .yaml or .yml file.".formatted(name),
            "Check the path.");
      }
    } catch (IOException | RuntimeException e) {
      into.add(new Opened(name, null, Map.of(), ErrorClassifier.problems(e)));
    }
  }

  static boolean isFolder(String name) throws IOException {
    return children(name) != null;
  }

  private static boolean isYaml(String name) {
    return name.matches("(?is).*\\.ya?ml");
  }

  private static String identity(String name) throws IOException {
    return UserFile.hasScheme(name) ? name : new File(name).getCanonicalPath();
  }

  /** The names in a folder, or null if it is not one. */
  private static @Nullable List<String> children(String name) throws IOException {
    if (UserFile.hasScheme(name)) {
      return childrenOfUri(name);
    }
    File folder = new File(name);
    String[] children = folder.list();
    if (children == null && folder.isDirectory()) {
      throw new Failure(
          ErrorCode.BAD_ARGUMENT,
          "Cannot list the folder %s.".formatted(name),
          "Check its permissions.");
    }
    return children == null ? null : List.of(children);
  }

  private static @Nullable List<String> childrenOfUri(String name) throws IOException {
    try {
      UserFile folder = UserFile.named(name, HBaseSettings.load());
      return folder.fs().getFileStatus(folder.path()).isDirectory()
          ? Stream.of(folder.fs().listStatus(folder.path()))
              .map(f -> f.getPath().getName())
              .toList()
          : null;
    } catch (FileNotFoundException | UnsupportedFileSystemException e) {
      return null; // Opening it as a job file gives the message.
    }
  }

  /** Two files for one job would share its ledger, and each would make the other's loads stale. */
  static void requireFirstOfItsName(Job job, String file, Map<String, String> filesByJob) {
    String other = filesByJob.putIfAbsent(job.target().table() + "/" + job.name(), file);
    if (other != null) {
      throw new Failure(
          ErrorCode.BAD_JOB_FILE,
          "%s and %s both describe the job %s for the table %s."
              .formatted(other, file, job.name(), job.target().table()),
          "Remove one of the files, or give it another `name`.");
    }
  }
}
