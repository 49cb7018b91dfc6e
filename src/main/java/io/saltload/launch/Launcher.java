package io.saltload.launch;

import io.saltload.compat.SupportedVersions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which program runs a command line: spark-submit, or Java with Spark's jars. */
public final class Launcher {
  /** On short work, Java's optimising compiler costs more than it saves. */
  private static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  /**
   * With twenty times its usual thresholds, that compiler passes over start-up and still takes the
   * loops over rows.
   */
  private static final List<String> ONLY_HOT_CODE =
      List.of(
          "-XX:+IgnoreUnrecognizedVMOptions",
          "-XX:Tier4InvocationThreshold=100000",
          "-XX:Tier4MinInvocationThreshold=12000",
          "-XX:Tier4CompileThreshold=300000",
          "-XX:Tier4BackEdgeThreshold=800000");

  private static final Set<String> LOADS = Set.of("run", "backfill", "sync");

  /**
   * A property of the driver, with the user's own value of the setting that the cache needs for
   * itself.
   */
  private static final String OWN_CLASS_PATH = "saltload.extraClassPath";

  private static final List<String> ON_THIS_MACHINE =
      List.of("--master", "local", "--deploy-mode", "client");
  private static final String[] SIGNS_OF_A_CLUSTER = {
    "SPARK_HOME",
    "SPARK_CONF_DIR",
    "HADOOP_CONF_DIR",
    "YARN_CONF_DIR",
    "HBASE_CONF_DIR",
    "MASTER",
    "DEPLOY_MODE",
    "SPARK_REMOTE",
    "HADOOP_TOKEN_FILE_LOCATION"
  };

  /** What only the commands themselves know. */
  public interface Commands {
    /** The words of a command line that name job files or their folders. */
    List<String> jobFiles(List<String> arguments);

    boolean isSandboxRunning(Path folder) throws IOException;
  }

  private final Installed installed;
  private final Map<String, String> environment;
  private final Commands commands;
  private final Arguments arguments;
  private final boolean isolated;
  private final SparkSettings settings;
  private final ShellCommand command = new ShellCommand();
  private final List<String> javaOptions = new ArrayList<>();
  private final List<String> settingsFolders = new ArrayList<>();

  private Launcher(
      Installed installed, Map<String, String> variables, Commands commands, Arguments arguments) {
    this.installed = installed;
    this.commands = commands;
    this.arguments = arguments;
    environment = new HashMap<>(variables);
    environment.values().removeIf(String::isEmpty);
    isolated = arguments.needs() == Needs.OWN_SERVERS || arguments.sandbox() != null;
    if (isolated) {
      Stream.of(SIGNS_OF_A_CLUSTER).forEach(environment::remove);
    }
    settings = new SparkSettings(arguments.spark(), environment);
  }

  /** The lines of bash that replace the shell with the program. */
  public static String script(
      Installed installed, Map<String, String> environment, Commands commands, List<String> words)
      throws IOException {
    Arguments arguments;
    try {
      arguments = Arguments.sort(words);
    } catch (UnsupportedClassVersionError sparkNeedsLaterJava) {
      SupportedVersions.requireJavaAndSpark();
      throw sparkNeedsLaterJava;
    }
    Launcher launcher = new Launcher(installed, environment, commands, arguments);
    launcher.decide();
    return launcher.command.script();
  }

  /**
   * For the driver to call before Spark starts, since YARN would hand this machine's jars on to
   * another.
   */
  public static void restoreSparkSettings() {
    String own = System.getProperty(OWN_CLASS_PATH);
    if (own != null && own.isEmpty()) {
      System.clearProperty(SparkSettings.DRIVER_CLASS_PATH);
    } else if (own != null) {
      System.setProperty(SparkSettings.DRIVER_CLASS_PATH, own);
    }
  }

