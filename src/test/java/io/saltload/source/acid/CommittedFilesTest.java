package io.saltload.source.acid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.ValidReaderWriteIdList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Layouts and races that real Hive does not produce on demand. */
class CommittedFilesTest {
  private static final Path PARTITION = new Path("/t/d=1");

  /** Each listing of the partition shows the next of the layouts, or the last one again. */
  private static final class Layouts implements FileTree {
    private final Deque<String> layouts;
    private List<String> files = List.of();

    Layouts(String... layouts) {
      this.layouts = new ArrayDeque<>(List.of(layouts));
    }

    @Override
    public List<FileStatus> entries(Path folder) {
      if (folder.equals(PARTITION)) {
        files =
            Stream.of((layouts.size() > 1 ? layouts.remove() : layouts.element()).split(" "))
                .map(name -> name.contains("/") ? name : name + "/bucket_00000")
                .toList();
      }
      return files.stream()
          .map(name -> new Path(PARTITION, name))
          .flatMap(file -> Stream.of(status(file, false), status(file.getParent(), true)))
          .filter(entry -> entry.getPath().getParent().equals(folder))
          .filter(entry -> !entry.getPath().getName().startsWith("_"))
          .distinct()
          .toList();
    }

    private static FileStatus status(Path path, boolean isFolder) {
      return new FileStatus(1, isFolder, 1, 1, 0, path);
    }

    @Override
    public List<FileStatus> filesOf(FileStatus entry) {
      return List.of(entry);
    }

    @Override
    public String textOf(Path file) {
      return files.contains(file.getParent().getName() + "/" + file.getName()) ? "2" : "";
    }
  }

  /** Writes up to 5 and transactions up to 50 are committed now, and all of them later. */
  private static CommittedFiles list(String... layouts) {
    return CommittedFiles.list(
        PARTITION,
        new Snapshot(id -> id <= 50, new ValidReaderWriteIdList("t", new long[0], new BitSet(), 5)),
        () -> new Snapshot(id -> true, new ValidReaderWriteIdList()),
        new Layouts(layouts));
  }

  private static List<String> folders(CommittedFiles files) {
    return files.written.keySet().stream().map(folder -> folder.path().getName()).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          delta_1_5 delta_3_8                                      | delta_3_8 has some of the same writes
          base_3 delta_2_5                                         | delta_2_5 has some of the same writes
          delta_1_5/bucket_00000 delta_1_5/bucket_00000_flush_length | a streaming write
          delta_1_1_0000/bucket_00000_0 delta_1_1_0000/bucket_00000_1 | a second attempt
          delta_1                                                  | has a name that Hive 3.1 and 4.0 do not give
          """)
  void anUnprovenLayoutIsRefusedByName(String layout, String words) {
    assertThatThrownBy(() -> list(layout))
        .isInstanceOfSatisfying(
            Failure.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNREADABLE_SOURCE))
        .hasMessageContaining(words);
  }

  @Test
  void whatHive3LeavesAfterCompactingNoDeltaCoversNothing() {
    assertThat(folders(list("delta_9223372036854775807_-9223372036854775808 delta_1_1_0000")))
        .containsExactly("delta_1_1_0000");
  }

  @Test
  void aCompactionCoversNothingUnlessItWroteSomeFile() {
    assertThat(folders(list("delta_1_1_0000 delta_1_2_v40/_tmp base_2_v41/_tmp")))
        .containsExactly("delta_1_1_0000");
    assertThat(folders(list("delta_1_1_0000 base_2_v40/_orc_acid_version")))
        .containsExactly("base_2_v40");
  }

  @Test
  void deletesCountWhileHive3HasMovedOnlyOneFolderOfACompaction() {
    assertThat(folders(list("delta_1_1_0000 delete_delta_2_2_0000 delta_1_2")))
        .containsExactly("delta_1_2", "delete_delta_2_2_0000");
  }

  @Test
  void aCompactionOfTheSnapshotsOwnWritesDuringTheListingIsFollowed() {
    assertThat(folders(list("delta_1_1_0000", "base_2_v40"))).containsExactly("base_2_v40");
  }

  @ParameterizedTest
  @ValueSource(strings = {"base_2_v60", "base_7", "delta_1_2_v60", "delta_1_1_0000 base_2_v60"})
  void aLaterFolderMayHaveLetTheCleanerIn(String afterwards) {
    assertThatThrownBy(() -> list("delta_1_1_0000", afterwards))
        .isInstanceOfSatisfying(
            Failure.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.SOURCE_CHANGED));
  }

  @Test
  void aPartitionIsAwaitedOnlyUntilItsFirstCommit() {
    assertThat(list("delta_6_6_0000").isAwaited()).isTrue();
    assertThat(list("delta_5_5_0000 delta_6_6_0000").isAwaited()).isFalse();
  }
}
