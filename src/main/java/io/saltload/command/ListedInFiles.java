package io.saltload.command;

import io.saltload.command.Eraser.Contents;
import io.saltload.ledger.Entry;
import io.saltload.ledger.History;
import io.saltload.ledger.JobList;
import io.saltload.ledger.Lease;
import io.saltload.ledger.RunFiles;
import io.saltload.plan.Request;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Problem;
import io.saltload.staging.WorkDir;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.apache.hbase.thirdparty.com.google.common.collect.Sets;
import org.jspecify.annotations.Nullable;

/**
 * Takes listed rows out of a job's key lists and saved rows. No file is changed in place: a folder
 * is copied without them, the ledger moves to the copy in one write, and the original is deleted.
 */
final class ListedInFiles {
  private static final int MOST_NAMED = 100;

  private final JobServices services;
  private final RunFolders workDir;
  private final @Nullable Lease lease;
  private final TableAudit audit;
  private final Request request;
  private final List<Problem> problems = new ArrayList<>();
  private long folders;
  private long entries;

  /** With no lease, it is a dry run. */
  ListedInFiles(JobServices services, @Nullable Lease lease, TableAudit audit, Request request) {
    this.services = services;
    this.workDir = services.folders();
    this.lease = lease;
    this.audit = audit;
    this.request = request;
  }

  /** {@code history} is whole. Returns it with the new folders. */
  History clean(History history, Eraser.Tests tests, Predicate<RunFiles> readable)
      throws IOException {
    services.log().phase("files", "key lists and saved rows in " + workDir.place());
    if (lease != null) {
      clearUnneeded(history, lease);
    }
    List<RunFiles> erased = history.listsOf(JobList.Kind.BEING_ERASED);
    Set<String> needed =
        Sets.difference(
            history.edit().remove(JobList.Kind.BEING_ERASED, erased).done().folders(),
            tests.main().needsCells() ? ofUnfinishedWrites(history) : Set.of());
    Map<String, Contents> found = new TreeMap<>(services.data().eraser().inspect(needed, tests));
    Set<String> places = new TreeSet<>(history.erasure().places());
    for (String folder : history.folders()) {
      if (isInEarlierWorkDir(folder)) {
        places.add(placeOf(folder));
      }
    }
    List<String> listed =
        List.copyOf(
            Maps.filterValues(found, in -> in.listed() > 0 && in.damage().isEmpty()).keySet());
    folders = listed.size();
    Map<String, String> copies = lease == null ? Map.of() : copy(listed, tests, found, lease);
    for (Map.Entry<String, Contents> folder : found.entrySet()) {
      judge(
          folder.getKey(),
          copies.getOrDefault(folder.getKey(), folder.getKey()),
          folder.getValue(),
          history);
    }
    for (RunFiles list : erased) {
      if (!readable.test(list)) {
        nameListsBefore(list, history, copies, readable);
      }
    }
    if (lease == null) {
      return history;
    }
    History moved =
        services.ledger().withFolders(folder -> copies.getOrDefault(folder, folder)).whole();
    if (problems.isEmpty()) {
      moved = moved.edit().remove(JobList.Kind.BEING_ERASED, erased).done();
    }
    History after = lease.record(history, moved.with(history.erasure().in(places)));
    clearUnneeded(after, lease);
    return nameStrays(after, places, lease);
  }

  /**
   * A listed row's map entries may be in the table without its cell. Only these lists know them.
   */
  private static Set<String> ofUnfinishedWrites(History history) {
    return history.entries().values().stream()
        .filter(Entry::isUnfinished)
        .flatMap(entry -> entry.keyLists().stream())
        .map(RunFiles::folder)
        .collect(Collectors.toSet());
  }

  private Map<String, String> copy(
      List<String> listed, Eraser.Tests tests, Map<String, Contents> found, Lease held)
      throws IOException {
    Map<String, String> copies = new TreeMap<>();
    if (!listed.isEmpty()) {
      long first = held.reserve(0, listed.size());
      for (String folder : listed) {
        copies.put(folder, new Commit(services, held, audit).newFolder(first + copies.size()));
      }
      services
          .data()
          .eraser()
          .copy(copies, tests)
          .forEach(
              (folder, contents) -> {
                found.put(folder, contents);
                entries += contents.listed();
                if (!contents.damage().isEmpty()) {
                  copies.remove(folder);
                }
              });
    }
    return copies;
  }

