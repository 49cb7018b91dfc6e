package io.saltload.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(value = OS.LINUX, disabledReason = "the line uses GNU date")
class CronTest {
  @ParameterizedTest
  @CsvSource({"0, 1", "1, 1", "2, 1", "3, 1", "4, 4", "5, 4", "6, 4", "7, 4", "137, 4"})
  void documentedLineRetriesOnlyWhatARetryCanHelp(int exitCode, int attempts) throws Exception {
    String line =
        Files.readAllLines(Path.of("docs/scheduling.md")).stream()
            .filter(text -> text.startsWith("10 * * * * "))
            .findFirst()
            .orElseThrow();
    assertThat(line).as("cron reads a bare %% as a line break").doesNotContainPattern("[^\\\\]%");
    String standIns =
        "sleep() { :; }; saltload() { echo \"$@\"; return %d; }; ".formatted(exitCode);
    String command =
        line.split(" ", 6)[5].replace("\\%", "%").replace("/opt/saltload/scripts/", "");

    List<String> calls =
        new ProcessBuilder("sh", "-c", standIns + command).start().inputReader().lines().toList();

    assertThat(calls).hasSize(attempts).containsOnly(calls.get(0));
    assertThat(calls.get(0)).matches("run \\S+\\.yaml --slice \\d{10} --master yarn");
  }
}
