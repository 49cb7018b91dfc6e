package io.saltload.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** What a driver that runs elsewhere needs: its files, a login, and someone who waits for it. */
record ClusterMode(SparkSettings settings, Map<String, String> environment) {

  /** Only on YARN does spark-submit fail when the driver does. */
  void requireYarn() {
    String master = settings.get(SparkSettings.MASTER);
    if (!master.equals("yarn")) {
      throw Arguments.refusal(
          "Cluster mode needs --master yarn. With %s, spark-submit cannot tell whether the load succeeded."
              .formatted(master.isEmpty() ? "no master" : master),
          "Pass --deploy-mode client.");
    }
  }

  /** Without a ticket, Spark 4's spark-submit hangs for many minutes and does not say why. */
  boolean needsTicket() throws IOException {
    String folder =
        environment.getOrDefault("HADOOP_CONF_DIR", environment.getOrDefault("YARN_CONF_DIR", ""));
    Path site = Path.of(folder, "core-site.xml");
    return settings.get(SparkSettings.KEYTAB).isEmpty()
        && settings.get("spark.yarn.keytab").isEmpty()
        && Files.isReadable(site)
        && Files.readString(site, ISO_8859_1).toLowerCase(Locale.ROOT).contains("kerberos");
  }

  /** To follow the user's own options, which they override. */
  List<String> sparkOptions(List<File> jobs) {
    Set<String> names = new HashSet<>();
    for (File job : jobs) {
      if (job.isDirectory() || !names.add(job.getName())) {
        throw Arguments.refusal(
            "spark-submit cannot send %s to the driver, because it is %s."
                .formatted(job, job.isDirectory() ? "a folder" : "the second file of that name"),
            "Put the job files into a folder on HDFS and give its URI, or pass --deploy-mode client.");
      }
    }
    List<String> files = new ArrayList<>();
    String given = settings.get(SparkSettings.FILES);
    if (!given.isEmpty()) {
      files.add(given);
    }
    jobs.forEach(file -> files.add(uri(file)));
    Optional.ofNullable(environment.get("HBASE_CONF_DIR"))
        .map(folder -> new File(folder, "hbase-site.xml"))
        .filter(file -> file.isFile() && !List.of(given.split("[,/#]")).contains(file.getName()))
        .ifPresent(file -> files.add(uri(file)));
    List<String> options = new ArrayList<>(List.of("--deploy-mode", "cluster"));
    options.addAll(List.of("--conf", "spark.yarn.submit.waitAppCompletion=true"));
    if (!files.isEmpty()) {
      options.addAll(List.of("--files", String.join(",", files)));
    }
    return options;
  }

  /** Spark cuts the list at commas and a name at #, and expands patterns, with no way to escape. */
  private static String uri(File file) {
    String special = ",#[]{}*?\\";
    if (StringUtils.containsAny(file.getAbsolutePath(), special)) {
      throw Arguments.refusal(
          "spark-submit cannot send %s to the driver, because its path has one of %s."
              .formatted(file.getAbsolutePath(), special),
          "Copy the file to a path without them.");
    }
    return file.toURI().toASCIIString();
  }
}
