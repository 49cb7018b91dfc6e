package io.saltload.command;

import io.saltload.ledger.RunFiles;
import io.saltload.plan.BatchPlan;
import io.saltload.plan.Request;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import io.saltload.staging.DamagedFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.security.AccessControlException;

/**
 * Checks the key lists and saved rows that a command is about to read. Their lengths are enough,
 * until a task has met a damaged file.
 */
final class StoredFiles {
  private final RunFolders folders;
  private final Request request;
  private boolean readsThrough;

  /** Work that makes its checks here, and then reads the files. */
  interface FileWork<T> {
    T run() throws IOException;
  }

  StoredFiles(RunFolders folders, Request request, boolean readsThrough) {
    this.folders = folders;
    this.request = request;
    this.readsThrough = readsThrough;
  }

  /** After damage, the work starts again, and its checks then find the file and say what to do. */
  <T> T reading(FileWork<T> work) throws IOException {
    try {
      return work.run();
    } catch (Exception e) {
      boolean isStaged =
          e instanceof Failure failure && failure.code() == ErrorCode.STAGED_FILE_DAMAGED;
      if (readsThrough || isStaged || ExceptionUtils.indexOfType(e, DamagedFile.class) < 0) {
        throw e;
      }
      readsThrough = true;
      return work.run();
    }
  }

  Optional<String> damageToSavedRows(RunFiles files) throws IOException {
    return folders.damage(files.folder(), RunFolders.FileKind.SAVED_ROWS, readsThrough);
  }

  /**
   * The first of the lists that cannot be read, and why. Another user's may be closed to this one.
   */
  Optional<Map.Entry<BatchPlan.PriorKeys, String>> damageTo(List<BatchPlan.PriorKeys> lists)
      throws IOException {
    Set<String> checked = new HashSet<>();
    for (BatchPlan.PriorKeys list : lists) {
      Optional<String> damage;
      try {
        String folder = list.files().folder();
        damage =
            checked.add(folder)
                ? folders.damage(folder, RunFolders.FileKind.KEY_LISTS, readsThrough)
                : Optional.empty();
      } catch (AccessControlException denied) {
        if (list.job().isEmpty()) {
          throw denied;
        }
        damage = Optional.of(ErrorClassifier.describe(denied));
      }
      if (damage.isPresent()) {
        return Optional.of(Map.entry(list, damage.get()));
      }
    }
    return Optional.empty();
  }

  /** For lists of this job. */
  void require(List<BatchPlan.PriorKeys> lists) throws IOException {
    Map.Entry<BatchPlan.PriorKeys, String> lost = damageTo(lists).orElse(null);
    if (lost != null) {
      throw lost("slice " + lost.getKey().slice(), lost.getValue(), request);
    }
  }

  static Failure lost(String slice, String why, Request request) {
    return new Failure(
        ErrorCode.KEY_LIST_LOST,
        "The key list of %s is lost, so its rows cannot be found: %s.".formatted(slice, why),
        "Restore it, or truncate the table and backfill, or run this and then the same command again: "
            + request.suggest().command("adopt"));
  }

  List<BatchPlan.PriorKeys> onlyReadable(List<BatchPlan.PriorKeys> lists) {
    Predicate<RunFiles> readable = readable();
    return lists.stream().filter(list -> readable.test(list.files())).toList();
  }

  /** It asks about each folder once. */
  Predicate<RunFiles> readable() {
    Map<String, Boolean> known = new HashMap<>();
    return list ->
        known.computeIfAbsent(
            list.folder(),
            folder -> {
              try {
                return folders
                    .damage(folder, RunFolders.FileKind.KEY_LISTS, readsThrough)
                    .isEmpty();
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }
}