  static String javaProgram() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  private void decide() throws IOException {
    Needs needs = arguments.needs();
    if (isolated && needs != Needs.NOTHING) {
      hideClusters();
      if (needs != Needs.OWN_SERVERS) {
        enterSandbox();
      }
    }
    switch (needs) {
      case NOTHING -> {
        environment.putIfAbsent("SALTLOAD_LOG", "/dev/null");
        runMain(arguments.own());
      }
      case OWN_SERVERS -> {
        List<String> own = new ArrayList<>(arguments.own());
        if (own.get(0).equals("sandbox") && arguments.sandbox() != null) {
          own.add(
              own.contains("--") ? own.indexOf("--") : own.size(), "--sandbox=" + sandboxFolder());
        }
        runMain(own);
      }
      case SPARK_SETTINGS -> {
        if (usesSparkSubmit() || !arguments.spark().isEmpty()) {
          submitHere(ON_THIS_MACHINE);
        } else {
          runMain(arguments.own());
        }
      }
      case SPARK_CLIENT -> submitHere(List.of("--deploy-mode", "client"));
      case SPARK_CLUSTER -> {
        if (settings.isClusterMode()) {
          submitToCluster();
        } else {
          // Said outright, so that no default which was overlooked here can lose the exit code.
          submitHere(List.of("--deploy-mode", "client"));
        }
      }
    }
  }

  private void hideClusters() {
    if (!settings.isLocal() || settings.isClusterMode()) {
      throw Arguments.refusal(
          "The demo and the sandbox run on this machine only.",
          "Leave out --master and --deploy-mode.");
    }
    command.unset(SIGNS_OF_A_CLUSTER).export("SPARK_LOCAL_IP", "127.0.0.1");
    environment.put("SPARK_LOCAL_IP", "127.0.0.1");
    // Were these unset, Hive would look for its settings in the current folder.
    for (String variable : List.of("HIVE_HOME", "HIVE_CONF_DIR")) {
      command.export(variable, installed.script(""));
      environment.remove(variable);
    }
  }

  private void enterSandbox() throws IOException {
    Path folder = sandboxFolder();
    if (!commands.isSandboxRunning(folder)) {
      throw Arguments.refusal(
          "No sandbox is running in " + folder + ".", "Start one with: saltload sandbox");
    }
    command.export("HBASE_CONF_DIR", folder.resolve("conf").toString());
    settingsFolders.add(folder.resolve("conf").toString());
    // The default work_dir lies in the user's home.
    javaOptions.add("-Duser.home=" + folder);
    // Commands that saltload suggests must stay aimed at the sandbox.
    javaOptions.add("-Dsaltload.sandbox=" + folder);
  }

  private Path sandboxFolder() {
    String given = arguments.sandbox();
    Path folder =
        given == null || given.isEmpty() ? home().resolve(".saltload-sandbox") : Path.of(given);
    return folder.toAbsolutePath().normalize();
  }

  private void runMain(List<String> own) throws IOException {
    logToFile(command);
    javaOptions.addAll(List.of(QUICK_START, "-Dspark.master=local[*]"));
    java(command, installed.sparkJars() + File.pathSeparator + installed.jar())
        .add("io.saltload.cli.Main")
        .add(own);
  }

  private void submitHere(List<String> overrides) throws IOException {
    logToFile(command);
    sparkSubmit(command).add(arguments.sparkWords());
    if (usesSparkSubmit()) {
      command.add(forAFasterStart());
    }
    command.add(overrides).add(installed.jar()).add(arguments.own());
  }

  /**
   * Spark's scripts put the driver's own class path first, and then its folder of settings and its
   * jars.
   */
  private List<String> forAFasterStart() {
    String home = environment.get("SPARK_HOME");
    if (home == null || !new File(home, "jars").isDirectory()) {
      return List.of();
    }
    String own = settings.get(SparkSettings.DRIVER_CLASS_PATH);

    DriverStart start =
        start(
            List.of(
                own, environment.getOrDefault("SPARK_CONF_DIR", home + "/conf"), home + "/jars/*"),
            // saltload's jar must not come before a site's jars that follow Spark's.
            !environment.containsKey("SPARK_DIST_CLASSPATH") && !settings.needsSparksLoader());
    List<String> words = new ArrayList<>();
    List<String> options = new ArrayList<>(ONLY_HOT_CODE);
    if (!start.options().isEmpty()) {
      words.addAll(List.of("--driver-class-path", start.joined()));
      options.addAll(start.options());
      options.add("-D" + OWN_CLASS_PATH + "=" + own);
    }
    words.add("--driver-java-options");
    words.add(
        options.stream()
            .map(option -> "\"" + option.replaceAll("[\\\\\"]", "\\\\$0") + "\"")
            .collect(
                Collectors.joining(" ", "", " " + settings.get(SparkSettings.DRIVER_OPTIONS))));
    return words;
  }

