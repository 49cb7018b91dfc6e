package io.saltload.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.launch.Arguments.SparkOption;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * The settings that spark-submit will arrive at: options, then --conf, files and the environment.
 */
final class SparkSettings {
  static final String MASTER = "spark.master";
  static final String DEPLOY_MODE = "spark.submit.deployMode";
  static final String FILES = "spark.files";
  static final String KEYTAB = "spark.kerberos.keytab";
  static final String DRIVER_MEMORY = "spark.driver.memory";
  static final String DRIVER_CLASS_PATH = "spark.driver.extraClassPath";
  static final String DRIVER_OPTIONS = "spark.driver.extraJavaOptions";

  private static final Map<String, String> SETTING_OF_OPTION =
      Map.of(
          "--master", MASTER,
          "--deploy-mode", DEPLOY_MODE,
          "--files", FILES,
          "--jars", "spark.jars",
          "--packages", "spark.jars.packages",
          "--keytab", KEYTAB,
          "--driver-memory", DRIVER_MEMORY,
          "--driver-class-path", DRIVER_CLASS_PATH,
          "--driver-java-options", DRIVER_OPTIONS);

  private final Properties settings = new Properties();

  SparkSettings(List<SparkOption> options, Map<String, String> environment) {
    settings.setProperty(MASTER, environment.getOrDefault("MASTER", ""));
    settings.setProperty(DEPLOY_MODE, environment.getOrDefault("DEPLOY_MODE", ""));
    List<String> named = values(options, "--properties-file");
    if (named.isEmpty() || !values(options, "--load-spark-defaults").isEmpty()) {
      String inHome = environment.getOrDefault("SPARK_HOME", "") + "/conf";
      File defaults =
          new File(environment.getOrDefault("SPARK_CONF_DIR", inHome), "spark-defaults.conf");
      if (defaults.isFile()) {
        read(defaults.getPath());
      }
    }
    named.stream().skip(Math.max(0, named.size() - 1)).forEach(this::read);
    values(options, "--extra-properties-file").forEach(this::read);
    for (String setting : values(options, "--conf", "-c")) {
      String[] nameAndValue = setting.split("=", 2);
      settings.setProperty(nameAndValue[0], nameAndValue.length == 2 ? nameAndValue[1] : "");
    }
    SETTING_OF_OPTION.forEach(
        (option, name) -> values(options, option).forEach(it -> settings.setProperty(name, it)));
  }

  /** An empty text if it is not set. */
  String get(String name) {
    return settings.getProperty(name, "").trim();
  }

  boolean isLocal() {
    return get(MASTER).isEmpty() || get(MASTER).startsWith("local");
  }

  /**
   * Whether saltload's jar has to be loaded by Spark, so that it sees further jars or comes first.
   */
  boolean needsSparksLoader() {
    return Stream.of(
            "spark.jars",
            "spark.jars.packages",
            "spark.driver.userClassPathFirst",
            "spark.executor.userClassPathFirst")
        .anyMatch(name -> !get(name).isEmpty());
  }

  boolean isClusterMode() {
    return get(DEPLOY_MODE).equals("cluster");
  }

  /** Split into words by the rules of Spark's launcher, which does not make them public. */
  List<String> driverJavaOptions() {
    List<String> words = new ArrayList<>();
    try {
      Method split =
          Class.forName("org.apache.spark.launcher.CommandBuilderUtils")
              .getDeclaredMethod("parseOptionString", String.class);
      split.setAccessible(true);
      ((List<?>) split.invoke(null, get(DRIVER_OPTIONS))).forEach(it -> words.add(it.toString()));
    } catch (ReflectiveOperationException e) {
      throw Arguments.refusal(
          "Spark cannot split the driver's Java options into words.", "Check their quotes.");
    }
    return words;
  }

  private void read(String file) {
    try (Reader text = new InputStreamReader(new FileInputStream(file), UTF_8)) {
      settings.load(text);
    } catch (IOException | IllegalArgumentException e) {
      throw Arguments.refusal(
          "Cannot read Spark's settings in %s: %s".formatted(file, e.getMessage()),
          "Correct the path or the file.");
    }
  }

  private static List<String> values(List<SparkOption> options, String... names) {
    return options.stream()
        .filter(option -> List.of(names).contains(option.name()))
        .map(option -> String.valueOf(option.value()))
        .toList();
  }
}
