package io.saltload.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.cli.Launch;
import io.saltload.cli.Main;
import io.saltload.problem.ErrorCode;
import io.saltload.problem.Failure;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** The launcher's lines, run by bash, with a spark-submit that prints its arguments. */
class LauncherTest {
  private static final String WAIT = "spark.yarn.submit.waitAppCompletion=true";

  private final Map<String, String> environment = new HashMap<>();
  @TempDir private Path folder;
  private Path submit;

  @BeforeEach
  void installSpark() throws IOException {
    submit = Files.writeString(folder.resolve("spark-submit"), "#!/bin/sh\nprintf '%s\\0' \"$@\"");
    assertThat(submit.toFile().setExecutable(true)).isTrue();
    environment.put("HOME", folder.toString());
    environment.put("SPARK_CONF_DIR", folder.toString());
  }

  @Test
  void everyCommandIsInTheTableAndHasNoOptionOfSparks() {
    assertThat(new CommandLine(Main.class).getSubcommands())
        .isNotEmpty()
        .allSatisfy(
            (name, command) -> {
              assertThat(Needs.of(name)).as(name + " in Needs").isPresent();
              assertThat(command.getCommandSpec().options())
                  .filteredOn(option -> !option.usageHelp() && !option.versionHelp())
                  .flatExtracting(option -> List.of(option.names()))
                  .allMatch(option -> SparkOptionKind.of(option) == SparkOptionKind.UNKNOWN);
            });
  }

  @Test
  void sparksOptionsReachSparkSubmitWhereverTheyStand() throws IOException {
    assertThat(
            submitted(
                "--master=yarn",
                "run",
                "-c",
                "a=b c",
                "--set",
                "x=1",
                "my job.yaml",
                "--verbose",
                "--py-files",
                "x.py",
                "--slice=2031-03-04",
                "--supervise",
                "--",
                "--queue"))
        .containsExactly(
            "--master",
            "yarn",
            "-c",
            "a=b c",
            "--verbose",
            "--py-files",
            "x.py",
            "--supervise",
            "--deploy-mode",
            "client",
            "saltload.jar",
            "run",
            "--set",
            "x=1",
            "my job.yaml",
            "--slice=2031-03-04",
            "--",
            "--queue");
  }

  @ParameterizedTest
  @ValueSource(strings = {"it's", "$(touch x) `y` $HOME", "a\nb\n", "\\", "*", "\"", " "})
  void aWordStaysText(String word) throws IOException {
    assertThat(submitted("key", word, "--name", word))
        .startsWith("--name", word)
        .endsWith("key", word);
  }

  @Test
  void aCommandWithoutSparkJobsAsksForNoExecutors() throws IOException {
    defaults("spark.master yarn", "spark.submit.deployMode=cluster");
    assertThat(submitted("status", "a.yaml", "jobs"))
        .containsExactly(
            "--master",
            "local",
            "--deploy-mode",
            "client",
            "saltload.jar",
            "status",
            "a.yaml",
            "jobs");
    assertThat(submitted("init", "dw.orders")).startsWith("--deploy-mode", "client");
  }

  @Test
  void clusterModeSendsTheJobFileAndNoOtherFileThatIsNamed() throws IOException {
    Path report = Files.createFile(folder.resolve("report.json"));
    Path job = Files.createFile(folder.resolve("my job.yaml"));
    Path site = Files.createFile(folder.resolve("hbase-site.xml"));
    environment.put("HBASE_CONF_DIR", folder.toString());
    defaults("spark.master yarn", "spark.submit.deployMode : cluster", "spark.files own.txt");

    assertThat(submitted("run", "--report", report.toString(), job.toString(), "--unknown"))
        .containsSequence(
            "--files", "own.txt,%s,%s".formatted(job.toFile().toURI(), site.toFile().toURI()))
        .endsWith("run", "--report", report.toString(), "my job.yaml", "--unknown");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a,b.yaml", "job[1].yaml", "#2.yaml"})
  void aJobFileThatSparkWouldNotFindIsRefused(String name) throws IOException {
    String job = Files.createFile(folder.resolve(name)).toString();
    assertThatThrownBy(() -> submitted("run", job, "--master=yarn", "--deploy-mode=cluster"))
        .hasMessageContainingAll(name, "Copy the file");
  }

  @Test
  void clusterModeSendsEachFileOfASyncAndRefusesAFolder() throws IOException {
    String one = Files.createFile(folder.resolve("a.yaml")).toString();
    defaults("spark.master yarn", "spark.submit.deployMode cluster");

    assertThat(submitted("sync", one, "hdfs:///jobs"))
        .contains(new File(one).toURI().toString())
        .endsWith("sync", "a.yaml", "hdfs:///jobs");
    assertThatThrownBy(() -> submitted("sync", folder.toString()))
        .hasMessageContainingAll("a folder", "on HDFS");
  }

  @Test
  void sparkSubmitWaitsForTheLoadWhateverTheSettingsSay() throws IOException {
    String leave = "spark.yarn.submit.waitAppCompletion=false";
    defaults(leave);
    environment.put("DEPLOY_MODE", "cluster");
    assertThat(submitted("run", "hdfs:///job.yaml", "--master", "yarn", "--conf", leave))
        .containsSubsequence(leave, WAIT, "saltload.jar", "run", "hdfs:///job.yaml");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--master spark://localhost:7077 --deploy-mode cluster",
        "--master k8s://localhost --conf spark.submit.deployMode=cluster",
        "--status driver-1",
        "--kill driver-1",
        "--class org.example.Other",
        "--remote sc://localhost",
        "--master yarn --sandbox",
        "--verbose=1",
        "--properties-file missing.conf",
        "--queue"
      })
  void whatCouldExitWith0AndLoadNothingIsRefused(String options) {
    assertThatThrownBy(() -> submitted(("run job.yaml " + options).split(" ")))
        .isInstanceOfSatisfying(
            Failure.class, it -> assertThat(it.code()).isEqualTo(ErrorCode.BAD_ARGUMENT));
  }

  private void defaults(String... lines) throws IOException {
    Files.write(folder.resolve("spark-defaults.conf"), List.of(lines));
  }

  private List<String> submitted(String... words) throws IOException {
    Installed installed = new Installed(folder, "saltload.jar", submit.toString());
    String script = Launcher.script(installed, environment, new Launch(), List.of(words));
    Process bash = new ProcessBuilder("bash", "-c", script).directory(folder.toFile()).start();
    return List.of(new String(bash.getInputStream().readAllBytes(), UTF_8).split("\0"));
  }
}