  private DriverStart start(List<String> classPath, boolean withOwnJar) {
    if (arguments.needs() == Needs.NOTHING
        || settings.get(SparkSettings.DRIVER_OPTIONS).matches("(?s).*-X(share|X:Shared).*")) {
      return new DriverStart(
          classPath.stream().filter(entry -> !entry.isEmpty()).toList(), List.of());
    }
    Path cache =
        Path.of(
            environment.getOrDefault("XDG_CACHE_HOME", home().resolve(".cache").toString()),
            "saltload",
            "classes");
    return DriverStart.of(
        cache,
        classPath,
        withOwnJar ? List.of(installed.jar()) : List.of(),
        LOADS.contains(arguments.own().get(0)));
  }

  private void submitToCluster() throws IOException {
    ClusterMode cluster = new ClusterMode(settings, environment);
    cluster.requireYarn();
    if (cluster.needsTicket()) {
      ShellCommand check = new ShellCommand();
      logToFile(check);
      command.after(sparkSubmit(check).add(ON_THIS_MACHINE).add(installed.jar(), "check-login"));
    }
    List<String> own = new ArrayList<>(arguments.own());
    List<String> jobs =
        commands.jobFiles(own).stream().filter(name -> new File(name).exists()).distinct().toList();
    // The driver finds the files that were sent along in its working folder.
    jobs.forEach(name -> Collections.replaceAll(own, name, new File(name).getName()));
    sparkSubmit(command)
        .add(arguments.sparkWords())
        .add(cluster.sparkOptions(jobs.stream().map(File::new).toList()));
    command.add(installed.jar()).add(own);
  }

  private boolean usesSparkSubmit() {
    return installed.hasSparkSubmit() && !isolated;
  }

  private ShellCommand sparkSubmit(ShellCommand to) throws IOException {
    if (!usesSparkSubmit()) {
      return java(to, installed.sparkJars()).add("org.apache.spark.deploy.SparkSubmit");
    }
    if (!new File(installed.sparkSubmit()).canExecute()) {
      throw Arguments.refusal(
          installed.sparkSubmit() + " cannot be run.", "Set SPARK_HOME to a Spark installation.");
    }
    if (!settings.get(SupportedVersions.CHECK).equalsIgnoreCase("false")) {
      SupportedVersions.requireJavaAndSpark();
    }
    return to.add(installed.sparkSubmit());
  }

  /** Does for a driver on this machine what Spark's scripts would. */
  private ShellCommand java(ShellCommand to, String jars) {
    if (settings.isLocal()) {
      to.export("SPARK_LOCAL_IP", environment.getOrDefault("SPARK_LOCAL_IP", "127.0.0.1"));
    }
    to.add(javaProgram());
    if (SupportedVersions.java() > 8) {
      to.add("@" + installed.script("jvm.options"));
    }
    String memory = settings.get(SparkSettings.DRIVER_MEMORY);
    if (!memory.isEmpty()) {
      to.add("-Xmx" + memory.replaceFirst("[bB]$", ""));
    }
    List<String> classPath = new ArrayList<>(settingsFolders);
    classPath.add(settings.get(SparkSettings.DRIVER_CLASS_PATH));
    classPath.add(environment.getOrDefault("HADOOP_CONF_DIR", ""));
    classPath.add(environment.getOrDefault("HIVE_CONF_DIR", ""));
    classPath.add(jars);
    DriverStart start = start(classPath, !settings.needsSparksLoader());
    to.add("-Dspark.ui.enabled=false")
        .add(ONLY_HOT_CODE)
        .add(start.options())
        .add(javaOptions)
        .add(settings.driverJavaOptions());
    return to.add("-cp", start.joined());
  }

  private void logToFile(ShellCommand to) throws IOException {
    String log = environment.get("SALTLOAD_LOG");
    to.export("SALTLOAD_LOG", log == null ? logFolder().resolve("saltload.log").toString() : log);
    String variable = "LOG4J_CONFIGURATION_FILE";
    to.export(variable, environment.getOrDefault(variable, installed.script("log4j2.properties")));
  }

  private Path logFolder() throws IOException {
    String state =
        environment.getOrDefault("XDG_STATE_HOME", home().resolve(".local/state").toString());
    Path folder = Path.of(state, "saltload");
    try {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (IOException homeIsReadOnly) {
      return Files.createTempDirectory("saltload");
    }
    return Files.isWritable(folder) ? folder : Files.createTempDirectory("saltload");
  }

  private Path home() {
    return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
  }
}
