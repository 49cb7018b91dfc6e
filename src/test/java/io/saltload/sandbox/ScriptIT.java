package io.saltload.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptIT {
  private static final String JAR = Path.of("target/saltload.jar").toAbsolutePath().toString();

  private Path folder;

  /** A user whose cluster cannot be read about, and whose spark-submit prints its arguments. */
  private Shell shell;

  @BeforeEach
  void installSpark(@TempDir Path temporary) throws IOException {
    folder = Files.createDirectory(temporary.resolve("my work"));
    Path submit = Files.createDirectories(folder.resolve("spark/bin")).resolve("spark-submit");
    Files.writeString(submit, "#!/bin/sh\nprintf '%s\\n' \"$@\"\n").toFile().setExecutable(true);
    Path conf = Files.createDirectory(folder.resolve("conf"));
    for (String site : List.of("core-site.xml", "hive-site.xml", "hbase-site.xml")) {
      Files.writeString(conf.resolve(site), "whoever reads this fails");
    }
    shell =
        new Shell(
            folder,
            Map.of(
                "SPARK_HOME", folder.resolve("spark").toString(),
                "HADOOP_CONF_DIR", conf.toString(),
                "HBASE_CONF_DIR", conf.toString()));
  }

  @Test
  void theDemoShowsTopSellersOnTwoScreensAndIgnoresTheUsersCluster() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("load"), Shell.SCRIPT);

    Cli demo = shell.run(List.of(link.toString(), "demo")).exits(0);

    assertThat(demo.out()).contains("100,000", "旗舰店");
    assertThat((demo.out() + demo.err()).lines()).hasSizeLessThan(70);
  }

  @Test
  void startedPastTheScriptTheDemoRefusesToRunBesideAClustersSettings() throws IOException {
    String classpath = Files.readString(Path.of("target/spark.classpath")) + ":" + JAR;

    shell
        .run(List.of(Shell.JAVA, "-cp", classpath, "io.saltload.cli.Main", "demo"))
        .fails(2, "hive-site.xml may point to real ones", "scripts/saltload");
  }

  @Test
  void startedPastTheScriptADriverLogsToTheUsualFile() throws IOException {
    String classpath = Files.readString(Path.of("target/spark.classpath")) + ":" + JAR;
    String settings =
        "-Dlog4j.configurationFile=" + Shell.SCRIPT.resolveSibling("log4j2.properties");

    shell
        .run(
            List.of(
                Shell.JAVA,
                settings,
                "-Duser.home=" + folder,
                "-cp",
                classpath,
                "io.saltload.cli.Main",
                "demo"))
        .exits(2);

    assertThat(folder.resolve(".local/state/saltload/saltload.log")).exists();
    assertThat(folder).isDirectoryNotContaining("glob:**SALTLOAD_LOG*");
  }

  @Test
  void wordsInAnyScriptReachSparkSubmitUnderAnAsciiLocale() throws IOException {
    Cli submitted =
        shell.run(
            List.of(
                "bash",
                "-c",
                "exec \"$0\" run $'\\xe5\\xba\\x97 1.yaml' --queue etl",
                Shell.SCRIPT.toString()));

    assertThat(submitted.exits(0).out().lines())
        .containsExactly("--queue", "etl", "--deploy-mode", "client", JAR, "run", "店 1.yaml");
  }

  @Test
  void theScriptBecomesSparkSubmitSoThatSignalsAndExitCodesPass() throws IOException {
    Files.writeString(folder.resolve("spark/bin/spark-submit"), "#!/bin/sh\necho $$\nexit 5\n");

    Cli run =
        shell.run(
            List.of("bash", "-c", "echo $$; exec \"$0\" run job.yaml", Shell.SCRIPT.toString()));

    List<String> processIds = run.exits(5).out().lines().toList();
    assertThat(processIds).hasSize(2).containsOnly(processIds.get(0));
  }

  @Test
  void theJarSaysThatAJobFileIsEmpty() throws IOException {
    Files.createFile(folder.resolve("job.yaml"));

    shell.saltload("validate", "job.yaml").fails(2, "the file is empty");
  }

  @Test
  void helpNeedsNoSparkSubmitAndLeavesNoLog() throws IOException {
    assertThat(shell.saltload("run", "--help").exits(0).out()).contains("Usage: saltload run");
    assertThat(folder.resolve(".local")).doesNotExist();
  }

  @Test
  void aSandboxThatIsNotRunningNeverFallsBackToTheCluster() throws IOException {
    Cli refused = shell.saltload("run", "job.yaml", "--sandbox").fails(2, "No sandbox is running");

    assertThat(refused.out()).isEmpty();
  }
}