  private void judge(String folder, String now, Contents contents, History history)
      throws IOException {
    if (!contents.damage().isEmpty()) {
      refuse(
          "The folder %s cannot be cleaned: %s.".formatted(now, contents.damage()),
          "Delete it. If a load then misses its key lists, it says what to do.");
    } else if (contents.unknown() > 0) {
      refuse(
          "The saved rows in %s/rows do not have the columns of source.exclude as the job now writes them."
              .formatted(now),
          "Delete that folder. An undo then reads the source.");
    }
    List<String> slices =
        history.entries().values().stream()
            .filter(
                entry ->
                    contents.lacksColumns()
                        && entry.keyLists().stream().anyMatch(list -> list.folder().equals(folder)))
            .map(entry -> entry.slice().toString())
            .toList();
    if (!slices.isEmpty()) {
      refuse(
          "These slices were loaded without a cell for the columns of source.exclude, so their listed rows cannot be found:"
              + named(slices),
          "Load or unload them.");
    }
    if (contents.listed() > 0
        && !workDir.owns(folder)
        && !isInEarlierWorkDir(folder)
        && !isOwnButUnmarked(folder)) {
      services
          .log()
          .note(
              "The folder %s has listed rows, and belongs to another cluster or table. Run `erase` there too."
                  .formatted(folder));
    }
  }

  /** Without that list, nothing tells which of their keys are of the rows that are gone. */
  private void nameListsBefore(
      RunFiles lost, History history, Map<String, String> copies, Predicate<RunFiles> readable) {
    List<String> older =
        history
            .keyLists()
            .filter(list -> list.timestamp() < lost.timestamp() && readable.test(list))
            .map(list -> copies.getOrDefault(list.folder(), list.folder()))
            .distinct()
            .toList();
    if (!older.isEmpty()) {
      refuse(
          "An earlier erase did not finish, and its key list in %s is lost. These folders may have keys of the rows that it removed:%s"
              .formatted(lost.folder(), named(older)),
          "Restore it, or delete them. If a load then misses its key lists, it says what to do.");
    }
  }

  /**
   * No other run is at work, so what the ledger does not need is of no use. Unlike a sweep, this
   * may not fail.
   */
  private void clearUnneeded(History history, Lease held) throws IOException {
    Set<String> keyLists = namesOf(history.keyLists());
    Set<String> savedRows = namesOf(history.savedRows());
    List<String> all = workDir.foldersIn(workDir.place());
    // The listing counts only if no other run could write meanwhile.
    held.renew();
    for (String folder : all) {
      if (workDir.owns(folder)) {
        workDir.clear(
            folder, keyLists.contains(nameOf(folder)), savedRows.contains(nameOf(folder)));
      }
    }
  }

  /** Folders that saltload never deletes, and that may have listed rows. */
  private History nameStrays(History history, Set<String> places, Lease held) throws IOException {
    Set<String> needed = namesOf(Stream.concat(history.keyLists(), history.savedRows()));
    List<String> strays = new ArrayList<>();
    List<String> inUse = new ArrayList<>();
    for (String place : Sets.union(places, Set.of(workDir.place()))) {
      boolean isOwn = place.equals(workDir.place());
      for (String folder : workDir.foldersIn(place)) {
        if (workDir.isOfAnotherCluster(folder)) {
          services
              .log()
              .note(
                  "Another HBase cluster has files in %s. Run `erase` there too.".formatted(place));
          continue;
        }
        if (!isOwn) {
          inUse.add(place);
        }
        if (!needed.contains(nameOf(folder))
            && !(isOwn && nameOf(folder).equals(WorkDir.REJECTED))) {
          strays.add(folder);
        }
      }
    }
    if (!strays.isEmpty()) {
      refuse(
          "The job no longer needs these folders, which may have listed rows. They are of an earlier release or work_dir, so saltload does not delete them:"
              + named(strays),
          "If a copy of the ledger on another cluster uses them, run `erase` there first. Delete them.");
    }
    return held.record(history, history.with(history.erasure().in(inUse)));
  }

  private boolean isInEarlierWorkDir(String folder) throws IOException {
    String place = placeOf(folder);
    return !place.equals(workDir.place())
        && nameOf(place).equals(nameOf(workDir.place()))
        && !workDir.isOfAnotherCluster(folder);
  }

  private boolean isOwnButUnmarked(String folder) throws IOException {
    return placeOf(folder).equals(workDir.place()) && !workDir.isOfAnotherCluster(folder);
  }

  /** A file system may have two names, so folders are known by their own. */
  private static Set<String> namesOf(Stream<RunFiles> files) {
    return files.map(some -> nameOf(some.folder())).collect(Collectors.toSet());
  }

  private static String nameOf(String path) {
    return StringUtils.substringAfterLast(path, "/");
  }

  private static String placeOf(String folder) {
    return StringUtils.substringBeforeLast(folder, "/");
  }

  private static String named(List<String> names) {
    return names.stream().limit(MOST_NAMED).map(name -> "\n  " + name).collect(Collectors.joining())
        + (names.size() > MOST_NAMED
            ? "\n  and %,d more".formatted(names.size() - MOST_NAMED)
            : "");
  }

  private void refuse(String message, String advice) {
    problems.add(
        new Problem(
            ErrorCode.CANNOT_ERASE,
            message,
            advice + " Then run this again: " + request.suggest().command("erase")));
  }

  long folders() {
    return folders;
  }

  long entries() {
    return entries;
  }

  List<Problem> problems() {
    return problems;
  }
}
